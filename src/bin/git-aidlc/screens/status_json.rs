//! An intent's status, in the form that scripts rely on.

use git_aidlc::Intent;
use git_aidlc::model::engine::{StageState, State};
use git_aidlc::model::names::Place;
use git_aidlc::model::workflow::Stage;
use git_aidlc::ops::status::{Delivery, ForeignRecord, Overview};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::agents::brief::plan_steps;
use crate::screens::remedies;

pub fn without_intent(unproven: &[ForeignRecord]) -> Value {
    json!({
        "intent": null, "status": null, "phase": null, "stage": null, "unit": null,
        "done": 0, "skipped": 0, "total": 0, "stages": [], "unproven_records": unproven,
    })
}

pub fn of(intent: &Intent, overview: &Overview) -> Value {
    let state = &intent.state;
    let route = &state.route;
    let (stage, at) = intent.cursor().unzip();
    let count = state.stage_count();
    json!({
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
        "done": count.passed(),
        "skipped": count.skipped,
        "total": count.total,
        "stages": stages(state, at.as_ref()),
        "units": state.units,
        "autonomy": state.autonomy,
        "missing": overview.missing,
        "steps": overview.plan.as_ref().map(plan_steps).unwrap_or_default(),
        "unsigned": state.unsigned,
        "delivery": overview.delivery.as_ref().map(Delivery::name),
        "next": remedies::command(&overview.next_move),
    })
}

/// One stage, for one unit if it runs once for each.
struct StageRow<'a> {
    stage: &'a Stage,
    place: Place,
    mark: StageState,
}

/// Lists the stages in working order. One that has left the route shows as skipped, where it stood.
fn stages(state: &State, cursor: Option<&Place>) -> Value {
    let route = &state.route;
    let on_route =
        state.places().map(|(stage, place)| StageRow { stage, mark: state.stage_state(stage, &place, cursor), place });
    let mut dropped = Vec::new();
    for stage in route.stages() {
        let was_due = route.dropped.contains(&stage.slug) || route.execute.contains(&stage.slug);
        if was_due && !state.is_on_route(stage) {
            dropped.push(StageRow { stage, place: stage.place(None), mark: StageState::Skipped });
        }
    }
    let position = |row: &StageRow<'_>| route.workflow.position(&row.stage.slug);
    let rows = on_route.merge_by(dropped, |kept, dropped| position(kept) < position(dropped));
    rows.map(|row| stage_as_json(state, &row)).collect()
}

fn stage_as_json(state: &State, StageRow { stage, place, mark }: &StageRow<'_>) -> Value {
    json!({
        "number": stage.number, "slug": stage.slug, "name": stage.name, "phase": stage.phase,
        "unit": place.unit, "rejections": state.progress(place).rejections, "state": mark,
    })
}
