//! Opens a gate, and checks that an open one still shows what is there.

use std::process::Stdio;

use crate::checks::approved_changed::Approved;
use crate::checks::{self, Finding, Rule};
use crate::digest::Digest;
use crate::disk;
use crate::documents::plan::Plan;
use crate::documents::questions;
use crate::engine::{Action, Evidence, Next, OpenGate, Submission};
use crate::error::{Context, Error, Result};
use crate::intent::artifacts::{self, GateFiles};
use crate::intent::{Draft, Intent, Workspace, gate_notes};
use crate::limits::TEXT_ARTIFACT;
use crate::record::content;
use crate::text;
use crate::workflow::{ArtifactKind, Gate, Part, Place, Stage};

/// What source lay uncommitted in this working tree when its gate opened.
const UNCOMMITTED: &str = "uncommitted-at-gate";

/// Commits the stage's pending artifacts and opens its gate; where the stage has none, or a person
/// has granted autonomy, goes on through it.
pub fn submit(workspace: &mut Workspace, intent: &mut Intent, summary: Option<String>) -> Result<()> {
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
    require_ready(workspace, intent, &stage, &at, &files)?;
    if part == Part::Result {
        run_commands(workspace, &stage)?;
    }
    files.declared.extend(intent.state.steps_path(&stage, &at));
    let pending = files.uncommitted(workspace)?;
    if !pending.is_empty() {
        workspace.commit_files(&pending, &format!("docs(aidlc): write {}", text::shortened(&at.to_string(), 50)))?;
    }
    let submission = artifacts::submission(workspace.committed(), &intent.state, &stage, &at, part)?;
    let content = submission.artifacts.digest();
    let mut notes = workspace.past_the_hooks(intent)?;
    notes.extend(gate_notes::gather(workspace, &intent.state, &stage, &at, part, &submission)?);
    let words =
        summary.into_iter().chain(notes.into_iter().map(|note| format!("- {note}"))).collect::<Vec<_>>().join("\n");
    let source = workspace.source_digest(&intent.state)?;
    workspace.record(intent, Draft::new(action(submission, source)).saying(Some(words)))?;
    if let Some(gate) = &intent.state.progress(&at).gate {
        disk::replace(
            &workspace.repo.local_file(UNCOMMITTED),
            uncommitted_source(workspace, intent, gate)?.as_bytes(),
        )?;
    }
    let approval = intent.state.progress(&at).gate.as_ref().map(|gate| Action::Approve {
        at: at.clone(),
        part,
        gate: gate.id,
        content,
    });
    match approval.filter(|approval| intent.state.needs_nobody(approval)) {
        Some(approval) => workspace.record(intent, Draft::new(approval).on(Evidence::Auto)),
        None => Ok(()),
    }
}

/// Refuses, with every reason at once, while the working tree's artifacts aren't fit for the gate.
fn require_ready(workspace: &Workspace, intent: &Intent, stage: &Stage, at: &Place, files: &GateFiles) -> Result<()> {
    let (state, part) = (&intent.state, intent.state.part(stage, at));
    let mut faults = Vec::new();
    for (artifact, path) in stage.artifacts_of(part).zip(&files.declared) {
        let content = workspace.read_text(path)?;
        match content.as_deref().map(str::trim) {
            None if artifact.is_owed_by(state.unit_kind(at)) => faults.push(format!("{path} is missing")),
            Some("") => faults.push(format!("{path} is empty")),
            Some(plan)
                if artifact.kind == ArtifactKind::Plan && Plan::parse(plan).is_ok_and(|plan| plan.steps.is_empty()) =>
            {
                faults.push(format!("{path} has no steps; write each as `- [ ] 1. What to do`"));
            }
            _ => {}
        }
    }
    for path in files.on_disk(&workspace.repo)?.into_iter().filter(|path| checks::content::is_readable(path)) {
        let content = workspace.read_text(&path)?.unwrap_or_default();
        faults
            .extend(checks::content::check(&path, state.route.kind_of(&path), &content).iter().map(Finding::to_string));
        let open = questions::parse(&content).into_iter().filter(|question| question.answer.is_none());
        faults.extend(open.map(|question| {
            format!("{path}:{}: \"{}\" is unanswered", question.line, text::shortened(&question.text, 60))
        }));
    }
    if let Some((path, plan)) = workspace.steps(state, stage, at)? {
        let open = plan.open().map(|step| {
            format!("{path}:{}: step {} is open; finish it and run `git aidlc tick {}`", step.line, step.id, step.id)
        });
        faults.extend(open.map(|fault| format!("[{}] {fault}", Rule::Checkbox)));
        let now = workspace.repo.read_file(&path, TEXT_ARTIFACT)?.map(|bytes| content::digest(&bytes));
        let changed = Approved::of(state).check(&path, now).filter(|_| now.is_some());
        faults.extend(changed.map(|finding| format!("{finding}: `{}`", finding.remedy)));
    }
    if faults.is_empty() {
        return Ok(());
    }
    let more = faults.len().checked_sub(20).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    let list = faults.into_iter().take(20).chain(more).collect::<Vec<_>>().join("\n");
    Err(Error::refused(format!("{} is not ready for its gate:\n{list}", stage.name))
        .help("`git aidlc next` says what to write; then run `git aidlc submit` again"))
}

