//! Turns another tool's record into an intent. The intent gets a record of its own and goes on in
//! the original's folder, so no original file is rewritten.

use std::sync::Arc;

use super::start::{self, Branching, Request};
use crate::error::{Error, Result};
use crate::foreign::claims::{Claim, ClaimedOutcome, Source};
use crate::git::Checkout;
use crate::model::engine::{Action, Evidence, State, Submission};
use crate::model::names::{IntentId, Label, Place, RecordPath, Slug};
use crate::model::workflow::{ArtifactKind, Gate, Level, Part, Route, Stage};
use crate::model::{secrets, text};
use crate::store::registry::{self, Sighting};
use crate::store::{Draft, Intent, Workspace, submission};

/// The intent, on any branch, that keeps its artifacts in `root`.
pub fn holder(workspace: &Workspace, root: &str) -> Result<Option<Sighting>> {
    for sighting in registry::sightings(workspace)? {
        let Some(route) = registry::route_head(&workspace.repo, sighting.tree)? else { continue };
        if registry::root_now(&workspace.repo, &sighting.record, sighting.tree, route.root)? == root {
            return Ok(Some(sighting));
        }
    }
    Ok(None)
}

/// Writes nothing.
pub fn plan(workspace: &Workspace, source: &Source<'_>, label: Option<Label>) -> Result<start::Outset> {
    let (catalog, settings) = (workspace.catalog()?, &source.reading.settings);
    let mut workflow = catalog.workflow(&Slug::built_in(source.site.workflow()))?;
    // The original's folder is not one that `start` should make way for.
    workflow.root = "{record}".into();
    let scope = settings.scope.as_ref().and_then(|name| catalog.scope(&workflow, &name.parse().ok()?).ok());
    let level = |stated: &Option<String>| stated.as_ref().and_then(|level| level.parse().ok());
    let depth = level(&settings.depth).unwrap_or(Level::Standard);
    let description = settings.description.clone().unwrap_or_else(|| source.site.name().to_owned());
    let name = if source.site.name() == "aidlc-docs" { &description } else { source.site.name() };
    let space = source.site.root.parse::<RecordPath>().ok().and_then(|record| record.space().parse().ok());
    let request = Request {
        id: source.reading.id.map(IntentId),
        label: Some(label.unwrap_or_else(|| Label::for_description(&secrets::mask(name)))),
        description: description.clone(),
        workflow,
        scope,
        depth,
        test_strategy: level(&settings.test_strategy).unwrap_or(depth),
        space: space.map_or_else(|| workspace.space(), Ok)?,
        stage: None,
        rescan: false,
        branching: branch_for(workspace, source)?,
    };
    let mut plan = start::plan(workspace, request)?;
    source.fit(&mut plan.route)?;
    plan.route.adopted = plan.new_branch.is_none() && start::holds_source(workspace, &plan.route)?;
    Ok(plan)
}

/// A topic branch is adopted as it is. The trunk, and a branch that has an intent, get a new one.
fn branch_for(workspace: &Workspace, source: &Source<'_>) -> Result<Branching> {
    if workspace.branch.is_some() && !workspace.is_on(&workspace.trunk) && workspace.current_record()?.is_none() {
        return Ok(Branching::Here);
    }
    let record_in = |commit| workspace.repo.snapshot_at(commit)?.folder(&source.site.root);
    let is_on_trunk = record_in(workspace.trunk_tip()?)? == record_in(workspace.head.id)?;
    Ok(Branching::NewBranch { from: (!is_on_trunk).then(|| "HEAD".into()), checkout: Checkout::ThisTree })
}

/// Whether nothing but the import has happened to the intent, so that it can be taken up again.
pub fn is_untouched(workspace: &Workspace, intent: &Intent) -> Result<bool> {
    let (_, history) = workspace.load_history(&workspace.head, &intent.record)?;
    let mut events = history.iter().map(|(_, event)| event);
    Ok(events.all(|event| event.evidence == Some(Evidence::Import) || matches!(event.action, Action::Start { .. })))
}

/// Fails where a claim could not be recorded, so that no import stops halfway for that.
pub fn require_recordable(workspace: &Workspace, route: &Route, claims: &[Claim]) -> Result<()> {
    let state = State::new(Arc::new(route.clone()));
    let approved = claims.iter().filter(|claim| claim.outcome != ClaimedOutcome::Skipped);
    let mut stages = approved.filter_map(|claim| Some((route.stage(&claim.at.stage)?, &claim.at)));
    stages.try_for_each(|(stage, at)| submission(workspace, &state, stage, at, Part::Result).map(drop))
}

/// Records those of the claims that the intent lacks.
pub fn record(workspace: &mut Workspace, intent: &mut Intent, claims: &[Claim]) -> Result<()> {
    let route = Arc::clone(&intent.state.route);
    for Claim { at, outcome } in claims {
        let stage = route.stage(&at.stage).ok_or_else(|| Error::cannot_run(format!("the route has no {at}")))?;
        loop {
            let (state, part) = (&intent.state, intent.state.part(stage, at));
            if state.stage_state(stage, at, None).is_passed()
                || (*outcome, part) == (ClaimedOutcome::PlanApproved, Part::Result)
            {
                break;
            }
            let action = match outcome {
                ClaimedOutcome::Skipped => Action::Skip { at: at.clone() },
                _ => towards_approval(workspace, state, stage, at)?,
            };
            let words = action.is_decision().then(|| format!("read from {}", text::printable(&route.root)));
            workspace.record(intent, Draft::new(action).on(Evidence::Import).saying(words))?;
        }
    }
    Ok(())
}

fn towards_approval(workspace: &Workspace, state: &State, stage: &Stage, at: &Place) -> Result<Action> {
    let (part, at) = (state.part(stage, at), at.clone());
    if let Some(gate) = &state.progress(&at).gate {
        return Ok(gate.approval(at));
    }
    let submission = submission(workspace, state, stage, &at, part)?;
    Ok(match stage.gate {
        Gate::None => Action::Finish { at, submission },
        _ => Action::Submit {
            at,
            part,
            submission,
            source: submission::source_digest(workspace, state)?,
            replaces: None,
        },
    })
}

/// The artifacts as they are. The route already has the units and stages that they would set.
fn submission(workspace: &Workspace, state: &State, stage: &Stage, at: &Place, part: Part) -> Result<Submission> {
    let (mut unread, mut units) = (stage.clone(), Vec::new());
    for artifact in &mut unread.produces {
        artifact.uses.clear();
        if artifact.kind == ArtifactKind::Units {
            (artifact.kind, units) = (ArtifactKind::Document, state.units.clone());
        }
    }
    Ok(Submission { units, ..submission::of(workspace.committed(), state, &unread, at, part)? })
}
