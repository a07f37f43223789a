//! `status`, `intents` and `log` read an intent in the same way, whatever its files have lost.

use serde_json::Value;

use crate::room::{Project, items, text};

/// Compares the only row of `intents` with `status`, and returns that status.
fn agreed_status(project: &Project, record: &str) -> Value {
    let status = project.json(&["status", "--intent", record]);
    let intents = project.json(&["intents"]);
    let [listed] = items(&intents) else { panic!("not one intent: {intents}") };
    for key in ["status", "stage", "done", "total", "unsigned"] {
        assert_eq!(listed[key], status[key], "{key}");
    }
    status
}

/// Approves the open gate, and then commits the audit as it was before.
fn approve_and_lose_it(project: &Project) {
    let audit = format!("{}/audit", project.record());
    let before = project.head();
    project.approve();
    project.git(&["checkout", &before, "--", &audit]);
    project.commit_past_hooks("Lose the approval");
}

#[test]
fn intents_and_status_agree_where_the_audit_has_lost_an_event() {
    let project = Project::at_first_gate();
    let record = project.record();
    let at_gate = agreed_status(&project, &record);
    approve_and_lose_it(&project);

    let after = agreed_status(&project, &record);
    assert_ne!(after["stage"], at_gate["stage"]);
    let log = project.json(&["log"]);
    assert!(items(&log).iter().any(|line| text(&line["event"]) == "GATE_APPROVED"), "{log}");

    project.git(&["switch", "main"]);
    assert_eq!(agreed_status(&project, &record)["stage"], after["stage"]);
}

#[test]
fn a_listing_is_not_reused_for_the_same_files_with_another_history() {
    let project = Project::at_first_gate();
    let record = project.record();
    let before = project.head();
    let at_gate = agreed_status(&project, &record);
    project.approve();
    project.git(&["checkout", &before, "--", &record]);
    project.commit_past_hooks("Put the whole record back");
    assert_ne!(agreed_status(&project, &record)["stage"], at_gate["stage"]);

    project.git(&["reset", "--hard", &before]);
    assert_eq!(agreed_status(&project, &record)["stage"], at_gate["stage"]);
}

#[test]
fn an_intent_that_has_lost_its_route_is_still_listed() {
    let project = Project::at_first_gate();
    let record = project.record();
    project.git(&["rm", &format!("{record}/route.yaml")]);
    project.commit_past_hooks("Lose the route");
    assert_eq!(agreed_status(&project, &record)["status"], "running");
}

#[test]
fn a_gate_whose_approval_was_lost_waits_for_nobody() {
    let project = Project::at_first_gate();
    project.git(&["config", "user.email", "approver@example.com"]);
    assert_eq!(items(&project.json(&["intents"])[0]["waits_for_me"]).len(), 1);
    approve_and_lose_it(&project);
    assert!(items(&project.json(&["intents"])[0]["waits_for_me"]).is_empty());
}
