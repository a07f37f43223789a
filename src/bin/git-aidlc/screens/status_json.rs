//! The form that scripts rely on.

use git_aidlc::error::Result;
use git_aidlc::foreign::Record;
use git_aidlc::model::engine::{StageState, State};
use git_aidlc::model::names::Place;
use git_aidlc::model::workflow::Stage;
use git_aidlc::proof::delivery::Delivery;
use git_aidlc::store::{Intent, Workspace};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::agents::brief::plan_steps;
use crate::screens::remedies;

pub fn without_intent(unproven: &[Record]) -> Value {
    json!({
        "intent": null, "status": null, "phase": null, "stage": null, "unit": null,
        "done": 0, "total": 0, "stages": [], "unproven_records": unproven,
    })
}

pub fn of(workspace: &Workspace, intent: &Intent) -> Result<Value> {
    let (state, route) = (&intent.state, &intent.state.route);
    let (stage, at) = intent.cursor().unzip();
    let plan = stage.zip(at.as_ref()).map(|(stage, at)| workspace.steps(state, stage, at)).transpose()?.flatten();
    let (done, total) = state.stages_passed();
    let delivery = Delivery::of(workspace, intent)?;
    Ok(json!({
        "intent": {
            "id": route.intent,
            "label": route.label,
            "record": intent.record,
            "workflow": route.workflow.name,
            "scope": state.scope,
            "depth": state.depth,
            "test_strategy": state.test_strategy,
            "description": state.description,
            "project": route.project,
            "target": route.target,
            "adopted": route.adopted,
            "imported_from": route.imported.then_some(&route.root),
        },
        "status": state.status(),
        "phase": stage.map(|stage| &stage.phase),
        "stage": stage.map(|stage| &stage.slug),
        "unit": at.as_ref().and_then(|at| at.unit.as_ref()),
        "done": done,
        "total": total,
        "stages": stages(state, at.as_ref()),
        "units": state.units,
        "autonomy": state.autonomy,
        "missing": workspace.missing_artifacts(intent),
        "steps": plan.map(|(_, plan)| plan_steps(&plan)).unwrap_or_default(),
        "unsigned": state.unsigned,
        "delivery": delivery.as_ref().map(Delivery::name),
        "next": remedies::command(&Delivery::next_move(delivery.as_ref(), intent)),
    }))
}

/// In working order. A stage that has left the route shows as skipped, where it stood.
fn stages(state: &State, cursor: Option<&Place>) -> Value {
    let route = &state.route;
    let on_route = state.places().map(|(stage, place)| (stage, state.stage_state(stage, &place, cursor), place));
    let was_due = |stage: &&Stage| route.dropped.contains(&stage.slug) || route.execute.contains(&stage.slug);
    let dropped = route.stages().iter().filter(|stage| !state.is_on_route(stage)).filter(was_due);
    let dropped = dropped.map(|stage| (stage, StageState::Skipped, stage.place(None)));
    let position = |stage: &Stage| route.workflow.position(&stage.slug);
    let rows = on_route.merge_by(dropped, |(kept, ..), (dropped, ..)| position(kept) < position(dropped));
    let row = |(stage, mark, place): (&Stage, _, Place)| {
        json!({
            "number": stage.number, "slug": stage.slug, "name": stage.name, "phase": stage.phase,
            "unit": place.unit, "rejections": state.progress(&place).rejections, "state": mark,
        })
    };
    rows.map(row).collect()
}
