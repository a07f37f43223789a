//! Opens a gate, and checks that an open one still shows what is there.

pub mod gate_notes;
mod readiness;
mod unchanged;

pub use self::unchanged::require_unchanged;
use crate::error::Result;
use crate::model::digest::Digest;
use crate::model::engine::{Action, Evidence, Mark, Next, State, Submission};
use crate::model::finding::Finding;
use crate::model::names::Place;
use crate::model::text;
use crate::model::workflow::{Gate, Stage};
use crate::store::artifacts::GateFiles;
use crate::store::{Draft, Intent, Workspace, submission};

/// Commits the stage's pending artifacts and opens its gate; where the stage has none, or a person
/// has granted autonomy, goes on through it.
///
/// A commit that went past the hooks is noted in the record, in the words that `word_slip` gives.
pub fn submit(
    workspace: &mut Workspace,
    intent: &mut Intent,
    summary: Option<String>,
    word_slip: fn(&Finding) -> String,
) -> Result<()> {
    let (stage, at, part, replaces) = match intent.next() {
        Next::Work { stage, at, part } => (stage.clone(), at, part, None),
        Next::Gate { stage, at, gate } => (stage.clone(), at, gate.part, Some(gate.id)),
        Next::Stale { at, .. } => {
            return Err(intent.refusal(format!("{at} is stale, and waits for a person to keep or redo it")));
        }
        _ => return Err(intent.refusal(format!("there is nothing to submit: the intent is {}", intent.state.status()))),
    };
    let action = |submission, source| match stage.gate {
        Gate::None => Action::Finish { at: at.clone(), submission },
        _ => Action::Submit { at: at.clone(), part, submission, source, replaces },
    };
    workspace.require_legal(intent, &action(Submission::default(), Digest::of([])), None)?;
    let mut files = GateFiles::of(&intent.state, &stage, &at, part);
    readiness::require_ready(workspace, intent, &stage, &at, &files)?;
    let commands = workspace.gate_commands(&intent.state.route, &stage, part)?;
    readiness::run_commands(workspace, &stage, &commands.to_run)?;
    files.declared.extend(intent.state.steps_path(&stage, &at));
    let pending = files.uncommitted(workspace)?;
    if !pending.is_empty() {
        workspace.commit_files(&pending, &format!("docs(aidlc): write {}", text::shortened(&at.to_string(), 50)))?;
    }
    let submission = submission::of(workspace.committed(), &intent.state, &stage, &at, part)?;

    let mut gate_notes = notes(workspace, intent, &stage, &at, &submission, &commands.to_run, word_slip)?;
    for command in &commands.not_on_trunk {
        gate_notes.push(format!("Not run, since {} doesn't ask for it: `{command}`", workspace.trunk));
    }
    let source = submission::source_digest(workspace, &intent.state)?;
    workspace.record(intent, Draft { gate_notes, ..Draft::new(action(submission, source)) }.saying(summary))?;
    let Some(gate) = &intent.state.progress(&at).gate else { return Ok(()) };
    unchanged::remember(workspace, intent, gate)?;
    let approval = gate.approval(at);
    if intent.state.needs_nobody(&approval) {
        workspace.record(intent, Draft::new(approval).on(Evidence::Auto))?;
    }
    Ok(())
}

/// What the person is told at the gate, given the `commands` that have passed.
fn notes(
    workspace: &Workspace,
    intent: &Intent,
    stage: &Stage,
    at: &Place,
    submission: &Submission,
    commands: &[String],
    word_slip: fn(&Finding) -> String,
) -> Result<Vec<String>> {
    let (repo, since, mut notes) = (&workspace.repo, workspace.last_submission()?, Vec::new());
    if let Some(since) = &since {
        let changes = repo.diff(since.tree, workspace.head.tree)?;
        for slip in workspace.past_the_hooks(intent, since, &changes)? {
            notes.push(format!("Committed past the hooks: {}", word_slip(&slip)));
        }
        if intent.state.progress(at).mark == Mark::Revising
            && changes.iter().all(|change| intent.record.is_bookkeeping(&change.path))
        {
            notes.push("Nothing has changed since the last submission".into());
        }
    }
    notes.extend(commands.iter().map(|command| format!("Passed: `{command}`")));
    let before = since.map(|since| repo.snapshot(since.tree));
    notes.extend(gate_notes::gather(workspace, &intent.state, stage, at, submission, before)?);
    Ok(notes)
}

/// The uncommitted work that the gate of `stage` doesn't cover. Only stages that may change more than their
/// artifacts pay for a look at the whole working tree.
pub fn left_out(workspace: &Workspace, state: &State, stage: &Stage) -> Result<Vec<String>> {
    let has_more =
        stage.writes_code || stage.produces.is_empty() || state.allows_code_at(Some(&(stage, stage.place(None))));
    let mut paths = if has_more { workspace.repo.uncommitted(&[])? } else { Vec::new() };
    let is_guidance = |path: &str| state.route.workflow.guidance.iter().any(|folder| path.starts_with(folder));
    paths.retain(|path| workspace.policy().is_source(path, [&*state.route]) || is_guidance(path));
    Ok(paths)
}
