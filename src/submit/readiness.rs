//! What keeps a gate shut.

use std::process::Stdio;

use itertools::Itertools;

use crate::checks::approved_changed::Approved;
use crate::checks::{Finding, Rule};
use crate::documents::plan::Plan;
use crate::documents::questions;
use crate::error::{Context, Error, Result};
use crate::intent::artifacts::GateFiles;
use crate::intent::{Intent, Workspace};
use crate::limits::TEXT_ARTIFACT;
use crate::names::Place;
use crate::record::content;
use crate::workflow::{ArtifactKind, Stage};
use crate::{checks, shell, text};

const MOST_SHOWN: usize = 20;

/// Refuses, with every reason at once, while the working tree's artifacts aren't fit for the gate.
pub fn require_ready(
    workspace: &Workspace,
    intent: &Intent,
    stage: &Stage,
    at: &Place,
    files: &GateFiles,
) -> Result<()> {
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
    let more = (faults.len() > MOST_SHOWN).then(|| format!("and {} more", faults.len() - MOST_SHOWN));
    let list = faults.into_iter().take(MOST_SHOWN).chain(more).join("\n");
    Err(Error::refused(format!("{} is not ready for its gate:\n{list}", stage.name))
        .help("`git aidlc next` says what to write; then run `git aidlc submit` again"))
}

pub fn run_commands(workspace: &Workspace, stage: &Stage, commands: &[String]) -> Result<()> {
    for line in commands {
        let mut command = shell::command(line);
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
