//! cc-sdd.

use serde_json::{Value, json};

use super::example;
use crate::room::{Project, SOURCE, assert_omits, assert_says, items};

const SPEC: &str = ".kiro/specs/cart";

fn started() -> Project {
    let p = Project::new();
    p.aidlc(&["start", "cart", "--workflow", "cc-sdd"]);
    p
}

fn implementing(tasks: &str) -> Project {
    let p = started();
    p.write(p.output("requirements.md"), "### Requirement 1: Cart\n\n- [ ] The cart shall add\n");
    p.advance_to("tasks");
    p.submit_with("tasks.md", tasks);
    p.approve();
    p
}

fn spec_json(p: &Project) -> Value {
    serde_json::from_str(&p.read(format!("{SPEC}/spec.json"))).unwrap()
}

fn task_states(p: &Project) -> Vec<Value> {
    items(&p.status()["steps"]).iter().map(|step| step["state"].clone()).collect()
}

#[test]
fn spec_json_follows_the_gates() {
    let p = started();
    assert_eq!(spec_json(&p)["phase"], "initialized");
    assert_eq!(p.status()["missing"], json!([format!("{SPEC}/requirements.md")]));
    p.submit();
    assert_eq!(spec_json(&p)["approvals"]["requirements"], json!({"generated": true, "approved": false}));
    p.advance_to("implementation");
    let spec = spec_json(&p);
    assert_eq!([&spec["approvals"]["tasks"]["approved"], &spec["ready_for_implementation"]], [true, true]);
}

#[test]
fn ears_is_advice_in_english_and_japanese() {
    let p = started();
    let taught = example("stages/cc-sdd/requirements") + "3. 保存した時、システムは記録すること\n";
    assert_omits(&p.submit_with("requirements.md", &taught), "EARS");
    let gate = p.submit_with("requirements.md", &(taught + "4. It should be fast\n5. 速く動く\n"));
    assert_eq!(gate.matches("doesn't follow EARS").count(), 2, "{gate}");
    p.approve();
}

#[test]
fn tasks_keep_their_numbers_marks_and_links() {
    let p = implementing(&example("stages/cc-sdd/tasks"));
    assert_says(
        &p.brief(),
        "- 1.2: Expire idle carts [parallel] [after 1.1]\n- 1.3: Further tests of expiry [optional]",
    );
    assert_eq!(p.next()["steps"][1]["requirements"], json!(["1.1", "1.2"]));
    p.aidlc(&["tick", "1.1"]);
    assert_eq!(task_states(&p), ["in-progress", "done", "pending", "pending"]);
    assert_says(&p.aidlc(&["status"]), "1/4 (25%)");
    assert_says(&p.assert_refused(&["submit"]), "step 1.2 is open");
    p.aidlc(&["tick", "1.2"]);
    p.aidlc(&["submit"]);
}

#[test]
fn tasks_may_be_headings_and_requirements_may_be_ticked() {
    let p = implementing("## Task 1: Store\n\n- [ ] Saves\n- [ ] Loads\n\n## タスク2: 表示\n\n- [ ] 見える\n");
    p.replace(format!("{SPEC}/tasks.md"), "[ ] Saves", "[x] Saves");
    p.replace(format!("{SPEC}/requirements.md"), "[ ]", "[x]");
    p.append(SOURCE, "saves = True\n");
    p.commit("Save");
    assert_eq!(task_states(&p), ["in-progress", "pending"]);
    p.assert_completes();
}

#[test]
fn the_validations_write_their_reports_on_or_off_the_route() {
    let p = started();
    p.advance_to("design");
    assert_says(&p.aidlc(&["next", "--stage", "validate-gap"]), &format!("{SPEC}/gap-analysis.md"));
    for stage in ["validate-gap", "validate-design", "validate-impl"] {
        p.on_words(&format!("add {stage}"), &["add-stage", stage]);
    }
    p.assert_refused(&["submit"]);
    p.assert_completes();
    for report in ["gap-analysis", "design-validation", "impl-validation"] {
        assert!(p.path(format!("{SPEC}/{report}.md")).exists(), "{report}");
    }
}

#[test]
fn a_persons_yes_passes_three_gates_and_no_more() {
    let p = Project::new();
    let start = ["start", "cart", "--workflow", "cc-sdd", "-y"];
    p.assert_refused(&start);
    p.on_words("/aidlc cart --workflow cc-sdd -y", &start);
    (0..4).for_each(|_| p.submit());
    assert_eq!(p.state_of("implementation"), "awaiting");
    assert_eq!(p.trailers("AIDLC-Evidence", "main..HEAD"), ["auto", "auto", "auto", "chat"]);
    p.assert_completes();
}

#[test]
fn steering_is_offered_and_is_not_source() {
    let p = started();
    p.write(".kiro/steering/tech.md", "Python only\n");
    p.commit("Steer");
    assert_says(&p.brief(), ".kiro/steering/tech.md");
}
