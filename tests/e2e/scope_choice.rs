//! Which route `start` proposes, and when it needs nobody to confirm that.

use git_aidlc::model::text::counted;

use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says};

fn with_policy(yaml: &str) -> Project {
    let p = Project::new();
    p.set_policy(yaml);
    p
}

/// Starts an intent with nobody asked, and goes back to the trunk.
#[track_caller]
fn assert_starts(p: &Project, args: &[&str], key: &str, expected: &str) {
    p.aidlc(&[&["start"], args].concat());
    assert_eq!(p.status()["intent"][key], expected, "{args:?}");
    p.git(&["switch", "main"]);
}

#[track_caller]
fn assert_proposes(p: &Project, args: &[&str], scope: &str) -> String {
    let said = p.assert_refused(&[&["start"], args].concat());
    assert_says(&said, &format!("proposed: {scope},"));
    said
}

#[test]
fn with_no_hint_a_project_with_code_starts_quick_and_one_without_is_asked() {
    let p = Project::new();
    assert_starts(&p, &["rename _isnumber"], "scope", "quick");
    assert_starts(&p, &["注文を修正できる画面を作る"], "scope", "quick");
    assert_proposes(&p, &["fix the XSS vulnerability"], "security-patch");
    p.git(&["rm", "--quiet", "--sparse", "*.py"]);
    p.commit("Start afresh");
    assert_proposes(&p, &["a wish list"], "feature");
}

#[test]
fn a_recommendation_comes_before_keywords_and_shows_its_reason() {
    let p = Project::new();
    let said = assert_proposes(&p, &["fix totals", "--recommend", "refactor", "--reason", "-3 copies"], "refactor");
    assert_says(&said, "The agent recommends refactor: -3 copies");
    assert_says(&p.assert_refused(&["start", "a", "--recommend", "quik", "--reason", "small"]), "no scope `quik`");
    p.aidlc_command(&["start", "fix totals", "--recommend", "quick"]).assert().code(2);
    assert_says(&p.aidlc(&["start", "fix totals", "--recommend", "quick", "--reason", "one line"]), "one line");
    assert_eq!(p.status()["intent"]["scope"], "quick");
}

#[test]
fn a_yes_confirms_the_scope_that_was_put_and_no_other() {
    let p = Project::new();
    let recommend = |scope| ["round totals", "--recommend", scope, "--reason", "it fits"];
    p.say("round totals");
    assert_proposes(&p, &recommend("poc"), "poc");
    p.say("ok, but why?");
    p.say("yes");
    assert_proposes(&p, &recommend("poc"), "poc");
    p.say("yes");
    assert_starts(&p, &recommend("quick"), "scope", "poc");
}

#[test]
fn the_cost_shown_is_what_the_route_then_takes() {
    for scope in ["quick", "bugfix", "express"] {
        let p = Project::new();
        let list = assert_proposes(&p, &["fix add"], "bugfix");
        p.start_scope(scope);
        let mut gates = 0;
        let mut documents = 0;
        while p.next()["action"] == "work" {
            gates += 1;
            documents += p.next()["produces"].as_array().unwrap().len();
            p.submit();
            p.approve();
        }
        let row = format!("{scope} {} {}", counted(gates, "gate"), counted(documents, "document"));
        assert_says(&list, &row);
    }
}

#[test]
fn no_route_is_picked_that_policy_would_refuse() {
    let p = with_policy("scopes: [bugfix, feature]");
    assert_omits(&assert_proposes(&p, &["round totals"], "feature"), "quick");
    let said = assert_proposes(&p, &["fix add", "--recommend", "quick", "--reason", "small"], "bugfix");
    assert_says(&said, "Policy rules out quick");
    p.set_policy("stages: {build-and-test: {people: 2}}");
    assert_proposes(&p, &["round totals"], "feature");
    p.set_policy("scopes: [quick, feature]");
    assert_proposes(&p, &["fix the XSS"], "feature");
    assert_starts(&p, &["fix add"], "scope", "quick");
}

#[test]
fn adopted_code_gets_a_route_with_the_stage_that_its_paths_need() {
    let p = with_policy("paths: [{match: ['src/**'], stage: nfr-requirements}]");
    p.git(&["switch", "-c", "spike"]);
    p.append(SOURCE, "x = 1\n");
    p.commit("Try it");
    assert_proposes(&p, &["round totals", "--here"], "feature");
}

#[test]
fn a_team_names_its_default_workflow() {
    let p = with_policy("workflow: openspec");
    assert_starts(&p, &["round totals"], "workflow", "openspec");
    assert_starts(&p, &["round prices", "--recommend", "quick", "--reason", "small"], "workflow", "openspec");
    assert_starts(&p, &["fix add", "--scope", "bugfix"], "workflow", "aidlc");
    assert_starts(&p, &["wish lists", "--workflow", "cc-sdd"], "workflow", "cc-sdd");
}

#[test]
fn a_teams_default_scope_gives_way_only_to_a_vulnerability() {
    let p = with_policy("scope: quick");
    assert_starts(&p, &["fix add"], "scope", "quick");
    assert_proposes(&p, &["fix the XSS"], "security-patch");
    p.set_policy("scope: enterprise");
    assert_proposes(&p, &["fix the XSS"], "enterprise");
}

#[test]
fn a_default_that_means_nothing_is_an_error() {
    for (policy, problem) in [
        ("workflow: openspek", "under `workflow`, there is no workflow `openspek`"),
        ("scope: quik", "under `scope`, there is no scope `quik`"),
        ("workflow: openspec\nscope: quick", "belongs to aidlc, not to openspec"),
    ] {
        let p = with_policy(policy);
        assert_says(&p.aidlc_command(&["start", "round totals"]).assert().code(2).said(), problem);
        assert_starts(&p, &["round totals", "--workflow", "cc-sdd"], "workflow", "cc-sdd");
    }
}
