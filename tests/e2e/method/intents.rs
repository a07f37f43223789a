//! Spaces, and several intents side by side.

use serde_json::json;

use crate::room::{Project, SOURCE, assert_says, items, text};

#[test]
fn a_space_keeps_its_own_intents_and_its_choice_is_never_committed() {
    let p = Project::new();
    let head = p.head();
    p.assert_refused(&["spaces", "switch", "billing"]);
    p.aidlc(&["spaces", "create", "billing"]);
    assert_eq!((p.head(), p.dirty()), (head, String::new()));
    p.start();
    assert_says(&p.record(), "aidlc/spaces/billing/intents/");
    p.aidlc(&["spaces", "switch", "default"]);
    assert_eq!(
        p.json(&["spaces"]),
        json!([{"name": "billing", "current": false}, {"name": "default", "current": true}])
    );
}

#[test]
fn a_waiting_turn_belongs_to_one_intent() {
    let p = Project::at_first_gate();
    p.start();
    p.submit();
    assert_eq!(p.status()["intent"]["label"], "fix-add-2");
    p.say("approve");
    p.aidlc(&["switch", "fix-add"]);
    p.assert_refused(&["approve"]);
    p.aidlc(&["switch", "fix-add-2"]);
    p.aidlc(&["approve"]);
    assert_eq!(items(&p.json(&["intents"])).len(), 2);
}

#[test]
fn a_hotfix_leaves_unfinished_work_where_it_is() {
    let p = Project::in_code();
    p.append(SOURCE, "half = 'done'\n");
    let before = (p.branch(), p.dirty());
    p.aidlc(&["start", "urgent", "--scope", "bugfix"]);
    assert_eq!((p.branch(), p.dirty()), before);
    let record = text(&p.json(&["status", "--intent", "urgent"])["intent"]["record"]);
    p.worktree(record.rsplit('/').next().unwrap()).assert_completes();
}

#[test]
fn an_abandoned_intent_stands_still_and_its_code_cannot_merge() {
    let p = Project::in_code();
    p.submit();
    p.aidlc(&["abandon"]);
    assert_eq!(p.status()["status"], "abandoned");
    p.say("approve");
    p.assert_refused(&["approve"]);
    p.assert_verify_finds("incomplete");
}
