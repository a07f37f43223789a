//! AI-DLC v1.

use serde_json::json;

use super::example;
use crate::room::{Project, assert_says};

fn started() -> Project {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--workflow", "aidlc-v1"]);
    p
}

#[test]
fn the_gates_and_files_are_those_of_v1() {
    let p = started();
    assert_eq!((&p.status()["total"], p.state_of("workspace-detection")), (&json!(14), "done".into()));
    p.advance_to("code-generation");
    p.submit();
    assert_eq!(p.next()["options"], json!(["approve", "request-changes"]));
    p.assert_completes();
    let log = p.json(&["log"]);
    let gates = |stage: &str| {
        let is_its = |line: &&serde_json::Value| line["event"] == "GATE_APPROVED" && line["stage"] == stage;
        log.as_array().unwrap().iter().filter(is_its).count()
    };
    let stages =
        ["workspace-detection", "user-stories", "units-generation", "nfr-design", "code-generation", "operations"];
    assert_eq!(stages.map(gates), [0, 2, 2, 2, 4, 0]);
    for path in [
        "inception/requirements/requirements.md",
        "inception/plans/execution-plan.md",
        "inception/application-design/unit-of-work.md",
        "construction/plans/api-code-generation-plan.md",
        "construction/core/code/code-summary.md",
    ] {
        assert!(p.path("aidlc-docs").join(path).exists(), "{path}");
    }
}

#[test]
fn approving_the_execution_plan_sets_the_route() {
    let p = started();
    p.advance_to("workflow-planning");
    let plan = example("stages/aidlc-v1/workflow-planning") + "- Units Generation - SKIP: it is one unit\n";
    assert_says(&p.submit_with("execution-plan.md", &plan), "drop application-design, units-generation");
    assert_eq!(p.state_of("application-design"), "pending");
    p.approve();
    assert_eq!((p.state_of("application-design"), &p.next()["stage"]), ("skipped".into(), &json!("functional-design")));
}

#[test]
fn the_log_prints_v1_entries() {
    let p = started();
    p.submit();
    p.reject("Name the entry points");
    let entry = "**User Input**: \"Name the entry points\"\n**AI Response**: \"\"\n**Context**: GATE_REJECTED\n\n---";
    assert_says(&p.aidlc(&["log", "--layout", "v1"]), entry);
}

#[test]
fn a_later_intent_gets_a_subfolder() {
    let p = started();
    p.advance_to("requirements-analysis");
    p.aidlc(&["start", "fix more", "--workflow", "aidlc-v1"]);
    assert_says(
        &p.output("architecture.md"),
        &format!("aidlc-docs/{}/inception/", p.record().rsplit('/').next().unwrap()),
    );
}
