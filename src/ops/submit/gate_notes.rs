//! What a person is told at a gate. None of it keeps the gate shut.

use itertools::Itertools;

use crate::error::Result;
use crate::git::Snapshot;
use crate::model::documents::{Problem, diagrams, ears, review, sections, traceability};
use crate::model::engine::{Next, State, Submission};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{Place, paths};
use crate::model::text;
use crate::model::workflow::{Artifact, ArtifactKind, ArtifactUse, Part, Stage};
use crate::store::{Intent, Workspace};

const MOST_PER_KIND: usize = 3;

/// The question as it is put, with its numbered options.
pub fn question(intent: &Intent) -> Option<String> {
    let next = intent.next();
    let Next::Gate { stage, at, gate } = &next else { return None };
    let mut options = (1..)
        .zip(intent.state.options(&next))
        .map(|(number, option)| format!("{number}. {}", intent.state.option_label(&next, &option)));
    Some(format!("Approve {}? {}", gate_title(stage, at, gate.part), options.join(" ")))
}

/// Such as "the plan of Code Generation for api".
pub fn gate_title(stage: &Stage, at: &Place, part: Part) -> String {
    let unit = at.unit.as_ref().map(|unit| format!(" for {unit}")).unwrap_or_default();
    format!("{}{}{unit}", if part == Part::Plan { "the plan of " } else { "" }, stage.name)
}

/// `before` is the tree of the submission before this one.
pub fn gather(
    workspace: &Workspace,
    state: &State,
    stage: &Stage,
    at: &Place,
    submission: &Submission,
    before: Option<Snapshot<'_>>,
) -> Result<Vec<String>> {
    let (part, mut notes, mut verdict) = (state.part(stage, at), Vec::new(), None);
    for artifact in stage.artifacts_of(part) {
        let path = state.route.path(stage, artifact, at.unit.as_ref());
        let Some(content) = workspace.committed().read_text(&path, TEXT_ARTIFACT)? else { continue };
        if let (None, Some(stated)) = (&verdict, review::verdict(&content)) {
            let earlier = before.map(|before| before.read_text(&path, TEXT_ARTIFACT)).transpose()?.flatten();
            let is_old = earlier.is_some_and(|earlier| review::is_same(&earlier, &content));
            verdict = Some(format!("{stated}{}", if is_old { ", unchanged since an earlier submission" } else { "" }));
        }
        let name = paths::name(&path);
        notes.extend(advice(artifact, &content).into_iter().map(|advice| format!("{name}{advice}")));
    }
    let units = (!submission.units.is_empty()).then(|| {
        let names = text::listed(submission.units.iter().map(|unit| &unit.name));
        format!("Units, in order: {}", text::shortened(&names, 300))
    });
    let route = (!submission.route.is_empty()).then(|| format!("Approving changes the route: {}", submission.route));
    let review = stage.reviewer.as_ref().filter(|_| part == Part::Result).map(|reviewer| match verdict {
        Some(verdict) => format!("Review by {reviewer}: {verdict}"),
        None => format!("No review by {reviewer} is on file"),
    });
    notes.splice(..0, [units, route, review].into_iter().flatten());
    let ends_phase = state.stages().filter(|other| other.phase == stage.phase).last() == Some(stage);
    if ends_phase || stage.artifacts_of(part).any(|artifact| artifact.kind == ArtifactKind::Plan) {
        notes.extend(untraced(workspace, state, at)?);
    }
    Ok(notes)
}

/// Each piece follows the file's name.
fn advice(artifact: &Artifact, content: &str) -> Vec<String> {
    let located = |problems: Vec<Problem>| {
        problems.into_iter().take(MOST_PER_KIND).map(|problem| format!(":{}: {}", problem.line, problem.message))
    };
    let mut advice: Vec<_> = located(diagrams::advice(content)).collect();
    if artifact.uses.contains(&ArtifactUse::Ears) {
        advice.extend(located(ears::advice(content)));
    }
    let missing = sections::missing(content, &artifact.sections);
    advice.extend((!missing.is_empty()).then(|| format!(" lacks the sections {}", text::listed(missing))));
    let gaps = if artifact.kind == ArtifactKind::Traceability {
        traceability::gaps(content).unwrap_or_default()
    } else {
        Vec::new()
    };
    advice.extend((!gaps.is_empty()).then(|| format!(" has gaps: {}", text::shortened(&text::listed(gaps), 200))));
    advice
}

/// The requirements that reach no story, design or step, as far as those have been written.
fn untraced(workspace: &Workspace, state: &State, at: &Place) -> Result<Vec<String>> {
    let texts_of = |is_wanted: &dyn Fn(&Artifact) -> bool| -> Result<Vec<String>> {
        Ok(workspace.artifact_texts(state, is_wanted)?.iter().map(|text| review::reviewed(text)).collect())
    };
    let used_for = |purpose| move |artifact: &Artifact| artifact.uses.contains(&purpose);
    let ids: Vec<_> = texts_of(&used_for(ArtifactUse::Requirements))?
        .iter()
        .flat_map(|content| traceability::requirement_ids(content))
        .collect();
    // What one unit's plan leaves out may well be in a later unit's.
    let is_to_come = |(stage, place): (&Stage, Place)| {
        let plans = stage.per_unit && stage.artifacts().any(|artifact| artifact.kind == ArtifactKind::Plan);
        plans && place != *at && !state.progress(&place).was_submitted && !state.is_finished(stage, &place)
    };
    let has_every_plan = !state.places().any(is_to_come);
    let mut notes = Vec::new();
    for (goal, texts) in [
        ("story", texts_of(&used_for(ArtifactUse::Stories))?),
        ("design", texts_of(&used_for(ArtifactUse::Design))?),
        ("step", texts_of(&|artifact| has_every_plan && artifact.kind == ArtifactKind::Plan)?),
    ] {
        let lost = traceability::unmentioned(&ids, &texts.iter().map(String::as_str).collect::<Vec<_>>());
        if !texts.is_empty() && !lost.is_empty() {
            notes.push(format!("Requirements that reach no {goal} yet: {}", text::shortened(&text::listed(lost), 200)));
        }
    }
    Ok(notes)
}
