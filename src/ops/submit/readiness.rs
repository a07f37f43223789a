//! What keeps a gate shut.

use std::process::Stdio;

use crate::enforce::rules;
use crate::enforce::rules::approved_changed::Approved;
use crate::error::{Context, Error, Fault, Result};
use crate::format::content;
use crate::git::shell;
use crate::model::documents::plan::Plan;
use crate::model::documents::questions;
use crate::model::finding::{Finding, Rule};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Place;
use crate::model::remedy::{Help, Hint, Remedy};
use crate::model::text;
use crate::model::workflow::{ArtifactKind, Stage};
use crate::store::artifacts::GateFiles;
use crate::store::{Intent, Workspace};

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
            None if artifact.is_owed_by(state.unit_kind(at)) => faults.push(Fault::Plain(format!("{path} is missing"))),
            Some("") => faults.push(Fault::Plain(format!("{path} is empty"))),
            Some(plan)
                if artifact.kind == ArtifactKind::Plan && Plan::parse(plan).is_ok_and(|plan| plan.steps.is_empty()) =>
            {
                faults.push(Fault::Plain(format!("{path} has no steps; write each as `- [ ] 1. What to do`")));
            }
            _ => {}
        }
    }
    for path in files.on_disk(&workspace.repo)?.into_iter().filter(|path| rules::content::is_readable(path)) {
        let content = workspace.read_text(&path)?.unwrap_or_default();
        faults.extend(rules::content::check(&path, state.route.kind_of(&path), &content).into_iter().map(Fault::Found));
        let open = questions::parse(&content).into_iter().filter(|question| question.answer.is_none());
        faults.extend(open.map(|question| {
            Fault::Plain(format!("{path}:{}: \"{}\" is unanswered", question.line, text::shortened(&question.text, 60)))
        }));
    }
    if let Some((path, plan)) = workspace.steps(state, stage, at)? {
        for step in plan.open() {
            let finding =
                Finding::new(Rule::Checkbox, format!("step {} is open", step.id), Remedy::Tick(step.id.clone()));
            faults.push(Fault::Found(
                finding.with_hint(Hint::FinishAndTick(step.id.clone())).in_file(&path).on_line(step.line),
            ));
        }
        let now = workspace.repo.read_file(&path, TEXT_ARTIFACT)?.map(|bytes| content::digest(&bytes));
        let changed = Approved::of(state).check(&path, now).filter(|_| now.is_some());
        faults.extend(changed.map(Fault::NeedsRemedy));
    }
    if faults.is_empty() {
        return Ok(());
    }
    Err(Error::refused(format!("{} is not ready for its gate", stage.name))
        .with_faults(faults)
        .help(Help::ReadBriefThenSubmit))
}

pub fn run_commands(workspace: &Workspace, stage: &Stage, commands: &[String]) -> Result<()> {
    for line in commands {
        let mut command = shell::command(line);
        // Our own output may be parsed, so theirs goes beside it.
        command.current_dir(workspace.repo.root()?).stdin(Stdio::null()).stdout(std::io::stderr());
        let status = command.status().could_not(format_args!("run `{line}`"))?;
        if !status.success() {
            return Err(Error::refused(format!("the gate of {} stays shut: `{line}` failed ({status})", stage.name))
                .help(Help::MakeCommandPassThenSubmit));
        }
    }
    Ok(())
}
