//! cc-sdd's `spec.json`, generated for the tools that read it.

use serde_json::{Map, Value, json};

use crate::model::engine::{StageState, State, Status};
use crate::model::names::{Slug, paths};
use crate::model::workflow::Gate;

pub fn path(state: &State) -> Option<String> {
    state.route.workflow.spec_json.then(|| format!("{}/spec.json", state.route.root))
}

pub fn render(state: &State) -> String {
    let mut approvals = Map::new();
    let mut phase = "initialized".to_owned();
    let mut is_ready = true;
    for stage in state.stages().filter(|stage| stage.gate == Gate::PersonOrYes) {
        let mark = state.overall_state(stage, None);
        let generated = !matches!(mark, StageState::Pending | StageState::Active | StageState::Skipped);
        if generated {
            phase = format!("{}-generated", stage.slug);
        }
        is_ready &= mark.is_passed();
        approvals.insert(stage.slug.to_string(), json!({"generated": generated, "approved": mark == StageState::Done}));
    }
    let has_kana = state.description.contains(|c| matches!(c, '\u{3041}'..='\u{30ff}'));
    let spec: Value = json!({
        "feature_name": if state.route.first_root.is_some() { paths::name(&state.route.root) } else { state.route.label.as_str() },
        "created_at": state.started,
        "updated_at": state.updated,
        "language": if has_kana { "ja" } else { "en" },
        "phase": if state.status() == Status::Completed { "implementation-complete" } else { &phase },
        "approvals": approvals,
        "ready_for_implementation": is_ready,
    });
    format!("{spec:#}\n")
}

/// A stage that `spec` calls approved, though it never was.
pub fn unearned_approval<'a>(state: &'a State, spec: &str) -> Option<&'a Slug> {
    let spec: Value = serde_json::from_str(spec).ok()?;
    let claimed =
        state.route.stages().iter().filter(|stage| spec["approvals"][stage.slug.as_str()]["approved"] == true);
    claimed.into_iter().find(|stage| !state.progress(&stage.place(None)).was_done).map(|stage| &stage.slug)
}
