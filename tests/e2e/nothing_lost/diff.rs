//! `diff` shows all of the branch's own work since the last decision, and nobody else's.

use crate::room::{Project, SOURCE, assert_omits, assert_says, items, text};

fn paths(p: &Project) -> Vec<String> {
    items(&p.json(&["diff"])["files"]).iter().map(|file| text(&file["path"])).collect()
}

#[test]
fn it_shows_source_that_was_amended_into_the_decision() {
    let p = Project::in_code();
    assert!(paths(&p).is_empty());
    p.edit_line(1);
    p.plain_git(&["commit", "--all", "--amend", "--no-edit"]);
    assert_eq!(paths(&p), [SOURCE]);
}

#[test]
fn it_shows_source_that_a_rebase_folded_into_an_earlier_event() {
    let p = Project::in_code();
    p.edit_line(1);
    p.plain_git(&["commit", "--all", "--fixup", "HEAD~1"]);
    p.plain_git(&["rebase", "--autosquash", "--interactive", "main"]);
    assert_eq!(paths(&p), [SOURCE]);
}

#[test]
fn it_leaves_out_what_a_merge_brought_from_the_trunk() {
    let p = Project::in_code();
    p.submit();
    p.approve();
    p.edit_line(1);
    p.commit("More");
    p.on_main(|| {
        p.edit_line(10);
        p.write("src/theirs.py", "theirs = True\n");
        p.commit("Other work");
    });
    p.git(&["merge", "--no-edit", "main"]);
    assert_eq!(paths(&p), [SOURCE]);
    let shown = p.aidlc(&["diff"]);
    assert_says(&shown, "+line_1 = 'edited'");
    assert_omits(&shown, "line_10 = 'edited'");
    assert_omits(&shown, "+step_1");
}

#[test]
fn it_shows_a_conflict_that_was_resolved_by_hand() {
    let p = Project::in_code();
    p.edit_line(1);
    p.aidlc(&["tick", "1"]);
    p.commit("Ours");
    p.submit();
    p.approve();
    p.on_main(|| {
        p.replace(SOURCE, "line_1 = 1\n", "line_1 = 'theirs'\n");
        p.write("src/theirs.py", "theirs = True\n");
        p.commit("Other work");
    });
    p.git(&["merge", "--no-edit", "--strategy-option=theirs", "main"]);
    assert_eq!(paths(&p), [SOURCE]);
}
