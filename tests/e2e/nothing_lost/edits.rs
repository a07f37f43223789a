//! What is only staged or only on disk outlives every command.

use std::fs;

use crate::room::{Printed, Project, SOURCE, assert_says, write_script};

/// An approved document, corrected and ready for `amend`.
fn corrected() -> (Project, String) {
    let p = Project::at_stage("requirements-analysis");
    let document = p.artifact("document");
    p.advance_to("code-generation");
    p.append(&document, "\nA correction.\n");
    p.say("amend");
    (p, document)
}

fn once_the_branch_moves(p: &Project, script: &str) {
    write_script(&p.git_path("hooks/reference-transaction"), &format!("[ \"$1\" = committed ] && {script}\nexit 0"));
}

#[test]
fn finishing_an_interrupted_event_keeps_later_edits() {
    for is_staged in [false, true] {
        let (p, document) = corrected();
        let lock = p.git_path("index.lock");
        once_the_branch_moves(&p, &format!("touch '{}'", lock.display()));
        let said = p.try_aidlc(&["amend", &document]).failure().said();
        fs::remove_file(p.git_path("hooks/reference-transaction")).unwrap();
        fs::remove_file(lock).unwrap();
        p.append(&document, "\nAn hour of writing.\n");
        if is_staged {
            p.git(&["add", &document]);
        }
        p.follow_advice(&said, "git aidlc repair");
        assert_says(&p.read(&document), "An hour of writing");
        assert_eq!(p.dirty(), format!("{} {document}", if is_staged { "M " } else { " M" }));
    }
}

#[test]
fn an_edit_made_while_the_event_is_recorded_stays() {
    let (p, document) = corrected();
    once_the_branch_moves(&p, &format!("echo Meanwhile. >>'{document}'"));
    p.aidlc(&["amend", &document]);
    assert_says(&p.read(&document), "Meanwhile.");
    assert_eq!(p.dirty(), format!(" M {document}"));
}

#[test]
fn a_generated_file_that_gives_way_is_kept() {
    for command in ["park", "repair"] {
        let p = Project::at_first_gate();
        p.append(format!("{}/aidlc-state.md", p.record()), "\nMy own notes.\n");
        let said = p.try_aidlc(&[command]).success().err();
        let copy = said.split("they are kept in ").nth(1).unwrap().lines().next().unwrap();
        assert_says(&p.read(copy), "My own notes.");
        assert_eq!(p.dirty(), "");
    }
}

#[test]
fn events_that_a_reset_uncommitted_outlive_repair_and_the_next_event() {
    for mode in ["--soft", "--mixed"] {
        let p = Project::in_code();
        let audit = p.audit_files().remove(0);
        let events = p.read(&audit);
        p.git(&["reset", mode, "HEAD~4"]);
        let said = p.assert_refused(&["park"]);
        p.append(&audit, "\n## Gate Approved\nby nobody\n");
        assert_says(&p.aidlc(&["repair"]), "aren't committed yet");
        assert_eq!(p.read(&audit), events);
        p.follow_advice(&said, "git add");
        assert_eq!(p.next()["writes_code"], true);
        p.assert_completes();
    }
}

#[test]
fn uncommitted_events_can_be_given_up() {
    let p = Project::at_first_gate();
    p.approve();
    p.git(&["reset", "--soft", "HEAD~1"]);
    p.follow_advice(&p.assert_refused(&["park"]), "git restore");
    p.aidlc(&["park"]);
    assert_eq!(p.dirty(), "");
}

#[test]
fn repair_keeps_the_event_that_a_rebase_stopped_at() {
    let p = Project::at_first_gate();
    let (view, audit) = (format!("{}/aidlc-state.md", p.record()), p.audit_files().remove(0));
    p.approve();
    let (branch, events) = (p.branch(), p.read(&audit));
    p.git(&["switch", "--detach", "HEAD~1"]);
    p.git(&["rm", &view]);
    p.commit_past_hooks("Lose the view");
    p.try_git(&["rebase", "HEAD", &branch]).failure();
    p.aidlc(&["repair"]);
    p.with_env("GIT_EDITOR", "true").git(&["rebase", "--continue"]);
    assert_eq!(p.read(&audit), events);
    assert_eq!(p.state_of("reverse-engineering"), "done");
}

const START: [&str; 4] = ["start", "fix add", "--scope", "bugfix"];

#[test]
fn a_branch_in_the_way_of_start_is_named() {
    let p = Project::new();
    p.git(&["branch", "aidlc"]);
    p.follow_advice(&p.assert_refused(&START), "git branch");
    p.start();
}

#[test]
fn a_start_that_git_turns_down_leaves_all_as_it_was() {
    let p = Project::new();
    p.edit_line(1);
    p.git(&["add", SOURCE]);
    p.edit_line(2);
    write_script(&p.git_path("hooks/reference-transaction"), "[ \"$1\" != prepared ] || ! grep -q refs/heads/aidlc/");
    p.assert_cannot_run(&START);
    assert_eq!(p.git(&["branch", "--list", "aidlc/*"]), "");
}

#[test]
fn a_start_whose_first_commit_is_refused_stages_nothing() {
    let p = Project::without_the_tool();
    write_script(&p.git_path("hooks/pre-commit"), "exit 1");
    p.aidlc(&["init"]);
    p.assert_refused(&START);
}

#[test]
fn a_failing_post_checkout_hook_does_not_undo_a_start() {
    let p = Project::new();
    write_script(&p.git_path("hooks/post-checkout"), "echo no network; exit 1");
    assert_says(&p.try_aidlc(&START).success().err(), "no network");
    assert_eq!(p.status()["status"], "running");
}

#[test]
fn switching_does_not_write_over_an_ignored_file() {
    let p = Project::in_code();
    p.write("local.env", "shared\n");
    p.aidlc(&["tick", "1"]);
    p.commit("Add the settings");
    p.git(&["switch", "main"]);
    p.write(p.git_path("info/exclude"), "local.env\n");
    p.write("local.env", "mine\n");
    p.assert_refused(&["switch", "fix-add"]);
    assert_eq!(p.read("local.env"), "mine\n");
}
