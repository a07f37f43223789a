//! Opens a gate, and checks that an open one still shows what is there.

pub mod gate_notes;
mod readiness;
mod unchanged;

use std::process::Stdio;

pub use self::unchanged::require_unchanged;
use crate::error::Result;
use crate::model::digest::Digest;
use crate::model::engine::{Action, EventId, Evidence, Mark, Next, State, Submission};
use crate::model::finding::Finding;
use crate::model::names::Place;
use crate::model::text;
use crate::model::workflow::{Gate, Part, Stage};
pub use crate::store::artifacts::GateFiles;
use crate::store::{Draft, Intent, Workspace, submission};

/// What a front end hands to [`submit`].
pub struct SubmitOptions<'a> {
    /// The agent says here what it made, for the person at the gate.
    pub summary: Option<String>,
    /// Whatever the team's commands print, on either stream, goes where this says.
    pub command_output: &'a dyn Fn() -> Stdio,
    /// This words a commit that went past the hooks, for the notes that are recorded with the gate.
    pub word_slip: fn(&Finding) -> String,
}

/// Says what was submitted. The intent itself says whether a gate is open now.
pub struct Submitted {
    /// This stage's work was handed in.
    pub stage: Stage,
    /// These files have uncommitted changes, which the gate therefore doesn't cover.
    pub left_out: Vec<String>,
}

/// This is the work that a submission hands in.
struct HandedIn {
    stage: Stage,
    at: Place,
    part: Part,
    /// The new submission takes the place of this open gate.
    replaces: Option<EventId>,
}

impl HandedIn {
    fn of(intent: &Intent) -> Result<Self> {
        match intent.next() {
            Next::Work { stage, at, part } => Ok(Self { stage: stage.clone(), at, part, replaces: None }),
            Next::Gate { stage, at, gate } => {
                Ok(Self { stage: stage.clone(), at, part: gate.part, replaces: Some(gate.id) })
            }
            Next::Stale { at, .. } => {
                Err(intent.refusal(format!("{at} is stale, and waits for a person to keep or redo it")))
            }
            _ => Err(intent.refusal(format!("there is nothing to submit: the intent is {}", intent.state.status()))),
        }
    }

    fn action(&self, submission: Submission, source: Digest) -> Action {
        let at = self.at.clone();
        match self.stage.gate {
            Gate::None => Action::Finish { at, submission },
            _ => Action::Submit { at, part: self.part, submission, source, replaces: self.replaces },
        }
    }
}

/// Commits the stage's pending artifacts and opens its gate. Where the stage has none, or a person
/// has granted autonomy, the intent goes on through it.
pub fn submit(workspace: &mut Workspace, intent: &mut Intent, options: SubmitOptions<'_>) -> Result<Submitted> {
    let work = HandedIn::of(intent)?;
    let HandedIn { stage, at, part, .. } = &work;
    // This refuses before any command has run or any file is committed.
    workspace.require_legal(intent, &work.action(Submission::default(), Digest::of([])), None)?;
    let files = GateFiles::of(&intent.state, stage, at, *part);
    readiness::require_ready(workspace, intent, stage, at, &files)?;
    let commands = workspace.gate_commands(&intent.state.route, stage, *part)?;
    readiness::run_commands(workspace, stage, &commands.to_run, options.command_output)?;
    commit_pending(workspace, &intent.state, &work, files)?;
    let submission = submission::of(workspace.committed(), &intent.state, stage, at, *part)?;

    let mut gate_notes = notes(workspace, intent, &work, &submission, &commands.to_run, options.word_slip)?;
    for command in &commands.not_on_trunk {
        gate_notes.push(format!("Not run, since {} doesn't ask for it: `{command}`", workspace.trunk));
    }
    let action = work.action(submission, submission::source_digest(workspace, &intent.state)?);
    workspace.record(intent, Draft { gate_notes, ..Draft::new(action) }.saying(options.summary))?;
    if let Some(gate) = &intent.state.progress(at).gate {
        unchanged::remember(workspace, intent, gate)?;
        let approval = gate.approval(at.clone());
        if intent.state.needs_nobody(&approval) {
            workspace.record(intent, Draft::new(approval).on(Evidence::Auto))?;
        }
    }
    let left_out = left_out(workspace, &intent.state, stage)?;
    Ok(Submitted { stage: work.stage, left_out })
}

/// Commits the gate's files as an ordinary commit, along with any ticks in the plan that the stage worked through.
fn commit_pending(workspace: &mut Workspace, state: &State, work: &HandedIn, mut files: GateFiles) -> Result<()> {
    if let Some(plan) = state.steps_path(&work.stage, &work.at) {
        files.declared.push(plan);
    }
    let pending = files.uncommitted(workspace)?;
    if pending.is_empty() {
        return Ok(());
    }
    workspace.commit_files(&pending, &format!("docs(aidlc): write {}", text::shortened(&work.at.to_string(), 50)))
}

/// Returns what the person is told at the gate, given the `commands` that have passed.
fn notes(
    workspace: &Workspace,
    intent: &Intent,
    work: &HandedIn,
    submission: &Submission,
    commands: &[String],
    word_slip: fn(&Finding) -> String,
) -> Result<Vec<String>> {
    let repo = &workspace.repo;
    let previous = workspace.last_submission()?;
    let mut notes = Vec::new();
    if let Some(previous) = &previous {
        let changes = repo.diff(previous.tree, workspace.head.tree)?;
        for slip in workspace.past_the_hooks(intent, previous, &changes)? {
            notes.push(format!("Committed past the hooks: {}", word_slip(&slip)));
        }
        if intent.state.progress(&work.at).mark == Mark::Revising
            && changes.iter().all(|change| intent.record.is_bookkeeping(&change.path))
        {
            notes.push("Nothing has changed since the last submission".into());
        }
    }
    notes.extend(commands.iter().map(|command| format!("Passed: `{command}`")));
    let before = previous.map(|previous| repo.snapshot(previous.tree));
    notes.extend(gate_notes::gather(workspace, &intent.state, &work.stage, &work.at, submission, before)?);
    Ok(notes)
}

/// Lists the uncommitted work that the gate of `stage` doesn't cover. Only stages that may change more than their
/// artifacts pay for a look at the whole working tree.
fn left_out(workspace: &Workspace, state: &State, stage: &Stage) -> Result<Vec<String>> {
    let changes_more =
        stage.writes_code || stage.produces.is_empty() || state.allows_code_at(Some(&(stage, stage.place(None))));
    if !changes_more {
        return Ok(Vec::new());
    }
    let is_guidance = |path: &str| state.route.workflow.guidance.iter().any(|folder| path.starts_with(folder));
    let mut paths = workspace.repo.uncommitted(&[])?;
    paths.retain(|path| workspace.policy().is_source(path, [state.route.as_ref()]) || is_guidance(path));
    Ok(paths)
}
