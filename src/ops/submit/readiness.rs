//! What keeps a gate shut.

use std::process::Stdio;

use crate::enforce::rules;
use crate::enforce::rules::approved_changed::Approved;
use crate::error::{Context, Error, Fault, Result};
use crate::format::content;
use crate::git::shell;
use crate::model::documents::plan::Plan;
use crate::model::documents::questions;
use crate::model::engine::State;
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
    let state = &intent.state;
    let mut faults = lacking_artifacts(workspace, state, stage, at, files)?;
    faults.extend(content_faults(workspace, state, files)?);
    faults.extend(plan_faults(workspace, state, stage, at)?);
    if faults.is_empty() {
        return Ok(());
    }
    Err(Error::refused(format!("{} is not ready for its gate", stage.name))
        .with_faults(faults)
        .help(Help::ReadBriefThenSubmit))
}

/// Finds the declared artifacts that are missing or say nothing.
fn lacking_artifacts(
    workspace: &Workspace,
    state: &State,
    stage: &Stage,
    at: &Place,
    files: &GateFiles,
) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for (artifact, path) in stage.artifacts_of(state.part(stage, at)).zip(&files.declared) {
        let Some(content) = workspace.read_text(path)? else {
            if state.owes(stage, at, artifact) {
                faults.push(Fault::Plain(format!("{path} is missing")));
            }
            continue;
        };
        let content = content.trim();
        if content.is_empty() {
            faults.push(Fault::Plain(format!("{path} is empty")));
        } else if artifact.kind == ArtifactKind::Plan && has_no_steps(content) {
            faults.push(Fault::Plain(format!("{path} has no steps; write each as `- [ ] 1. What to do`")));
        }
    }
    Ok(faults)
}

/// A plan fails to parse only where it has too many steps, which the rule about content reports.
fn has_no_steps(plan: &str) -> bool {
    Plan::parse(plan).is_ok_and(|plan| plan.steps.is_empty())
}

/// Finds invalid content and unanswered questions, in any file that the gate covers.
fn content_faults(workspace: &Workspace, state: &State, files: &GateFiles) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for path in files.on_disk(&workspace.repo)? {
        if !rules::content::is_readable(&path) {
            continue;
        }
        let Some(content) = workspace.read_text(&path)? else { continue };
        faults.extend(rules::content::check(&path, state.route.kind_of(&path), &content).into_iter().map(Fault::Found));
        for question in questions::parse(&content) {
            if question.answer.is_none() {
                let asked = text::shortened(&question.text, 60);
                faults.push(Fault::Plain(format!("{path}:{}: \"{asked}\" is unanswered", question.line)));
            }
        }
    }
    Ok(faults)
}

/// Finds the open steps of the approved plan, and any change to it besides its ticks.
fn plan_faults(workspace: &Workspace, state: &State, stage: &Stage, at: &Place) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    let Some((path, plan)) = workspace.steps(state, stage, at)? else { return Ok(faults) };
    for step in plan.open() {
        let finding = Finding::new(Rule::Checkbox, format!("step {} is open", step.id), Remedy::Tick(step.id.clone()));
        faults.push(Fault::Found(
            finding.with_hint(Hint::FinishAndTick(step.id.clone())).in_file(&path).on_line(step.line),
        ));
    }
    if let Some(bytes) = workspace.repo.read_file(&path, TEXT_ARTIFACT)?
        && let Some(changed) = Approved::of(state).check(&path, Some(content::digest(&bytes)))
    {
        faults.push(Fault::NeedsRemedy(changed));
    }
    Ok(faults)
}

/// Runs the team's commands in turn, at the top of the working tree, and refuses at the first that fails.
pub fn run_commands(
    workspace: &Workspace,
    stage: &Stage,
    commands: &[String],
    output: &dyn Fn() -> Stdio,
) -> Result<()> {
    for line in commands {
        let mut command = shell::command(line);
        command.current_dir(workspace.repo.root()?).stdin(Stdio::null()).stdout(output()).stderr(output());
        let status = command.status().could_not(format_args!("run `{line}`"))?;
        if !status.success() {
            return Err(Error::refused(format!("the gate of {} stays shut: `{line}` failed ({status})", stage.name))
                .help(Help::MakeCommandPassThenSubmit));
        }
    }
    Ok(())
}
