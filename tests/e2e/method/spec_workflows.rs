//! OpenSpec and Spec Kit, which are data alone.

use super::example;
use crate::room::{Printed, Project, SOURCE, assert_says, items};

fn step_ids(p: &Project) -> Vec<serde_json::Value> {
    items(&p.next()["steps"]).iter().map(|step| step["id"].clone()).collect()
}

#[test]
fn openspec_has_one_gate_and_it_shows_the_whole_change() {
    let p = Project::new();
    p.aidlc(&["start", "expiry", "--workflow", "openspec"]);
    p.submit();
    p.write("openspec/changes/expiry/specs/cart/spec.md", example("stages/openspec/specs"));
    p.submit();
    p.aidlc(&["skip", "there is one obvious way"]);
    p.submit_with("tasks.md", &example("stages/openspec/tasks"));
    assert_eq!(step_ids(&p), ["1.1", "1.2"]);
    p.submit();
    p.write("openspec/specs/cart/spec.md", "# Cart\n");
    assert_says(&p.try_aidlc(&["submit"]).success().said(), "openspec/specs/cart/spec.md has uncommitted changes");
    p.commit("Merge the deltas");
    p.submit();
    let diff = p.aidlc(&["diff"]);
    for path in ["expiry/proposal.md", "expiry/specs/cart/spec.md", "openspec/specs/cart/spec.md", SOURCE] {
        assert_says(&diff, path);
    }
    p.assert_completes();
    assert_eq!(p.trailers("AIDLC-Event", "main..HEAD").iter().filter(|event| *event == "GATE_APPROVED").count(), 1);
}

#[test]
fn spec_kit_approves_contracts_with_the_plan_and_reads_its_task_ids() {
    let p = Project::new();
    p.aidlc(&["start", "cart", "--workflow", "spec-kit", "--stage", "constitution"]);
    p.write(".specify/memory/constitution.md", "Code MUST be tested.\n");
    p.commit("Write the constitution");
    p.advance_to("plan");
    assert_says(&p.brief(), ".specify/memory/constitution.md");
    let contract = p.output("plan.md").replace("plan.md", "contracts/cart.md");
    p.write(&contract, "GET /cart\n");
    p.advance_to("tasks");
    p.submit_with("tasks.md", &example("stages/spec-kit/tasks"));
    assert_eq!(step_ids(&p), ["T004", "T005"]);
    p.assert_completes();
    p.append(&contract, "DELETE /cart\n");
    p.assert_hook_refuses("approved-changed");
}
