//! The scope `quick`: one page, one approval and one signature, with the code after the page or before it.

use serde_json::json;

use crate::room::{Project, SOURCE, assert_omits, assert_says, items};

const PAGE: &str = "# Make add() add\n\n## Problem\nIt subtracts.\n\n## Criteria\n- **AC1** `add(1, 2)` is 3.\n\n\
                    ## Steps\n- [ ] 1. Correct the sign (AC1)\n";

fn with_page() -> Project {
    let p = Project::new();
    p.start_scope("quick");
    p.write(p.artifact("plan"), PAGE);
    p
}

fn spike(code: &str) -> Project {
    let p = Project::new();
    p.git(&["switch", "-c", "spike"]);
    p.write("src/early.py", code);
    p.commit("Try it");
    p.aidlc(&["start", "fix add", "--scope", "quick", "--here"]);
    p
}

#[test]
fn the_page_is_the_only_document_and_comes_before_the_code() {
    let p = with_page();
    let next = p.next();
    assert_eq!(items(&next["produces"]).len(), 1);
    assert_eq!(next["produces"][0]["sections"], json!(["Problem", "Criteria", "Steps"]));
    p.append(SOURCE, "early = True\n");
    p.assert_hook_refuses("code-before-gate");
    p.git(&["checkout", "HEAD", "--", SOURCE]);
    p.submit();
    p.approve();
    assert_eq!(p.next()["produces"], json!([]));
    p.assert_refused(&["submit"]);
    p.submit();
    p.approve();
    assert_eq!(p.status()["status"], "completed");
    p.sign();
    p.verify().assert_is_spotless();
}

#[test]
fn the_first_gate_shows_the_page_and_offers_a_fuller_route() {
    let p = with_page();
    for screen in [p.aidlc(&["submit"]), p.aidlc(&["next"])] {
        assert_says(&screen, "> It subtracts.");
        assert_says(&screen, "git aidlc set --scope NAME`: bugfix");
    }
    p.approve();
    p.submit();
    assert_omits(&p.aidlc(&["next"]), "It subtracts.");
}

#[test]
fn all_the_briefs_of_a_run_fit_in_twelve_kilobytes() {
    let p = with_page();
    let mut briefs = Vec::new();
    while p.next()["action"] != "done" {
        briefs.push(p.aidlc(&["next"]));
        assert_says(briefs.last().unwrap(), "outgrown this route");
        p.submit();
        briefs.push(p.aidlc(&["next"]));
        p.approve();
    }
    briefs.push(p.aidlc(&["next"]));
    assert_eq!(briefs.len(), 5);
    assert!(briefs.concat().len() <= 12_000, "{} bytes", briefs.concat().len());
}

#[test]
fn code_that_came_first_is_shown_stays_open_and_has_one_gate() {
    let p = spike("x = 1\n");
    assert_says(&p.aidlc(&["next"]), "    === src/early.py (new)\n    @@ line 1\n    +x = 1\n");
    p.write("tests/test_early.py", "assert True\n");
    p.commit("Test it");
    p.assert_refused(&["submit"]);
    p.write(p.artifact("plan"), PAGE.replace("[ ]", "[x]"));
    assert_says(&p.aidlc(&["submit"]), "> It subtracts.");
    p.approve();
    assert_eq!(p.status()["status"], "completed");
    assert_eq!(p.status()["intent"]["adopted"], true);
    p.sign();
    p.assert_verifies();
}

#[test]
fn a_large_diff_is_named_and_not_shown() {
    let brief = spike(&"a_rather_long_line = 1\n".repeat(2_000)).aidlc(&["next"]);
    assert!(brief.len() < 12_000);
    assert_says(&brief, "- src/early.py");
    assert_says(&brief, "Read the rest with `git diff main...`");
}

#[test]
fn a_branch_with_no_code_keeps_both_gates() {
    let p = Project::new();
    p.git(&["switch", "-c", "topic"]);
    p.aidlc(&["start", "fix add", "--scope", "quick", "--here"]);
    assert_eq!(p.next()["part"], "plan");
    assert_eq!(p.next()["writes_code"], false);
}

#[test]
fn a_teams_scope_can_override_a_stage() {
    let page = include_str!("../../../docs/quick.md");
    let scope = page.split("```yaml\n").last().unwrap().split("```").next().unwrap();
    let p = Project::new();
    p.write(".aidlc/scopes/hotfix.yaml", scope.replace("[code-generation, ", "["));
    assert_says(&p.assert_cannot_run(&["start", "fix add", "--scope", "hotfix"]), "is not among the stages");
    p.write(".aidlc/scopes/hotfix.yaml", scope);
    p.commit("Add a scope");
    p.start_scope("hotfix");
    assert_eq!(p.next()["produces"][0]["sections"], json!(["Problem", "Rollback", "Steps"]));
    p.advance_to("build-and-test");
    assert_omits(&p.aidlc(&["next"]), "missing: say");
    p.assert_completes();
}

fn move_to(p: &Project, scope: &str) -> String {
    p.with_key(&["set", "--scope", scope, "--sign"])
}

#[test]
fn a_fuller_scope_keeps_the_work_and_only_offers_the_passed_stages() {
    let p = with_page();
    p.submit();
    p.approve();
    assert_says(&move_to(&p, "bugfix"), "left out: reverse-engineering, requirements-analysis");
    let next = p.next();
    assert_eq!(next["stage"], "code-generation");
    assert_eq!(next["writes_code"], true);
    p.advance_to("build-and-test");
    assert_omits(&p.aidlc(&["next"]), "missing: say");
    p.assert_completes();
}

#[test]
fn a_passed_stage_can_be_added_after_all() {
    let p = spike("x = 1\n");
    assert_says(&move_to(&p, "bugfix"), "git aidlc add-stage");
    assert_eq!(p.next()["stage"], "code-generation");
    p.with_key(&["add-stage", "requirements-analysis", "--sign"]);
    assert_eq!(p.next()["stage"], "requirements-analysis");
    p.assert_completes();
}

#[test]
fn a_fuller_scope_that_is_chosen_at_the_pages_gate_runs_whole() {
    let p = with_page();
    p.submit();
    assert_omits(&move_to(&p, "bugfix"), "left out");
    assert_eq!(p.next()["stage"], "reverse-engineering");
    p.advance_to("code-generation");
    assert_eq!(p.read(p.artifact("plan")), PAGE);
    assert_says(&p.aidlc(&["next"]), "requirements.md");
    p.assert_completes();
}

#[test]
fn signing_passes_the_last_gate() {
    let after_its_page = with_page();
    after_its_page.submit();
    after_its_page.approve();
    for p in [after_its_page, spike("x = 1\n")] {
        p.submit();
        p.sign();
        assert_eq!(p.status()["status"], "completed");
        p.assert_verifies();
    }
}
