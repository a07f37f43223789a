//! Scope, depth and test strategy, and what the project itself takes off the route.

use serde_json::json;

use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says};

fn axes(p: &Project) -> serde_json::Value {
    let intent = &p.status()["intent"];
    json!([intent["scope"], intent["depth"], intent["test_strategy"]])
}

#[test]
fn each_scope_has_its_stages_and_defaults() {
    let p = Project::new();
    for (scope, stages, depth, tests) in [
        ("enterprise", 33, "comprehensive", "comprehensive"),
        ("feature", 33, "standard", "standard"),
        ("mvp", 23, "standard", "standard"),
        ("poc", 8, "minimal", "minimal"),
        ("bugfix", 7, "minimal", "minimal"),
        ("refactor", 8, "minimal", "minimal"),
        ("infra", 13, "standard", "standard"),
        ("security-patch", 10, "minimal", "minimal"),
        ("workshop", 26, "standard", "minimal"),
        ("classic", 18, "standard", "standard"),
        ("express", 10, "minimal", "minimal"),
    ] {
        p.start_scope(scope);
        assert_eq!((&p.status()["total"], axes(&p)), (&json!(stages), json!([scope, depth, tests])));
    }
}

/// The route of `enterprise`, which is also that of `feature`, is walked with the briefs.
#[test]
fn the_shorter_scopes_run_to_a_verified_end() {
    for scope in ["mvp", "poc", "bugfix", "refactor", "infra", "security-patch", "workshop", "classic", "express"] {
        let p = Project::new();
        p.start_scope(scope);
        p.assert_completes();
    }
}

#[test]
fn the_axes_are_set_apart_at_the_start_and_later() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--depth", "Standard"]);
    assert_eq!(axes(&p), json!(["bugfix", "standard", "standard"]));
    p.aidlc(&["set", "--test-strategy", "comprehensive"]);
    p.aidlc(&["set", "--depth", "minimal"]);
    p.assert_refused(&["set", "--scope", "refactor"]);
    p.on_words("/aidlc --scope refactor", &["set", "--scope", "refactor"]);
    assert_eq!(axes(&p), json!(["refactor", "minimal", "comprehensive"]));
    assert_eq!(p.state_of("functional-design"), "pending");
}

#[test]
fn a_proposed_scope_waits_for_a_person() {
    let p = Project::new();
    for (request, proposed, answer, chosen) in
        [("ログインのバグを直す", "bugfix", "はい", "bugfix"), ("build an MVP", "mvp", "poc", "poc")]
    {
        p.say(request);
        assert_says(&p.assert_refused(&["start", request]), &format!("proposed: {proposed}"));
        p.on_words(answer, &["start", request]);
        assert_eq!(p.status()["intent"]["scope"], chosen);
        p.git(&["switch", "main"]);
    }
}

#[test]
fn a_project_without_code_needs_no_scan() {
    let p = Project::new();
    p.git(&["rm", "--quiet", SOURCE]);
    p.commit("Start afresh");
    p.start();
    let status = p.status();
    assert_eq!(
        (&status["intent"]["project"], &status["stage"]),
        (&json!("greenfield"), &json!("requirements-analysis"))
    );
}

#[test]
fn a_scan_serves_later_intents_until_a_new_one_is_asked_for() {
    let p = Project::new();
    p.start();
    let scan = p.output("architecture.md");
    p.advance();
    p.squash_onto_main();
    p.aidlc(&["start", "fix more", "--scope", "bugfix"]);
    assert_eq!(p.state_of("reverse-engineering"), "skipped");
    assert_says(&p.brief(), &scan);
    p.aidlc(&["start", "fix the rest", "--scope", "bugfix", "--rescan"]);
    assert_ne!(p.output("architecture.md"), scan);
}

#[test]
fn an_intent_can_begin_in_the_middle() {
    let p = Project::new();
    let said = p.aidlc(&["start", "fix add", "--scope", "bugfix", "--stage", "3.5"]);
    assert_omits(&said, "Requirements Analysis");
    assert_eq!(p.state_of("requirements-analysis"), "skipped");
    assert_says(&p.brief(), "requirements.md (missing");
    p.assert_completes();
}

#[test]
fn a_small_feature_can_be_composed_without_units() {
    let p = Project::new();
    p.aidlc(&["start", "add", "--scope", "mvp", "--stage", "2.3"]);
    assert_omits(&p.aidlc(&["compose"]), "intent-capture");
    let without = |stages: &[&str]| stages.iter().map(|stage| format!("--skip={stage}=small")).collect::<Vec<_>>();
    p.say("approve the route");
    let refusal = p.aidlc_command(&["compose"]).args(without(&["2.6", "2.7"])).assert().code(1).said();
    assert_says(&refusal, "contract-design needs unit-of-work from units-generation");
    assert_says(&refusal, "delivery-planning needs components from domain-design");
    p.aidlc_command(&["compose"]).args(without(&["2.6", "2.7", "2.8", "2.9", "3.4"])).assert().success();
    assert_eq!(p.state_of("code-generation"), "pending");
}

#[test]
fn a_composed_route_keeps_its_reasons_and_can_become_a_scope() {
    let p = Project::new();
    p.start();
    let brief = p.aidlc(&["compose"]);
    assert_says(&brief, "## Role: Workflow Composer");
    assert_says(&brief, "2.4 user-stories: now SKIP");
    let compose =
        ["compose", "--execute", "2.4=users will notice", "--skip", "2.1=we know the code", "--save", "ui-fix"];
    p.assert_refused(&compose);
    p.say("approve the route");
    assert_says(&p.assert_refused(&["compose", "--skip", "2.3=obvious"]), "code-generation needs requirements");
    p.aidlc(&compose);
    assert_says(&p.aidlc(&["log"]), "EXECUTE user-stories: users will notice");
    p.assert_completes();
    p.squash_onto_main();
    p.start_scope("ui-fix");
    assert_eq!([p.state_of("requirements-analysis"), p.state_of("user-stories")], ["active", "pending"]);
}

#[test]
fn a_phase_stands_for_its_stages_and_a_dry_run_takes_no_person() {
    let p = Project::new();
    p.start_scope("feature");
    assert_says(&p.aidlc(&["compose"]), "2.7 units-generation: now EXECUTE; needs 2.6, 2.3");
    let phases = ["ideation", "inception", "construction", "operation"].map(|phase| format!("--skip={phase}=small"));
    let stages = ["2.3", "3.5", "3.6"].map(|stage| format!("--execute={stage}=needed"));
    let compose: Vec<_> = ["compose"].into_iter().chain(phases.iter().chain(&stages).map(String::as_str)).collect();
    let checked = p.aidlc(&[&compose[..], &["--dry-run"]].concat());
    assert_says(&checked, "requirements-analysis, code-generation, build-and-test\n");
    assert_eq!(p.status()["total"], 33);
    p.on_words("approve the route", &compose);
    assert_eq!(p.status()["total"], 6);
    assert_says(&p.assert_refused(&["compose", "--skip=ideation=again"]), "can't change the route");
    assert_says(&p.assert_refused(&["compose", "--skip=3.6=a", "--execute=3.6=b"]), "both run and skipped");
    assert_says(&p.sign(), "[chat] \"approve the route\"\n    | EXECUTE requirements-analysis: needed\n");
    assert_eq!(p.verify().report["decisions"][0]["words"], "approve the route");
}
