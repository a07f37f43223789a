//! What a person is told at a gate. None of it keeps the gate shut.

use crate::error::Result;
use crate::git::Snapshot;
use crate::model::documents::{Problem, diagrams, ears, review, sections, traceability};
use crate::model::engine::{State, Submission};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{Place, paths};
use crate::model::text;
use crate::model::workflow::{Artifact, ArtifactKind, ArtifactUse, Level, Part, Stage};
use crate::store::Workspace;
pub use crate::store::event_commit::gate_title;

const MOST_PER_KIND: usize = 3;

/// Gathers the notes on a submission. `before` is the tree of the submission before this one.
pub(super) fn gather(
    workspace: &Workspace,
    state: &State,
    stage: &Stage,
    at: &Place,
    submission: &Submission,
    before: Option<Snapshot<'_>>,
) -> Result<Vec<String>> {
    let part = state.part(stage, at);
    let mut verdict = None;
    let mut advice_on_files = Vec::new();
    for artifact in stage.artifacts_of(part) {
        let path = state.route.path(stage, artifact, at.unit.as_ref());
        let Some(content) = workspace.committed().read_text(&path, TEXT_ARTIFACT)? else { continue };
        if verdict.is_none() {
            verdict = reviewers_verdict(&path, &content, before)?;
        }
        advice_on_files.extend(advice(artifact, state.depth, paths::name(&path), &content));
    }

    let mut notes = Vec::new();
    if !submission.units.is_empty() {
        let names = text::listed(submission.units.iter().map(|unit| &unit.name));
        notes.push(format!("Units, in order: {}", text::shortened(&names, 300)));
    }
    if !submission.route.is_empty() {
        notes.push(format!("Approving changes the route: {}", submission.route));
    }
    if let Some(reviewer) = &stage.reviewer
        && part == Part::Result
    {
        notes.push(match verdict {
            Some(verdict) => format!("Review by {reviewer}: {verdict}"),
            None => format!("No review by {reviewer} is on file"),
        });
    }
    notes.extend(advice_on_files);
    let ends_phase = state.stages().filter(|other| other.phase == stage.phase).last() == Some(stage);
    if ends_phase || stage.artifacts_of(part).any(is_plan) {
        notes.extend(untraced(workspace, state, at)?);
    }
    Ok(notes)
}

fn is_plan(artifact: &Artifact) -> bool {
    artifact.kind == ArtifactKind::Plan
}

/// A review that an earlier submission already had says nothing of what has changed since, so that is pointed out.
fn reviewers_verdict(path: &str, content: &str, before: Option<Snapshot<'_>>) -> Result<Option<String>> {
    let Some(stated) = review::verdict(content) else { return Ok(None) };
    if let Some(before) = before
        && let Some(earlier) = before.read_text(path, TEXT_ARTIFACT)?
        && review::is_same(&earlier, content)
    {
        return Ok(Some(format!("{stated}, unchanged since an earlier submission")));
    }
    Ok(Some(stated.to_string()))
}

/// Returns what could be better in the file called `name`.
fn advice(artifact: &Artifact, depth: Level, name: &str, content: &str) -> Vec<String> {
    let located = |problems: Vec<Problem>| {
        problems.into_iter().take(MOST_PER_KIND).map(|problem| format!("{name}:{}: {}", problem.line, problem.message))
    };
    let mut advice: Vec<_> = located(diagrams::advice(content)).collect();
    if artifact.uses.contains(&ArtifactUse::Ears) {
        advice.extend(located(ears::advice(content)));
    }
    let missing = sections::missing(content, artifact.sections_at(depth));
    if !missing.is_empty() {
        advice.push(format!("{name} lacks the sections {}", text::listed(missing)));
    }
    // A file that can't be parsed has already kept the gate shut.
    if artifact.kind == ArtifactKind::Traceability
        && let Ok(gaps) = traceability::gaps(content)
        && !gaps.is_empty()
    {
        advice.push(format!("{name} has gaps: {}", text::shortened(&text::listed(gaps), 200)));
    }
    advice
}

/// Names the requirements that reach no story, design or step, as far as those have been written.
fn untraced(workspace: &Workspace, state: &State, at: &Place) -> Result<Vec<String>> {
    let texts_for = |purpose| texts_without_reviews(workspace, state, |artifact| artifact.uses.contains(&purpose));
    let requirements = texts_for(ArtifactUse::Requirements)?;
    let ids: Vec<_> = requirements.iter().flat_map(|content| traceability::requirement_ids(content)).collect();
    let mut goals = vec![("story", texts_for(ArtifactUse::Stories)?), ("design", texts_for(ArtifactUse::Design)?)];
    // What one unit's plan leaves out may well be in a later unit's.
    if !is_a_plan_to_come(state, at) {
        goals.push(("step", texts_without_reviews(workspace, state, is_plan)?));
    }
    let mut notes = Vec::new();
    for (goal, texts) in goals {
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        let lost = traceability::unmentioned(&ids, &texts);
        if !texts.is_empty() && !lost.is_empty() {
            notes.push(format!("Requirements that reach no {goal} yet: {}", text::shortened(&text::listed(lost), 200)));
        }
    }
    Ok(notes)
}

/// A reviewer's remark that names a requirement doesn't make the document cover it.
fn texts_without_reviews(
    workspace: &Workspace,
    state: &State,
    is_wanted: impl Fn(&Artifact) -> bool,
) -> Result<Vec<String>> {
    Ok(workspace.artifact_texts(state, is_wanted)?.iter().map(|text| review::reviewed(text)).collect())
}

/// Tells whether a unit other than the one `at` hand has yet to submit its plan.
fn is_a_plan_to_come(state: &State, at: &Place) -> bool {
    state.places().any(|(stage, place)| {
        let has_plan = stage.per_unit && stage.artifacts().any(is_plan);
        has_plan && place != *at && !state.progress(&place).was_submitted && !state.is_finished(stage, &place)
    })
}
