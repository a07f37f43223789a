//! What `submit` checks: some of it keeps the gate shut, the rest is shown to the person.

use super::example;
use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says};

fn at_requirements() -> Project {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "bugfix", "--stage", "2.3"]);
    p
}

#[test]
fn a_reviewers_verdict_is_shown_and_decides_nothing() {
    let p = at_requirements();
    assert_says(&p.submit_with("requirements.md", "Add.\n"), "No review by product-lead");
    assert_says(&p.submit_with("requirements.md", "Add.\n\n## Review\nREADY\n"), "product-lead: READY");
    p.assert_refused(&["approve"]);
    assert_says(&p.submit_with("requirements.md", "Add.\n\n## Review\nNOT-READY\n"), "product-lead: NOT-READY\n");
    p.reject("Subtract too");
    let gate = p.submit_with("requirements.md", "Add, subtract.\n\n## Review\nNOT-READY\n");
    assert_says(&gate, "NOT-READY, unchanged since an earlier submission");
    assert_omits(&gate, "Nothing has changed");
    p.reject("And divide");
    assert_says(&p.aidlc(&["submit"]), "Nothing has changed");
    p.approve();
}

#[test]
fn broken_mermaid_is_refused_and_the_rest_is_advice() {
    let p = at_requirements();
    p.write_artifacts();
    p.write(p.output("requirements.md"), "```mermaid\nflowchart LR\n  A[cart --> \n```\n");
    assert_says(&p.assert_refused(&["submit"]), "[content]");
    let drawn = "## Functional Requirements\n\n```\n┌──────┐\n│ cart │\n└──────┘\n```\n";
    assert_omits(&p.submit_with("requirements.md", drawn), "lacks the sections");
    p.reject("Go deeper");
    p.on_words("set the depth to standard", &["set", "--depth", "standard"]);
    let gate = p.aidlc(&["submit"]);
    assert_says(&gate, "lacks the sections Non-Functional Requirements, Out of Scope");
    assert_says(&gate, "box-drawing");
}

#[test]
fn requirements_are_traced_to_stories_designs_and_steps() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "mvp", "--stage", "2.3"]);
    p.submit_with("requirements.md", &example("stages/aidlc/requirements-analysis"));
    p.approve();
    p.write(p.artifact("traceability"), r#"{"upstream_ids": ["FR1"], "coverage": [{"id": "FR1", "status": "GAP"}]}"#);
    assert_says(&p.submit_with("stories.md", &example("stages/aidlc/user-stories")), "traceability.json has gaps: FR1");
    p.advance_to("domain-design");
    p.write(p.artifact("traceability"), example("stages/aidlc/domain-design"));
    assert_omits(&p.submit_with("components.md", "Cart meets FR1.\n\n## Review\nNOT-READY: NFR1 is missing\n"), "gaps");
    p.advance_to("delivery-planning");
    p.submit();
    assert_says(&p.brief(), "reach no story yet: FR1\n");
    assert_says(&p.brief(), "reach no design yet: NFR1\n");
    p.advance_to("code-generation");
    let gate = p.submit_with("code-generation-plan.md", &example("stages/aidlc/code-generation.plan"));
    assert_omits(&gate, "reach no step");
    p.advance_until(|next| next["stage"] == "code-generation" && next["unit"] == "api");
    p.submit();
    assert_says(&p.brief(), "reach no step yet: NFR1\n");
}

#[test]
fn a_stages_commands_must_pass_before_its_gate_opens() {
    let p = Project::new();
    p.append(".aidlc/config.yaml", "\ncommands:\n  build-and-test: [git grep --quiet mended -- src]\n");
    p.commit("Run the tests at the gate");
    p.start();
    p.advance_to("build-and-test");
    assert_says(&p.brief(), "`submit` first runs `git grep --quiet mended -- src`");
    p.write_artifacts();
    assert_says(&p.assert_refused(&["submit"]), "`git grep --quiet mended -- src` failed");
    p.append(SOURCE, "mended = True\n");
    assert_says(&p.try_aidlc(&["submit"]).success().said(), "src/calc.py has uncommitted changes");
    assert_says(&p.brief(), "Passed: `git grep");
}
