//! What an intent's committed record tells a reviewer.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::error::Result;
use crate::model::documents::excerpt::{self, Block};
use crate::model::documents::gist::{Gist, SourceDocument};
use crate::model::documents::plan::Step;
use crate::model::documents::questions::{self, Question};
use crate::model::engine::{Action, Event, Prose, StageState, State};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{Place, paths};
use crate::model::workflow::{ArtifactKind, Part};
use crate::ops::log::{self, LogLine, Standing};
use crate::ops::report::commits::IntentCommits;
use crate::ops::report::gates;
use crate::store::event_commit::gate_title;
use crate::store::{Intent, Workspace};

/// Gate notes that start like this only inform.
const REASSURING_NOTES: [&str; 3] = ["Passed: ", "Units, in order: ", "Approving changes the route: "];

/// A note that starts like this is about the whole intent, so a later gate's notes take its place.
const NOTE_ON_TRACING: &str = "Requirements that reach no ";

/// All that a pull request says of an intent.
pub struct Story {
    /// There is no request where it was redacted, or stayed in its writer's clone.
    pub request: Option<String>,
    /// This is what the documents say.
    pub gist: Gist,
    /// The agent said this of the finished work.
    pub summaries: Vec<AgentSummary>,
    /// These are the steps of the approved plans, without their sub-steps.
    pub steps: Vec<Step>,
    /// These questions were put to a person.
    pub questions: Vec<Question>,
    /// Work was submitted again in these rounds.
    pub revisions: Vec<Revision>,
    /// Nothing later has settled these.
    pub warnings: Vec<Warning>,
    /// These are the decisions that stand, at gates and elsewhere.
    pub decisions: Vec<Event>,
    /// These are the paths of the approved documents.
    pub documents: Vec<String>,
}

/// What the agent said when it handed a stage's work in.
pub struct AgentSummary {
    /// This names the stage.
    pub gate: String,
    /// This is what it said.
    pub blocks: Vec<Block>,
}

/// One round after a gate's first.
pub struct Revision {
    /// This names the gate.
    pub gate: String,
    /// The first submission was round 1.
    pub round: usize,
    /// People asked for this at the round before.
    pub feedback: Vec<String>,
    /// The agent said this of the round.
    pub summary: Option<String>,
    /// These files changed.
    pub paths: Vec<String>,
}

/// Something that a reviewer should not miss.
pub enum Warning {
    /// The stage of this name was skipped.
    Skipped(String),
    /// The inputs of the stage of this name changed after it was approved.
    Stale(String),
    /// The work at this gate was accepted without the changes that had been asked for.
    AcceptedAsIs(String),
    /// The tool noted something at a gate's latest round.
    Noted {
        /// This names the gate.
        gate: String,
        /// These are the tool's words.
        note: String,
    },
}

/// Reads only what is committed, so no text that stays in this clone can be published.
pub fn story(workspace: &Workspace, intent: &Intent) -> Result<Story> {
    let state = &intent.state;
    let mut timeline = log::read(workspace, intent)?;
    timeline.retain(|line| line.standing == Standing::Stands);
    let events: Vec<&Event> = timeline.iter().filter_map(LogLine::event).collect();
    let start = events.iter().find(|event| matches!(event.action, Action::Start { .. }));
    let question_files = workspace.artifact_texts(state, |artifact| artifact.kind == ArtifactKind::Questions)?;
    let commits = IntentCommits::of(&workspace.repo, intent)?;
    let plans = commits.by_step(&workspace.repo, intent)?;
    let steps = plans.into_iter().flat_map(|plan| plan.steps).map(|built| built.step);
    Ok(Story {
        request: start.and_then(|start| written(&start.prose)).map(String::from),
        gist: gist(workspace, state)?,
        summaries: summaries(state, &events),
        steps: steps.filter(|step| step.parent.is_none()).unique_by(|step| (step.line, step.title.clone())).collect(),
        questions: question_files.iter().flat_map(|text| questions::parse(text)).collect(),
        revisions: revisions(workspace, state, &timeline, &commits)?,
        warnings: warnings(state, &events),
        decisions: events.iter().filter(|event| is_decided(&event.action)).map(|event| (*event).clone()).collect(),
        documents: state.approved_artifacts().into_keys().collect(),
    })
}

/// A request for changes needs no evidence, and a reviewer wants to see it among the decisions all the same.
fn is_decided(action: &Action) -> bool {
    action.is_decision() || matches!(action, Action::Reject { .. })
}

fn written(prose: &Option<Prose>) -> Option<&str> {
    Some(&prose.as_ref()?.body()?.text)
}

fn title(state: &State, at: &Place, part: Part) -> String {
    match state.route.stage(&at.stage) {
        Some(stage) => gate_title(stage, at, part),
        None => at.to_string(),
    }
}

