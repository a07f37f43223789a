//! A repository written in format 1, which every later build must open and verify. Never write the fixture again.

use crate::room::{Project, assert_says, utf8};

fn fixture(branch: &str) -> Project {
    let p = Project::without_the_tool();
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.bundle");
    let old = p.at(p.room.join("old"));
    p.git(&["clone", bundle, &utf8(&old.root)]);
    old.git(&["switch", branch]);
    old
}

#[test]
fn its_signatures_verify_from_history_and_from_the_audit_alone() {
    for branch in ["bugfix", "waiver"] {
        let p = fixture(branch);
        p.assert_verifies();
        p.git(&["switch", "--create", "squashed", "main"]);
        p.git(&["merge", "--squash", branch]);
        p.commit("Squash");
        p.assert_verifies();
    }
}

#[test]
fn its_finished_intent_reads_as_it_did() {
    let p = fixture("bugfix");
    let status = p.status();
    assert_eq!((&status["status"], &status["done"]), (&"completed".into(), &7.into()));
    assert_says(&p.aidlc(&["log"]), "直してください");
}

#[test]
fn its_open_intent_goes_on() {
    let p = fixture("units");
    let next = p.next();
    assert_eq!([&next["action"], &next["stage"], &next["unit"]], ["await-human", "code-generation", "core"]);
    p.aidlc(&["init"]);
    p.advance();
    assert_eq!(Vec::from_iter(p.verify().rules), ["unproven", "work-changed"]);
}