fn run_commands(workspace: &Workspace, stage: &Stage) -> Result<()> {
    for line in stage.commands.iter().chain(workspace.policy().commands.get(&stage.slug).into_iter().flatten()) {
        let mut command = crate::shell::command(line);
        // Our own output may be parsed, so theirs goes beside it.
        command.current_dir(workspace.repo.root()?).stdin(Stdio::null()).stdout(std::io::stderr());
        let status = command.status().could_not(format_args!("run `{line}`"))?;
        if !status.success() {
            return Err(Error::refused(format!("the gate of {} stays shut: `{line}` failed ({status})", stage.name))
                .help("make it pass, then run `git aidlc submit` again"));
        }
    }
    Ok(())
}

/// Refuses if the artifacts or the source have changed since the gate opened.
pub fn require_unchanged(
    workspace: &Workspace,
    intent: &Intent,
    stage: &Stage,
    at: &Place,
    gate: &OpenGate,
) -> Result<()> {
    let files = GateFiles::of(&intent.state, stage, at, gate.part);
    let shown = gate.submission.artifacts.resolved(&files.folder);
    let committed = files
        .committed(workspace.committed())?
        .into_iter()
        .map(|(path, file)| Ok((path, artifacts::digest_of(&workspace.repo, file)?)));
    let on_disk = files.on_disk(&workspace.repo)?.into_iter().map(|path| {
        let content = workspace.repo.read_file(&path, TEXT_ARTIFACT).ok().flatten().unwrap_or_default();
        (path, content::digest(&content))
    });
    let what = if committed.collect::<Result<std::collections::BTreeMap<_, _>>>()? != shown {
        "its artifacts"
    } else if !on_disk.eq(shown) && !files.uncommitted(workspace)?.is_empty() {
        "its artifacts, in the working tree,"
    } else if workspace.source_digest(&intent.state)? != gate.source {
        "source files"
    } else if has_uncommitted_source_moved(workspace, intent, gate)? {
        "source files, in the working tree,"
    } else {
        return Ok(());
    };
    Err(Error::refused(format!("{at} can't be approved: {what} changed after the gate opened"))
        .help("run `git aidlc submit` to open it again"))
}

/// The gate's id, then a digest. Where no source may be committed, none is at stake.
fn uncommitted_source(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<String> {
    let (repo, state) = (&workspace.repo, &intent.state);
    let mut paths = if state.allows_code_at(state.cursor(intent.unit.as_ref()).as_ref()) {
        repo.uncommitted(&[])?
    } else {
        Vec::new()
    };
    // Running the tests leaves stray files behind.
    let counts = |path: &str| {
        checks::code_in_record::is_code(path) || workspace.committed().file(path).is_ok_and(|file| file.is_some())
    };
    paths.retain(|path| workspace.policy().is_source(path, [&*state.route]) && counts(path));
    let files = if paths.is_empty() { Vec::new() } else { repo.snapshot_files(&paths)? };
    Ok(format!(
        "{} {}",
        gate.id,
        Digest::of_parts(files.iter().map(|(path, file)| format!("{path} {:?}", file.map(|file| file.id))))
    ))
}

fn has_uncommitted_source_moved(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<bool> {
    let then = std::fs::read_to_string(workspace.repo.local_file(UNCOMMITTED)).unwrap_or_default();
    Ok(then.starts_with(&gate.id.to_string()) && then != uncommitted_source(workspace, intent, gate)?)
}