fn gist(workspace: &Workspace, state: &State) -> Result<Gist> {
    let mut documents = Vec::new();
    for (stage, place) in state.places() {
        // A draft that was left behind by a skip is no part of the work.
        if state.stage_state(stage, &place, None) == StageState::Skipped {
            continue;
        }
        for artifact in stage.artifacts() {
            let path = state.route.path(stage, artifact, place.unit.as_ref());
            let is_prose = matches!(artifact.kind, ArtifactKind::Document | ArtifactKind::Plan);
            // A scan of the code lies outside the intent's folder, and describes what was there before.
            if is_prose
                && paths::is_under(&path, &state.route.root)
                && let Some(text) = workspace.committed().read_text(&path, TEXT_ARTIFACT)?
            {
                documents.push(SourceDocument::read(artifact, &text));
            }
        }
    }
    Ok(Gist::of(&documents))
}

/// The gate that an event hands work in at.
fn handed_in_at(event: &Event) -> Option<(&Place, Part)> {
    match &event.action {
        Action::Submit { at, part, .. } => Some((at, *part)),
        Action::Finish { at, .. } => Some((at, Part::Result)),
        _ => None,
    }
}

/// Takes the first summary of each stage from the code on, since those of later rounds only say what changed.
/// Before there is any, the latest summary of all has to do.
fn summaries(state: &State, events: &[&Event]) -> Vec<AgentSummary> {
    let from_code_on: Vec<_> = state.stages().skip_while(|stage| !stage.writes_code).map(|stage| &stage.slug).collect();
    let mut of_the_work = Vec::new();
    let mut latest = None;
    for event in events {
        let Some((at, part)) = handed_in_at(event) else { continue };
        let Some(words) = written(&event.prose) else { continue };
        let summary = AgentSummary { gate: title(state, at, part), blocks: excerpt::blocks(words) };
        if part == Part::Result && from_code_on.contains(&&at.stage) {
            of_the_work.push(summary);
        } else {
            latest = Some(summary);
        }
    }
    if of_the_work.is_empty() {
        return latest.into_iter().collect();
    }
    of_the_work.into_iter().unique_by(|summary| summary.gate.clone()).collect()
}

fn revisions(
    workspace: &Workspace,
    state: &State,
    timeline: &[LogLine],
    commits: &IntentCommits,
) -> Result<Vec<Revision>> {
    let mut revisions = Vec::new();
    for gate in gates::of(&workspace.repo, state, timeline, commits)? {
        for (round, (before, after)) in (2..).zip(gate.rounds.iter().tuple_windows()) {
            let decided = before.decided.iter().filter_map(|index| timeline[*index].event());
            let rejections = decided.filter(|event| matches!(event.action, Action::Reject { .. }));
            let feedback = rejections.filter(|event| written(&event.prose).is_some()).filter_map(Event::full_text);
            revisions.push(Revision {
                gate: title(state, &gate.place, gate.part),
                round,
                feedback: feedback.collect(),
                summary: timeline[after.submitted].event().and_then(|event| written(&event.prose)).map(String::from),
                paths: after.changes.iter().map(|file| file.path.clone()).collect(),
            });
        }
    }
    Ok(revisions)
}

fn warnings(state: &State, events: &[&Event]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (stage, place) in state.places() {
        match state.stage_state(stage, &place, None) {
            StageState::Skipped => warnings.push(Warning::Skipped(gate_title(stage, &place, Part::Result))),
            StageState::Stale => warnings.push(Warning::Stale(gate_title(stage, &place, Part::Result))),
            _ => {}
        }
    }

    // Each gate's latest round, by its place in the order of events.
    let mut latest_rounds: BTreeMap<usize, String> = BTreeMap::new();
    let mut accepted_as_is = Vec::new();
    for (index, event) in events.iter().enumerate() {
        if let Some((at, part)) = handed_in_at(event) {
            let gate = title(state, at, part);
            accepted_as_is.retain(|accepted| *accepted != gate);
            latest_rounds.retain(|_, earlier| *earlier != gate);
            latest_rounds.insert(index, gate);
        } else if let Action::AcceptAsIs { at, part, .. } = &event.action {
            accepted_as_is.push(title(state, at, *part));
        }
    }
    warnings.extend(accepted_as_is.into_iter().map(Warning::AcceptedAsIs));

    let last_of_all = latest_rounds.keys().next_back().copied();
    for (index, gate) in latest_rounds {
        let notes = written(&events[index].gate_notes).unwrap_or_default();
        for note in notes.lines().map(|line| line.trim_start_matches("- ")) {
            let is_superseded = note.starts_with(NOTE_ON_TRACING) && Some(index) != last_of_all;
            if !is_superseded && !is_reassuring(note) {
                warnings.push(Warning::Noted { gate: gate.clone(), note: note.to_owned() });
            }
        }
    }
    warnings
}

/// The record keeps a gate's notes as text, so they are told apart by their words. An unknown one is a warning.
fn is_reassuring(note: &str) -> bool {
    let is_good_review = note.starts_with("Review by ") && note.ends_with(": READY");
    is_good_review || REASSURING_NOTES.iter().any(|start| note.starts_with(start))
}
