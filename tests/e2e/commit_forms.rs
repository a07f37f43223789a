//! The many ways in which git makes a commit.

use crate::room::{Printed, Project, SOURCE, assert_says, utf8};

fn do_step(p: &Project, step: &str, line: usize) {
    p.edit_line(line);
    p.aidlc(&["tick", step]);
    p.commit(&format!("Do step {step}"));
}

#[test]
fn hooks_judge_the_index_that_git_hands_them() {
    let p = Project::new();
    p.start();
    p.edit_line(1);
    for form in [&["--all"][..], &["--only", SOURCE], &["--include", SOURCE], &["--patch"], &["--amend", "--all"]] {
        let run = p.command("git").args(["commit", "-m", "Early"]).args(form).write_stdin("y\n").assert();
        assert_says(&run.failure().said(), "code-before-gate");
    }
    let from_below = p.at(p.path("src")).try_git(&["commit", "-m", "Early", "calc.py"]);
    assert_says(&from_below.failure().said(), "code-before-gate");

    p.write_artifacts();
    p.git(&["add", "--all"]);
    p.git(&["commit", "-m", "Only the notes", "--only", &p.record(), &p.artifact("document")]);
    assert!(p.dirty().contains(&format!("M  {SOURCE}")));
}

#[test]
fn a_patch_commit_names_a_step_only_if_it_takes_the_tick() {
    let p = Project::in_code();
    let plan = p.git(&["ls-files", "*code-generation-plan.md"]);
    p.replace(&plan, "[ ] 1.", "[x] 1.");
    p.edit_line(1);
    let commit = |answers: &str| p.command("git").args(["commit", "-p", "-m", "Part"]).write_stdin(answers).assert();
    assert_says(&commit("n\ny\n").failure().said(), "checkbox");
    commit("y\ny\n").success();
    assert_eq!(p.trailers("AIDLC-Step", "-1"), ["1"]);
    p.assert_completes().assert_is_spotless();
}

#[test]
fn amending_keeps_one_of_each_trailer() {
    let p = Project::in_code();
    do_step(&p, "1", 1);
    p.edit_line(2);
    p.git(&["commit", "--amend", "--all", "--no-edit"]);
    p.git(&["commit", "--amend", "--signoff"]);
    for key in ["AIDLC-Intent", "AIDLC-Stage", "AIDLC-Step"] {
        assert_eq!(p.trailers(key, "-1").len(), 1, "{key}");
    }
    p.assert_completes().assert_is_spotless();
}

#[test]
fn rewording_loses_neither_a_step_nor_an_event() {
    let p = Project::in_code();
    p.git(&["commit", "--amend", "-m", "The plan is approved"]);
    assert_eq!(p.next()["writes_code"], true);
    do_step(&p, "1", 1);
    p.git(&["commit", "--amend", "-m", "A better subject"]);
    p.assert_completes().assert_is_spotless();
}

#[test]
fn autosquash() {
    let p = Project::in_code();
    do_step(&p, "1", 1);
    let first = p.head();
    for (line, option) in [(10, "--fixup="), (20, "--squash="), (25, "--fixup=amend:")] {
        p.edit_line(line);
        p.git(&["commit", "--all", &format!("{option}{first}")]);
    }
    do_step(&p, "2", 5);
    p.git(&["rebase", "--interactive", "--autosquash", "main"]);
    assert!(!p.git(&["log", "--format=%s"]).contains('!'));
    p.assert_completes().assert_is_spotless();
}

#[test]
fn rewording_every_commit_in_a_rebase() {
    let p = Project::signed();
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    p.with_env("GIT_SEQUENCE_EDITOR", "sed -i.bak s/^pick/reword/").git(&["rebase", "--interactive", "main"]);
    p.assert_completes().assert_is_spotless();
}

#[test]
fn cherry_picking_with_x_keeps_state_and_proof() {
    let p = Project::signed();
    let (branch, status) = (p.branch(), p.status());
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    p.git(&["switch", "--create", "picked", "main"]);
    p.git(&["cherry-pick", "-x", "--signoff", &format!("main..{branch}")]);
    assert_eq!(p.status()["stages"], status["stages"]);
    p.verify().assert_is_spotless();
}

#[test]
fn reverting_code_is_fine_and_a_reverted_event_still_stands() {
    let p = Project::in_code();
    p.edit_line(1);
    p.try_commit("Try something", &["--trailer", "AIDLC-Step: 1 wip"]).success();
    p.git(&["revert", "--no-edit", "HEAD"]);
    p.submit();
    p.reject("Not like this");
    p.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(p.state_of("code-generation"), "revising");
    p.assert_verify_finds("audit-append-only");
    p.aidlc(&["repair"]);
    p.assert_completes();
}

#[test]
fn a_stash_outlives_events() {
    let p = Project::new();
    p.start();
    p.edit_line(1);
    p.write_artifacts();
    p.git(&["stash", "--include-untracked"]);
    p.aidlc(&["park"]);
    p.aidlc(&["resume"]);
    p.git(&["stash", "pop"]);
    p.git(&["stash", "push", SOURCE]);
    p.advance_to_code();
    p.git(&["stash", "pop"]);
    p.aidlc(&["tick", "1"]);
    p.commit("Do step 1");
    p.assert_completes().assert_is_spotless();
}

#[test]
fn a_detached_head_reads_and_guards_but_records_nothing() {
    let p = Project::at_first_gate();
    p.git(&["switch", "--detach"]);
    assert_eq!(p.next()["action"], "await-human");
    p.say("approve");
    assert_says(&p.assert_refused(&["approve"]), "git switch");
    p.edit_line(1);
    p.assert_both_refuse("code-before-gate");
}

#[test]
fn a_message_in_another_encoding_or_with_comments_kept() {
    let p = Project::in_code();
    p.edit_line(1);
    p.aidlc(&["tick", "1"]);
    let message = p.room.join("message");
    p.write(&message, b"Caf\xe9\r\n\r\n#12 is fixed\r\n---\r\nmore\r\n");
    p.git(&["-c", "i18n.commitEncoding=latin1", "commit", "--all", "--file", &utf8(&message)]);
    assert_says(&p.git(&["log", "-1", "--format=%B"]), "Café\n\n#12 is fixed\n---\nmore\n\nAIDLC-");
    p.assert_completes().assert_is_spotless();
}

#[test]
fn a_sparse_checkout_that_leaves_out_the_records() {
    let p = Project::new();
    // git itself can't have an index both split and sparse.
    p.git(&["config", "core.splitIndex", "false"]);
    p.git(&["sparse-checkout", "set", "--cone", "--sparse-index", "src"]);
    p.start();
    p.submit();
    p.approve();
    assert_eq!(p.dirty(), "");
    p.edit_line(1);
    assert_says(&p.try_git(&["commit", "-am", "Early"]).failure().said(), "code-before-gate");
}

#[test]
fn a_partial_clone_fetches_what_it_lacks() {
    let p = Project::signed();
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    for (name, filter) in [("blobless", "--filter=blob:none"), ("treeless", "--filter=tree:0")] {
        let verdict = p.clone_to(name, &["--no-filter", filter, "--bare"]).verify();
        assert_eq!(verdict.code, 0, "{}", verdict.said);
    }
}
