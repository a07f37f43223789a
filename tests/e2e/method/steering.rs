//! Revising, adding, skipping and jumping, and the stale stages that follow.

use serde_json::json;

use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says};

#[test]
fn feedback_comes_back_in_the_brief_unless_it_is_only_the_option() {
    let p = Project::at_first_gate();
    p.reject("Name the entry points");
    assert_says(&p.brief(), "## Changes requested\n\n> Name the entry points");
    p.submit();
    p.reject("2");
    assert_says(&p.brief(), "They haven't said what to change");
    assert_eq!(p.json(&["learn"]), json!(["Name the entry points"]));
}

#[test]
fn a_gate_in_inception_offers_a_stage_that_was_left_out() {
    let p = Project::at_stage("requirements-analysis");
    p.submit();
    assert_eq!(p.next()["options"], json!(["approve", "request-changes", "add-stage"]));
    p.assert_refused(&["add-stage", "user-stories"]);
    p.on_words("3", &["add-stage", "user-stories"]);
    p.approve();
    assert_eq!(p.next()["stage"], "user-stories");
    p.advance_to("code-generation");
    p.submit();
    assert_eq!(p.next()["options"], json!(["approve", "request-changes"]));
}

#[test]
fn the_agent_skips_only_a_conditional_stage() {
    let p = Project::new();
    p.start();
    p.aidlc(&["skip", "the code is forty lines"]);
    assert_says(&p.aidlc(&["log"]), "[auto]: the code is forty lines");
    p.assert_refused(&["skip", "it is obvious"]);
    assert_says(
        &p.on_words("skip requirements analysis", &["skip", "it is obvious"]),
        "code-generation will lack requirements",
    );
    assert_eq!(p.next()["stage"], "code-generation");
}

#[test]
fn a_jump_takes_a_slug_an_alias_a_number_or_a_phase_and_names_its_cost() {
    let p = Project::new();
    p.start_scope("feature");
    for (name, stage) in [
        ("scope-definition", "scope-definition"),
        ("inception", "reverse-engineering"),
        ("application-design", "domain-design"),
        ("3.5", "code-generation"),
    ] {
        let warning = p.assert_refused(&["jump", name]);
        assert_says(&warning, "This jump skips:");
        assert_says(&warning, "will lack");
        p.on_words(&format!("/aidlc --stage {name}"), &["jump", name]);
        assert_eq!(p.next()["stage"], stage);
    }
}

/// Complete, then reopened at its requirements, which are approved again with `addition`.
fn reopened_with(addition: &str) -> Project {
    let p = Project::new();
    p.start();
    p.advance();
    p.aidlc(&["jump", "requirements-analysis"]);
    assert_says(&p.brief(), "has been reopened");
    assert_eq!(p.state_of("code-generation"), "done");
    p.append(p.output("requirements.md"), addition);
    p.submit();
    p.approve();
    p
}

#[test]
fn going_back_without_a_change_leaves_later_stages_alone() {
    assert_eq!(reopened_with("").status()["status"], "completed");
}

#[test]
fn one_decision_keeps_every_stale_stage() {
    let p = reopened_with("Also subtract.\n");
    assert_eq!([p.state_of("code-generation"), p.state_of("build-and-test")], ["stale", "stale"]);
    assert_says(&p.aidlc(&["diff"]), "+Also subtract.");
    p.assert_refused(&["submit"]);
    p.assert_refused(&["approve"]);
    p.on_words("keep", &["approve"]);
    assert_eq!(p.status()["status"], "completed");
}

#[test]
fn a_stale_stage_is_redone_from_its_plan() {
    let p = reopened_with("Also subtract.\n");
    p.reject("redo");
    assert_eq!(p.next()["part"], "plan");
    assert_says(&p.brief(), "has been reopened");
    assert_omits(&p.brief(), "Changes requested");
    p.assert_completes();
}

#[test]
fn the_first_stale_stages_can_be_kept_and_a_later_one_redone() {
    let p = reopened_with("Also subtract.\n");
    assert_says(&p.brief(), "git aidlc approve --until X");
    p.say("keep until build and test");
    p.assert_refused(&["approve"]);
    assert_says(&p.assert_refused(&["approve", "--until", "3.5"]), "git aidlc redo");
    assert_says(&p.assert_refused(&["approve", "--until", "2.3"]), "is not stale");
    p.aidlc(&["approve", "--until", "3.6"]);
    assert_eq!([p.state_of("code-generation"), p.state_of("build-and-test")], ["done", "active"]);
    p.assert_completes();
}

#[test]
fn diff_shows_a_stale_stages_inputs_even_after_a_redo_before_it() {
    let p = reopened_with("Also subtract.\n");
    p.aidlc(&["redo"]);
    p.advance_to("build-and-test");
    assert_eq!(p.state_of("build-and-test"), "stale");
    let diff = p.aidlc(&["diff"]);
    assert_says(&diff, "+Also subtract.");
    assert_omits(&diff, SOURCE);
}

#[test]
fn a_brief_in_the_middle_of_a_merge_says_to_finish_that_first() {
    let p = Project::at_first_gate();
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    p.git(&["merge", "--no-commit", "main"]);
    assert!(p.brief().starts_with("A merge is in progress"));
    assert_says(&p.try_aidlc(&["status"]).err(), "git merge --continue");
}
