//! cc-sdd's `spec.json`, generated for the tools that read it.

use serde_json::{Map, Value, json};

use crate::model::engine::{StageState, State, Status};
use crate::model::names::{Slug, paths};
use crate::model::workflow::Gate;

pub fn path(state: &State) -> Option<String> {
    if state.route.workflow.spec_json { Some(format!("{}/spec.json", state.route.root)) } else { None }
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
    let was_renamed = state.route.first_root.is_some();
    let feature_name = if was_renamed { paths::name(&state.route.root) } else { state.route.label.as_str() };
    let has_kana = state.description.contains(|c| matches!(c, '\u{3041}'..='\u{30ff}'));
    let spec: Value = json!({
        "feature_name": feature_name,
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
    // A file that isn't JSON claims nothing to the tools that read it.
    let spec: Value = serde_json::from_str(spec).ok()?;
    for stage in state.route.stages() {
        let is_claimed = spec["approvals"][stage.slug.as_str()]["approved"] == true;
        if is_claimed && !state.progress(&stage.place(None)).was_done {
            return Some(&stage.slug);
        }
    }
    None
}
