//! `import` takes over another tool's record.

use serde_json::json;

use crate::room::{Project, SOURCE, assert_says, items};

const ID: &str = "019b7c2e-5a10-7c3e-9f41-2d6a8b0c4e17";
const CART: &str = "aidlc/spaces/default/intents/260901-cart";

const V1: [(&str, &str); 5] = [
    (
        "aidlc-docs/aidlc-state.md",
        "- **Project Name**: Shop\n- **Current Stage**: CONSTRUCTION - Code Generation (Unit 2)\n\
         - [x] Requirements Analysis\n- [x] User Stories - SKIP\n- [x] Workflow Planning\n- [x] Functional Design\n",
    ),
    ("aidlc-docs/audit.md", "## Start\n**User Input**: \"build a shop\"\n"),
    ("aidlc-docs/inception/requirements/requirements.md", "# Requirements\n"),
    ("aidlc-docs/construction/plans/u1-cart-code-generation-plan.md", "- [x] 1. Store items\n"),
    ("aidlc-docs/construction/plans/u2-pay-code-generation-plan.md", "- [x] 1. Charge\n- [~] 2. Refund\n"),
];

fn with_record(files: &[(&str, &str)]) -> Project {
    let p = Project::new();
    files.iter().for_each(|(path, content)| p.write(path, content));
    p.commit("Work with another tool");
    p
}

fn assert_only_adds(p: &Project) {
    assert_eq!(p.git(&["diff", "--name-only", "--diff-filter=a", "main", "HEAD"]).trim(), "");
    assert_eq!(p.dirty(), "");
}

fn assert_completes(p: &Project) {
    p.advance();
    p.assert_verify_finds("unproven");
    assert_says(&p.sign(), "import");
    p.assert_verifies();
}

#[test]
fn v1_goes_on_in_the_middle_of_its_plan() {
    let p = with_record(&V1);
    p.aidlc(&["import"]);
    assert_only_adds(&p);
    let next = p.next();
    assert_eq!(json!([next["stage"], next["unit"], next["writes_code"]]), json!(["code-generation", "u2-pay", true]));
    let states = ["requirements-analysis", "user-stories", "functional-design"].map(|slug| p.state_of(slug));
    assert_eq!(states, ["done", "skipped", "skipped"]);
    assert!(p.trailers("AIDLC-Evidence", "main..HEAD").iter().all(|evidence| evidence == "import"));

    p.append(V1[2].0, "More.\n");
    p.assert_hook_refuses("approved-changed");
    p.git(&["reset", "-q", "--hard"]);
    assert_completes(&p);
}

#[test]
fn v2_keeps_its_id_its_route_and_its_32_stage_folders() {
    let state = "- **Project**: A cart\n- **Scope**: mvp\n- **Depth**: Minimal\n- **Current Stage**: units-generation\n\
                 - [ ] intent-capture — SKIP\n- [S] user-stories — EXECUTE\n- [x] application-design — EXECUTE\n\
                 - [-] units-generation — EXECUTE\n";
    let later = ["functional-design", "nfr-requirements", "nfr-design", "infrastructure-design", "deployment-pipeline"];
    let components = format!("{CART}/inception/application-design/components.md");
    let p = with_record(&[
        (
            &format!("{CART}/aidlc-state.md"),
            &format!("{state}{}", later.map(|slug| format!("- [ ] {slug} — SKIP\n")).concat()),
        ),
        (&format!("{CART}/audit/host-0123456789ab.md"), "## Start\n**Event**: WORKFLOW_STARTED\n"),
        (&components, "# Components\n"),
        ("aidlc/spaces/default/intents/intents.json", &json!([{"uuid": ID, "dirName": "260901-cart"}]).to_string()),
    ]);
    p.aidlc(&["import"]);
    assert_only_adds(&p);
    let status = p.json(&["status", "--intent", "cart"]);
    let intent = &status["intent"];
    assert_eq!(json!([intent["id"], intent["depth"], status["stage"]]), json!([ID, "minimal", "units-generation"]));
    assert!(items(&status["stages"]).iter().all(|stage| stage["slug"] != "intent-capture"));

    p.append(&components, "More.\n");
    p.assert_hook_refuses("approved-changed");
    p.git(&["reset", "-q", "--hard"]);
    assert_completes(&p);
}

#[test]
fn v2_keeps_the_scopes_express_and_classic() {
    for scope in ["express", "classic"] {
        let state = format!("- **Project**: A cart\n- **Scope**: {scope}\n- [-] requirements-analysis — EXECUTE\n");
        let p = with_record(&[(&format!("{CART}/aidlc-state.md"), &state)]);
        p.aidlc(&["import"]);
        assert_eq!(p.status()["intent"]["scope"], scope);
    }
}

