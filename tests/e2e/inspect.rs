//! `inspect` and `status` on records that other tools wrote.

use serde_json::json;

use crate::room::{Project, assert_says, items, text};

pub const LOG: &str = "aidlc-docs/audit.md";
const STATE: &str = "aidlc-docs/aidlc-state.md";
const REQUIREMENTS: &str = "aidlc-docs/inception/requirements/requirements.md";

/// A v1 audit log with an entry for each word.
pub fn log(titles: &str) -> String {
    let entry =
        |title| format!("\n## {title}\n**Timestamp**: 2026-01-05T10:00:00Z\n**User Input**: \"{title}\"\n\n---\n");
    format!("# Audit\n{}", titles.split_whitespace().map(entry).collect::<String>())
}

/// Returns the commit.
pub fn commit_log(p: &Project, titles: &str) -> String {
    p.write(LOG, log(titles));
    p.commit_past_hooks("Log");
    p.head()
}

fn commits(p: &Project, list: &str) -> Vec<String> {
    items(&p.json(&["inspect"])[list]).iter().map(|incident| text(&incident["commit"])).collect()
}

#[test]
fn records_are_read_from_objects_alone() {
    let p = Project::without_the_tool();
    p.write("店 舗/aidlc-docs/aidlc-state.md", "\u{feff}- **Current Stage**: CONSTRUCTION - Code Generation\r\n");
    p.write("店 舗/aidlc-docs/construction/plans/a-plan.md", "* [X] a\r\n+ [ ] b\r\n\r\n**[Answer]**:\r\n");
    p.commit("Plan");
    let planned = p.head();
    p.git(&["rm", "-rq", "--sparse", "店 舗"]);
    p.commit("Remove");

    let bare = p.clone_to("bare", &["--bare"]);
    assert_eq!(bare.json(&["inspect"])["records"], json!([]));
    let record = &bare.json(&["inspect", &planned])["records"][0];
    assert_eq!(
        json!([record["root"], record["workflow"], record["stage"], record["unanswered"], record["plans"]]),
        json!(["店 舗/aidlc-docs", "aidlc-v1", "code-generation", 1,
               [{"path": "店 舗/aidlc-docs/construction/plans/a-plan.md", "done": 1, "total": 2}]])
    );
    bare.try_aidlc(&["inspect", "nowhere"]).code(2);
}

#[test]
fn v2_is_known_by_its_state_file_wherever_that_lies() {
    let p = Project::without_the_tool();
    p.write(STATE, "- **State Version**: 7\n- [-] feasibility — EXECUTE\n- **Current Stage**: feasibility\n");
    p.commit("Record");
    let record = &p.json(&["inspect"])["records"][0];
    assert_eq!(json!([record["workflow"], record["stage"]]), json!(["aidlc", "feasibility"]));
}

#[test]
fn losses_are_told_from_misplaced_and_moved_entries() {
    let p = Project::without_the_tool();
    commit_log(&p, "a b");
    let misplacing = commit_log(&p, "c a b");
    let editing = commit_log(&p, "c a B");
    p.write("aidlc-docs/audit-archive.md", log("c a"));
    commit_log(&p, "B");
    p.git(&["rm", "-rq", "aidlc-docs"]);
    p.commit("Remove");
    assert_eq!(commits(&p, "audit_losses"), [p.head(), p.head(), editing.clone()]);
    assert_eq!(commits(&p, "audit_misplacements"), [misplacing]);
    assert_says(&p.aidlc(&["inspect"]), &format!("{editing:.10} {LOG}: changed or removed the entry \"b\""));
}

#[test]
fn a_merge_answers_only_for_what_it_drops() {
    let p = Project::without_the_tool();
    commit_log(&p, "a b");
    p.git(&["switch", "-qc", "edits"]);
    let editing = commit_log(&p, "a");
    p.git(&["switch", "-qc", "adds", "main"]);
    commit_log(&p, "a b c");
    p.git(&["switch", "-q", "main"]);
    p.git(&["merge", "-q", "--no-ff", "edits"]);
    p.git(&["merge", "-q", "--strategy=ours", "adds"]);
    assert_eq!(commits(&p, "audit_losses"), [p.head(), editing]);
}

#[test]
fn a_change_after_approval_is_found_but_a_tick_is_not() {
    let p = Project::without_the_tool();
    let commit = |stage: &str, requirements: &str| {
        p.write(STATE, format!("- **Current Stage**: {stage}\n- [x] Requirements Analysis\n"));
        p.write(REQUIREMENTS, requirements);
        p.commit("Work");
    };
    commit("Requirements Analysis", "- [ ] Draft\n");
    commit("User Stories", "- [ ] Add\n");
    commit("User Stories", "- [x] Add\n");
    commit("User Stories", "- [x] Subtract\n");
    assert_eq!(commits(&p, "changed_after_approval"), [p.head()]);
}

#[test]
fn status_shows_the_record_as_unproven_before_and_after_init() {
    let p = Project::without_the_tool();
    p.try_aidlc(&["status"]).code(2);
    p.write(format!("app/{STATE}"), "- **Current Stage**: CONSTRUCTION \u{1b}[2J\n");
    p.commit("Record");
    for _ in 0..2 {
        let said = p.aidlc(&["status"]);
        assert_says(&said, "app/aidlc-docs (AI-DLC v1; read from files, unproven)");
        assert_says(&said, "| - **Current Stage**: CONSTRUCTION \\u{1b}[2J");
        assert_says(&p.aidlc(&["status", "--line"]), "[AIDLC] construction (read from files, unproven)");
        let status = p.status();
        assert_eq!(json!([status["intent"], status["unproven_records"][0]["stage"]]), json!([null, "construction"]));
        p.aidlc(&["init"]);
    }
}

#[test]
fn this_tools_own_intents_are_not_foreign() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--workflow", "cc-sdd"]);
    p.submit();
    assert_eq!(p.json(&["inspect"])["records"], json!([]));
}
