//! The prompt for each call: a text of `rules/runner/`, what this job is about, and the stage's brief.

use derive_more::Display;
use itertools::Itertools;

use super::checkpoint::{Job, Kind, Phase};
use super::routine::Chore;
use super::scene::Scene;
use crate::brief::Brief;
use crate::error::{Error, Result};
use crate::names::Slug;
use crate::text;

/// What one call of the agent is for. Each has a prompt of its name.
#[derive(Clone, PartialEq, Eq, Display)]
#[display(rename_all = "lowercase")]
pub enum Task {
    Write,
    Validate,
    Implement,
    Review,
    Improve,
    Analyse,
    Chore(Slug),
}

/// The call that the job is due for.
pub fn task(job: &Job) -> Task {
    match (&job.kind, job.phase) {
        (Kind::Group(_), Phase::Check) => Task::Review,
        (_, Phase::Check) => Task::Validate,
        (Kind::Chore(Chore(name)), _) => Task::Chore(name.clone()),
        _ if job.findings.is_some() => Task::Improve,
        (Kind::Group(_), _) => Task::Implement,
        (Kind::Stage, _) => Task::Write,
    }
}

pub fn compose(scene: &Scene, job: &Job, task: &Task) -> Result<String> {
    let workspace = &scene.workspace;
    let intent = &workspace.with_private_words(&scene.intent)?;
    let rule = |name: &str| {
        let missing = || Error::refused(format!("the runner has no prompt or stage called {name}"));
        let text = workspace.rule_text(&format!("runner/{name}.md"))?;
        text.ok_or_else(|| missing().help(format!("write it in .aidlc/rules/runner/{name}.md")))
    };
    let (instructions, brief) = match task {
        Task::Chore(name) => match intent.state.route.stage(name) {
            Some(stage) => (&Task::Write, Some(Brief::isolated(workspace, intent, stage)?)),
            None => (task, None),
        },
        _ => (task, Some(Brief::of(workspace, intent)?)),
    };
    let brief = brief.map(|brief| format!("---\n\n{}", brief.without_ending()));
    let mut parts =
        [rule(&instructions.to_string())?, rule("common")?, facts(scene, &intent.state.description, job, task)]
            .into_iter()
            .chain(history(job, task))
            .chain(brief);
    Ok(parts.join("\n\n") + "\n")
}

fn facts(scene: &Scene, request: &str, job: &Job, task: &Task) -> String {
    let (state, stage) = (&scene.intent.state, &scene.stage);
    let mut facts = vec![
        format!("The request: {}", text::printable(&text::shortened(request, 700))),
        format!("This feature's documents are in {}/", state.route.root),
        format!("This job began at commit {}", job.base),
    ];
    let guidance = &state.route.workflow.guidance;
    facts.extend((!guidance.is_empty()).then(|| format!("Steering documents are in {}", text::listed(guidance))));
    facts.extend(scene.draft_path().map(|path| format!("The person's own draft, to build on, is {path}")));
    facts.extend((!job.steps().is_empty()).then(|| format!("The steps of this job: {}", text::listed(job.steps()))));
    if *task == Task::Write && stage.is_conditional() && !state.progress(&scene.at).was_submitted {
        facts.extend(stage.execute_if.iter().map(|condition| format!("This stage applies if {condition}")));
        facts.extend(stage.skip_if.iter().map(|condition| format!("It doesn't apply if {condition}")));
        facts.push("Where it doesn't apply, run `git aidlc skip \"REASON\"` and stop".into());
    }
    facts.iter().fold("## This job\n".into(), |list, fact| format!("{list}\n- {fact}"))
}

fn history(job: &Job, task: &Task) -> Option<String> {
    let quoted = |words: &String| words.lines().map(|line| format!("\n> {line}")).collect::<String>();
    match task {
        Task::Analyse => {
            Some(job.failures.iter().map(|why| format!("## A failed attempt\n{}\n\n", quoted(why))).collect())
        }
        _ => job.findings.as_ref().map(|findings| format!("## Findings on the last attempt\n{}", quoted(findings))),
    }
}