#[test]
fn a_branch_with_code_is_adopted_without_a_rewrite() {
    let p = Project::new();
    p.git(&["switch", "-qc", "topic"]);
    p.write(".kiro/specs/在庫 管理/requirements.md", "# 要件\n");
    p.write(".kiro/specs/在庫 管理/design.md", "# 設計\n");
    p.write(".kiro/specs/在庫 管理/tasks.md", "## タスク1: 保存\n- [x] a\n## タスク2: 表示\n- [ ] b\n- [ ] c\n");
    p.append(SOURCE, "early = True\n");
    p.commit("Begin without the tool");
    let before = p.head();
    p.aidlc(&["import"]);
    p.git(&["merge-base", "--is-ancestor", &before, "topic"]);
    let status = p.status();
    assert_eq!(
        json!([p.branch(), status["stage"], status["intent"]["adopted"]]),
        json!(["topic", "implementation", true])
    );

    p.replace(".kiro/specs/在庫 管理/tasks.md", "[ ] b", "[x] b");
    p.append(SOURCE, "shown = True\n");
    p.commit("Meet one criterion");
    assert_completes(&p);
}

#[test]
fn amending_an_imported_graph_adds_the_remaining_units() {
    let graph = "aidlc-docs/inception/application-design/unit-of-work-dependency.md";
    let state = format!("{}- [x] Units Generation\n", V1[0].1);
    let p = with_record(&[&V1[..], &[(V1[0].0, &state), (graph, "Payment, then shipping.\n")]].concat());
    p.aidlc(&["import"]);
    p.append(graph, "```yaml\nunits: [{name: u2-pay}, {name: u3-ship}]\n```\n");
    p.with_key(&["amend", graph, "--sign"]);
    assert_eq!(json!([p.next()["unit"], p.status()["units"][1]["name"]]), json!(["u2-pay", "u3-ship"]));
    assert_eq!(p.json(&["inspect"])["changed_after_approval"], json!([]));
}

#[test]
fn a_dry_run_writes_nothing_and_needs_no_init() {
    let p = Project::without_the_tool();
    V1.iter().for_each(|(path, content)| p.write(path, content));
    p.commit("Work with another tool");
    let before = p.git(&["for-each-ref"]);
    assert_says(&p.aidlc(&["import", "--dry-run"]), "requirements-analysis, workflow-planning");
    assert_eq!((p.git(&["for-each-ref"]), p.dirty()), (before, String::new()));
    assert_says(&p.assert_cannot_run(&["import"]), "git aidlc init");
}

#[test]
fn importing_again_finishes_an_interrupted_import_and_otherwise_changes_nothing() {
    let p = with_record(&V1);
    p.aidlc(&["import"]);
    let (events, branch) = (p.trailers("AIDLC-Event", "main..HEAD"), p.branch());
    p.git(&["reset", "-q", "--hard", "HEAD~5"]);
    p.aidlc(&["import"]);
    assert_eq!(p.trailers("AIDLC-Event", "main..HEAD"), events);

    for branch in [&branch, "main"] {
        p.git(&["switch", "-q", branch]);
        let before = p.git(&["for-each-ref"]);
        assert_says(&p.aidlc(&["import"]), "already imported");
        assert_eq!(p.git(&["for-each-ref"]), before);
    }
}

#[test]
fn one_of_several_records_is_named_and_must_be_committed() {
    let spec = r#"{"phase": "design-generated", "approvals": {"requirements": {"approved": true}}}"#;
    let p = with_record(&[(".kiro/specs/a/spec.json", spec), (".kiro/specs/b/spec.json", spec)]);
    assert_says(&p.assert_refused(&["import"]), "git aidlc import .kiro/specs/b");
    p.write(".kiro/specs/a/design.md", "# Design\n");
    assert_says(&p.assert_refused(&["import", "a"]), "uncommitted");
    p.commit("Design");
    assert_says(&p.assert_refused(&["import", "a", "--stage", "nowhere"]), "nowhere");

    p.aidlc(&["import", ".kiro/specs/a"]);
    assert_eq!(p.status()["stage"], "design");
    p.aidlc(&["import", "b", "--stage", "requirements"]);
    assert_only_adds(&p);
    let status = p.status();
    assert_eq!(json!([status["intent"]["label"], status["stage"]]), json!(["b", "requirements"]));
}

#[test]
fn an_imported_approval_does_not_meet_a_stage_that_policy_requires() {
    let p = with_record(&V1);
    p.append(".aidlc/config.yaml", "paths:\n  - {match: [\"src/**\"], stage: requirements-analysis}\n");
    p.commit("Require a stage");
    p.aidlc(&["import"]);
    p.advance();
    p.sign();
    p.assert_verify_finds("incomplete");
}
