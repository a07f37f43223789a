//! A team that keeps its present tool gets the audit rules on that tool's files.

use crate::inspect::{LOG, commit_log, log};
use crate::room::{Printed, Project, assert_says};

/// After `init` alone: no key, and no committed settings.
fn guarded(titles: &str) -> Project {
    let p = Project::without_the_tool();
    commit_log(&p, titles);
    p.aidlc(&["init"]);
    p
}

#[test]
fn only_a_commit_that_loses_entries_is_refused() {
    let p = guarded("a b");
    p.write(LOG, log("a b c").replace('\n', "\r\n"));
    p.commit("Append, on Windows");
    p.write(LOG, log("d a b c"));
    assert_says(&p.try_commit("Put first", &[]).success().said(), "is new but not at the end");
    p.write("aidlc-docs/audit-2026.md", log("d a"));
    p.write(LOG, log("b c"));
    p.commit("Archive");
    p.git(&["mv", "aidlc-docs", "notes"]);
    p.commit("Rename");
    p.git(&["mv", "notes", "aidlc-docs"]);
    p.commit("Rename back");

    p.write(LOG, log("b C"));
    assert_says(&p.assert_hook_refuses("audit-append-only"), "the entry \"c\"");
    p.git(&["rm", "-qf", LOG]);
    p.assert_hook_refuses("audit-append-only");
}

#[test]
fn a_v2_shard_is_guarded_too() {
    let (p, shard) = (Project::new(), "aidlc/spaces/default/intents/260901-cart/audit/host-0123456789ab.md");
    p.write(shard, log("a"));
    p.commit("Begin");
    p.write(shard, log("a b"));
    p.commit("Append");
    p.git(&["switch", "-qc", "topic"]);
    p.write(shard, log("b"));
    p.assert_both_refuse("audit-append-only");
    p.aidlc(&["repair"]);
    assert_eq!(p.read(shard).replace('\r', ""), log("a b"));
}

#[test]
fn repair_mends_all_of_history_once() {
    let p = guarded("a b");
    commit_log(&p, "c a b");
    p.write("aidlc-docs/audit-archive.md", log("a"));
    commit_log(&p, "c b");
    commit_log(&p, "d");
    p.aidlc(&["repair"]);
    assert_eq!(p.git(&["show", &format!("HEAD:{LOG}")]).trim(), log("b c d").trim());
    assert_says(&p.aidlc(&["repair"]), "Nothing needs repair");
}

#[test]
fn repair_keeps_what_a_refused_commit_was_adding() {
    let p = guarded("a b");
    p.write(LOG, log("c"));
    p.assert_hook_refuses("audit-append-only");
    p.aidlc(&["repair"]);
    assert_eq!(p.read(LOG).replace('\r', ""), log("a b c"));
}

#[test]
fn a_merge_must_keep_both_sides() {
    let p = guarded("a");
    p.commit("Set up");
    p.git(&["switch", "-qc", "topic"]);
    commit_log(&p, "a theirs");
    p.git(&["switch", "-q", "main"]);
    commit_log(&p, "a ours");
    p.try_git(&["merge", "topic"]).failure();
    p.write(LOG, log("a ours"));
    p.assert_hook_refuses("audit-append-only");
    p.aidlc(&["repair"]);
    p.commit("Merge");
    assert_eq!(p.read(LOG).replace('\r', ""), log("a theirs ours"));
}
