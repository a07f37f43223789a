//! The prompt for each call: a text of `rules/runner/`, what this job is about, and the stage's brief.

use derive_more::Display;
use git_aidlc::Workspace;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::names::Slug;
use git_aidlc::model::text;

use super::checkpoint::{Job, JobKind, JobPhase};
use super::due_work::DueWork;
use super::routine::Chore;
use crate::agents::brief::Brief;

/// What one call of the agent is for. Each has a prompt of its name.
#[derive(Clone, PartialEq, Eq, Display)]
#[display(rename_all = "lowercase")]
pub enum Purpose {
    Write,
    Validate,
    Implement,
    Review,
    Improve,
    Analyse,
    Chore(Slug),
}

/// Returns the call that the job is due for.
pub fn next_purpose(job: &Job) -> Purpose {
    match (&job.kind, job.phase) {
        (JobKind::Group(_), JobPhase::Check) => Purpose::Review,
        (_, JobPhase::Check) => Purpose::Validate,
        (JobKind::Chore(Chore(name)), _) => Purpose::Chore(name.clone()),
        _ if job.findings.is_some() => Purpose::Improve,
        (JobKind::Group(_), _) => Purpose::Implement,
        (JobKind::Stage, _) => Purpose::Write,
    }
}

pub fn compose(work: &DueWork, job: &Job, purpose: &Purpose) -> Result<String> {
    let workspace = &work.workspace;
    let intent = &workspace.with_private_words(&work.intent)?;
    let mut prompt_name = purpose.to_string();
    let mut brief = None;
    if let Purpose::Chore(name) = purpose {
        // A chore that names a stage is written like any stage. Any other has only the prompt of its name.
        if let Some(stage) = intent.state.route.stage(name) {
            prompt_name = Purpose::Write.to_string();
            brief = Some(Brief::isolated(workspace, intent, stage)?);
        }
    } else {
        brief = Some(Brief::of(workspace, intent)?);
    }

    let mut sections = vec![
        instructions(workspace, &prompt_name)?,
        instructions(workspace, "common")?,
        facts(work, &intent.state.description, job, purpose),
    ];
    if *purpose == Purpose::Analyse {
        sections.push(failed_attempts(job));
    } else if let Some(findings) = &job.findings {
        sections.push(format!("## Findings on the last attempt\n{}", quoted(findings)));
    }
    if let Some(brief) = brief {
        sections.push(format!("---\n\n{}", brief.without_ending()));
    }
    Ok(sections.join("\n\n") + "\n")
}

fn instructions(workspace: &Workspace, name: &str) -> Result<String> {
    match workspace.rule_text(&format!("runner/{name}.md"))? {
        Some(text) => Ok(text),
        None => Err(Error::refused(format!("the runner has no prompt or stage called {name}"))
            .help(format!("write it in .aidlc/rules/runner/{name}.md"))),
    }
}

fn facts(work: &DueWork, request: &str, job: &Job, purpose: &Purpose) -> String {
    let state = &work.intent.state;
    let stage = &work.stage;
    let mut facts = vec![
        format!("The request: {}", text::printable(&text::shortened(request, 700))),
        format!("This feature's documents are in {}/", state.route.root),
        format!("This job began at commit {}", job.base),
    ];
    let guidance = &state.route.workflow.guidance;
    if !guidance.is_empty() {
        facts.push(format!("Steering documents are in {}", text::listed(guidance)));
    }
    if let Some(path) = work.draft_path() {
        facts.push(format!("The person's own draft, to build on, is {path}"));
    }
    if !job.steps().is_empty() {
        facts.push(format!("The steps of this job: {}", text::listed(job.steps())));
    }
    if *purpose == Purpose::Write && stage.is_conditional() && !state.progress(&work.at).was_submitted {
        facts.extend(stage.execute_if.iter().map(|condition| format!("This stage applies if {condition}")));
        facts.extend(stage.skip_if.iter().map(|condition| format!("It doesn't apply if {condition}")));
        facts.push("Where it doesn't apply, run `git aidlc skip \"REASON\"` and stop".into());
    }
    format!("## This job\n\n- {}", facts.join("\n- "))
}

fn failed_attempts(job: &Job) -> String {
    job.failures.iter().map(|why| format!("## A failed attempt\n{}\n\n", quoted(why))).collect()
}

fn quoted(words: &str) -> String {
    words.lines().map(|line| format!("\n> {line}")).collect()
}
