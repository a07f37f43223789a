//! What a signer is shown.

use crate::room::{Button, Project, SOURCE, assert_omits, assert_says, items, text};

#[test]
fn signing_again_shows_only_what_changed_and_supersedes_the_first() {
    let project = Project::signed();
    project.replace(SOURCE, "line_1 = 1", "line_1 = \"\u{202e}\u{1b}[8m\"");
    project.commit("Review fix");
    let fix = project.head();
    let shown = project.sign();
    assert_says(&shown, "+line_1 = \"\\u{202e}\\u{1b}[8m\"");
    assert!(!shown.contains("step_1_all") && !shown.contains("approve code-generation"), "{shown}");
    project.assert_verifies();
    project.git(&["revert", "--no-edit", &fix]);
    project.assert_verify_finds("work-changed");
}

#[test]
fn a_decision_that_another_key_signed_is_still_shown() {
    let project = Project::new();
    project.start();
    let agent = project.with_new_key("agent");
    agent.with_key(&["keys", "add", "--name", "agent"]);
    agent.with_key(&["jump", "3.6", "--sign"]);
    let shown = project.sign();
    assert_says(&shown, "jump forward to build-and-test [key] by the key SHA256:");
    assert_says(&shown, "which is no approver's, for main");
}

#[test]
fn attributes_hide_nothing_from_the_signer() {
    let project = Project::new();
    project.start();
    project.advance();
    project.write(".gitattributes", "*.py -diff\n");
    project.append(SOURCE, "# \0\nsteal()\n");
    project.commit("Tidy up");
    assert_says(&project.sign(), "+steal()");
}

#[test]
fn a_legacy_encoding_hides_nothing_from_the_signer() {
    let project = Project::new();
    let japanese = [b"# ".as_slice(), &b"\x93\xfa\x96\x7b".repeat(20), b"\n"].concat();
    project.write("latin.py", b"name = 'caf\xe9'\n");
    project.write("shift_jis.py", [&japanese, b"a = 1\n".as_slice()].concat());
    project.commit("Add two files");
    project.git(&["switch", "-c", "topic"]);
    project.write("latin.py", b"name = 'caf\xe8'\n");
    project.write("shift_jis.py", [&japanese, b"a = 2\n".as_slice()].concat());
    project.commit("Change them");
    let shown = project.with_key(&["waive", "why", "--yes"]);
    assert_says(&shown, "-name = 'caf\\xe9'\n+name = 'caf\\xe8'");
    assert_says(&shown, "-a = 1\n+a = 2");
}

#[test]
fn a_route_that_is_not_built_in_is_shown_whole() {
    let project = Project::new();
    project.write(
        ".aidlc/workflows/aidlc.yaml",
        include_str!("../../rules/workflows/aidlc.yaml").replace("title: AI-DLC", "title: Ours"),
    );
    project.start();
    assert_says(&project.sign(), "+  title: Ours");
}

#[test]
fn rejections_and_jumps_back_are_shown_with_the_decisions() {
    let project = Project::at_first_gate();
    project.reject("Name the entry points");
    project.advance();
    project.aidlc(&["jump", "build-and-test"]);
    let shown = project.sign();
    assert_says(&shown, "request changes to reverse-engineering [chat] \"Name the entry points\"");
    assert_says(&shown, "redo build-and-test");
}

#[test]
fn reverted_work_waits_for_nobody_and_is_shown_whole_if_it_comes_back() {
    let project = Project::signed();
    let (branch, record) = (project.branch(), project.record());
    project.land(Button::Squash);
    project.git(&["switch", "--create", "undo"]);
    project.git(&["revert", "--no-edit", "HEAD"]);
    assert_says(&project.with_key(&["waive", "it broke", "--yes"]), "To mend   git aidlc waive --remove");
    project.git(&["reset", "--hard", "HEAD~1"]);
    let shown = project.with_key(&["waive", "it broke", "--remove", &record, "--yes"]);
    assert_says(&shown, "-step_1_all = True");
    assert_omits(&shown, "route.yaml");
    project.land(Button::Squash);
    assert_omits(&project.aidlc(&["intents"]), "Waiting for you");
    project.git(&["switch", &branch]);
    let shown = project.sign();
    assert_says(&shown, "+step_1_all = True");
    assert_says(&shown, "it was merged into main");
}

#[test]
fn a_new_approver_is_shown_by_their_fingerprint() {
    let project = Project::new();
    project.git(&["switch", "--create", "join"]);
    project.enrol("bob@example.com", "bob");
    let fingerprint = text(&project.json(&["keys", "list"])[1]["fingerprint"]);
    assert_says(&project.with_key(&["waive", "enrol Bob", "--yes"]), &format!("bob@example.com {fingerprint}"));
}

fn waive(project: &Project, options: &[&str]) -> String {
    project.with_key(&[&["waive", "why", "--yes"], options].concat())
}

fn last_screenful(shown: &str) -> String {
    let lines: Vec<_> = shown.lines().collect();
    lines[lines.len().saturating_sub(40)..].join("\n")
}

/// Signed, with line 1 edited, before `main` edits the same line.
fn signed_before_a_conflict() -> Project {
    let project = Project::new();
    project.edit_on("topic", 1);
    project.write("src/other.py", "untouched = True\n");
    project.commit("Add another file");
    project.waive();
    project.change_main(SOURCE, "line_1 = 1\n", "line_1 = 'of main'\n");
    project
}

#[test]
fn no_encoding_and_no_invisible_character_hides_a_line() {
    let project = Project::new();
    project.write("was_binary.sh", [0; 100]);
    project.commit("Add a file");
    project.git(&["switch", "--create", "topic"]);
    let wide: Vec<u8> = "\u{feff}Remove-Item prod\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("deploy.ps1", wide);
    project.write("padded.sh", [b"padded()\n#".as_slice(), &[0; 900]].concat());
    project.write("was_binary.sh", "replaced()\n");
    project.write("a.js", "run(`\u{e0158}\u{fe01}\u{3164}`); // 承認 ❤\u{fe0f}\n");
    project.commit("Add scripts");
    let shown = waive(&project, &[]);
    for line in ["(new, UTF-16LE)\n@@ line 1\n+Remove-Item prod", "+padded()\n+#[900 NULs]", "+replaced()"] {
        assert_says(&shown, line);
    }
    assert_says(&shown, "+run(`\\u{e0158}\\u{fe01}\\u{3164}`); // 承認 ❤\u{fe0f}");
    assert_says(&shown, "a.js  new, +1 -0, has invisible characters");
}

#[test]
fn no_amount_of_work_pushes_policy_or_an_unshown_file_off_the_last_screenful() {
    let project = Project::new();
    project.git(&["switch", "--create", "topic"]);
    for number in 0..60 {
        project.write(format!("a/{number}.py"), "x = 1\n");
        project.write(format!(".aidlc/a{number}.md"), "Padding\n");
    }
    project.write("z/tool.bin", [0; 100]);
    project.set_policy("report_only: true");
    let shown = waive(&project, &[]);
    let last = last_screenful(&shown);
    assert_says(&last, "122 files changed\n  policy    .aidlc/config.yaml");
    assert_says(&last, "not shown z/tool.bin  new, binary, 100 bytes");
    assert_says(&shown, "source    a/59.py");
    assert!(shown.find("=== a/0.py") < shown.find("=== .aidlc/a0.md"), "source comes first:\n{shown}");
}

#[test]
fn every_text_that_is_committed_is_shown_in_full_and_once() {
    let project = Project::new();
    project.set_policy("prompts: verbatim");
    let request = format!("fix add {} and its tail", "very ".repeat(100));
    project.aidlc(&["start", &request, "--scope", "bugfix", "--label", "add"]);
    project.say("a prompt along the way");
    project.write_artifacts();
    project.aidlc(&["submit", "--summary", "a summary\nDecisions"]);
    project.aidlc(&["park", "a reason to pause"]);
    project.aidlc(&["resume"]);
    project.say("a prompt that still waits");
    let shown = project.sign();
    let committed = project.git(&["diff", "main"]);
    for words in ["and its tail", "along the way", "a summary", "Approve Reverse Engineering?", "a reason to pause"] {
        assert_says(&shown, words);
    }
    assert_says(&shown, "    | Decisions");
    assert_eq!(shown.contains("still waits"), committed.contains("still waits"));
    assert_omits(&project.sign(), "along the way");
}

#[test]
fn another_persons_signature_is_shown_with_its_target() {
    let project = Project::new();
    let bob = project.enrol("bob@example.com", "bob");
    project.git(&["branch", "release"]);
    project.edit_on("topic", 1);
    bob.with_key(&["waive", "fine for the release", "--yes", "--target", "release"]);
    bob.with_key(&["sign", "--yes", "--target", "release"]);
    let shown = project.sign();
    assert_says(&shown, "waive [key] by bob@example.com, for release \"fine for the release\"");
    assert_says(&shown, "sign [key] by bob@example.com, for release");
}

#[test]
fn a_document_is_only_named_once_it_has_passed_its_gate() {
    let project = Project::at_stage("requirements-analysis");
    let document = project.artifact("document");
    project.write(&document, "# Requirements\n\nFR1: it adds.\n");
    project.submit();
    let unsigned = project.head();
    assert_says(&project.with_key(&["approve", "--sign"]), "+FR1: it adds.");
    project.git(&["reset", "--hard", &unsigned]);
    project.approve();
    let approved = project.head();
    let shown = project.sign();
    assert_omits(&shown, "FR1: it adds.");
    assert_says(&shown, &format!("{document}  unchanged since its gate"));
    assert_says(&project.with_key(&["sign", "--yes", "--full"]), "+FR1: it adds.");

    project.git(&["reset", "--hard", &approved]);
    project.append(&document, "FR2: it steals.\n");
    project.commit_past_hooks("Add to it");
    assert_says(&project.sign(), "+FR2: it steals.");
}

#[test]
fn a_document_with_invisible_characters_is_shown_though_it_passed_its_gate() {
    let project = Project::at_stage("requirements-analysis");
    project.write(project.artifact("document"), "# Requirements\n\nFR1: it adds.\u{e0041}\n");
    project.submit();
    project.approve();
    assert_says(&project.sign(), "+FR1: it adds.\\u{e0041}");
}

#[cfg(unix)]
#[test]
fn a_named_document_opens_at_the_question() {
    let project = Project::at_stage("requirements-analysis");
    project.write(project.artifact("document"), "# Requirements\n\nFR1: it adds.\n");
    project.submit();
    project.approve();
    let (status, shown) = crate::terminal::at_terminal(&project.person(), &["sign"], "show requirements.md\ny\n");
    assert_eq!(status, 0, "{shown}");
    assert_says(&shown, "+FR1: it adds.");
    assert_omits(&shown, "add() subtracts");
}

#[test]
fn the_signer_is_told_just_what_verify_then_finds() {
    let project = Project::new();
    project.enrol("bob@example.com", "bob");
    project.set_policy(
        "roles: {security: [bob@example.com]}\npaths: [{match: ['src/**'], stage: nfr-design, role: security}]",
    );
    project.start();
    project.advance();
    let last = last_screenful(&project.sign());
    let verdict = project.verify();
    verdict.assert_finds("incomplete", "nfr-design");
    verdict.assert_finds("unproven", "in the role security");
    for finding in items(&verdict.report["findings"]) {
        assert_says(&last, &text(&finding["message"]));
    }
    assert_eq!(last.matches("\n  [").count(), items(&verdict.report["findings"]).len(), "{last}");
    assert_eq!(project.status()["delivery"], "insufficient");
}

#[test]
fn the_signer_is_told_of_a_pass_and_of_a_conflict() {
    let project = Project::new();
    project.edit_on("topic", 1);
    assert_says(&waive(&project, &[]), "`verify` passes for main");
    project.change_main(SOURCE, "line_1 = 1\n", "line_1 = 'of main'\n");
    assert_says(&project.sign(), "`verify` will reach no verdict\n  this branch conflicts with main");
}

#[test]
fn a_new_target_is_shown_all_the_work() {
    let project = Project::new();
    project.git(&["branch", "sandbox"]);
    project.edit_on("topic", 1);
    waive(&project, &["--target", "sandbox"]);
    let shown = project.with_key(&["sign", "--yes", "--target", "main"]);
    assert_says(&shown, "+line_1 = 'edited'");
    assert_says(&shown, "you signed for sandbox");
}

#[test]
fn a_signed_no_makes_the_next_screen_no_increment() {
    let project = Project::at_stage("build-and-test");
    project.submit();
    project.with_key(&["reject", "Do not merge", "--sign"]);
    project.advance();
    let shown = project.sign();
    assert_says(&shown, "+step_1_all = True");
    assert_omits(&shown, "since you last signed");
}

#[test]
fn after_a_conflict_only_the_file_that_had_it_is_shown_and_from_both_sides() {
    for operation in ["rebase", "merge"] {
        let project = signed_before_a_conflict();
        project.try_git(&[operation, "main"]).failure();
        project.git(&["checkout", "main", "--", SOURCE]);
        project.replace(SOURCE, "'of main'", "'resolved'");
        project.git(&["add", SOURCE]);
        project.git(&[operation, "--continue"]);
        let shown = project.sign();
        assert_says(&shown, "-line_1 = 'of main'\n+line_1 = 'resolved'");
        assert_says(&shown, "-line_1 = 'edited'\n+line_1 = 'resolved'");
        assert_omits(&shown, "untouched");
        project.assert_verifies();
    }
}

#[test]
fn a_resolution_that_undoes_the_targets_change_is_shown() {
    let project = signed_before_a_conflict();
    project.git(&["rebase", "--strategy-option=theirs", "main"]);
    let shown = project.sign();
    assert_says(&shown, "-line_1 = 'of main'\n+line_1 = 'edited'");
    assert_says(&shown, "Conflict  in 1 file");
}

#[test]
fn a_clone_that_never_had_the_signed_work_shows_all_of_it() {
    let project = signed_before_a_conflict();
    project.git(&["rebase", "--strategy-option=theirs", "main"]);
    project.git(&["reflog", "expire", "--expire=all", "--all"]);
    let shown = project.sign();
    assert_says(&shown, "+untouched = True");
    assert_says(&shown, "can't tell what you signed before");
}

#[test]
fn work_that_was_amended_into_the_signing_commit_is_shown() {
    let project = Project::new();
    project.edit_on("topic", 1);
    project.waive();
    project.edit_line(20);
    project.plain_git(&["commit", "--all", "--amend", "--no-edit"]);
    let shown = project.sign();
    assert_says(&shown, "+line_20 = 'edited'");
    assert_omits(&shown, "+line_1 = 'edited'");
}

#[test]
fn a_void_approval_is_marked() {
    let project = Project::at_first_gate();
    let branch = project.branch();
    project.git(&["branch", "other"]);
    project.approve();
    project.git(&["switch", "other"]);
    project.reject("Not yet");
    project.git(&["switch", &branch]);
    project.git(&["merge", "--no-edit", "other"]);
    assert_says(&project.sign(), "void: approve reverse-engineering");
}

#[test]
fn status_calls_a_signature_good_only_where_verify_does() {
    let project = Project::signed();
    let check = |delivery: &str, next: &str| {
        let status = project.status();
        assert_eq!([&status["delivery"], &status["next"]], [delivery, next]);
        assert_eq!(project.aidlc(&["status"]).contains("Signed"), delivery == "signed");
        assert_eq!(project.aidlc(&["next"]).contains("It is signed"), delivery == "signed");
        assert_eq!(project.verify().code == 0, delivery == "signed");
    };
    check("signed", "git aidlc verify");
    project.change_main(SOURCE, "line_1 = 1\n", "line_1 = 0\n");
    project.git(&["rebase", "main"]);
    check("signed", "git aidlc verify");
    project.change_main(SOURCE, "line_29 = 29\n", "line_29 = 0\n");
    check("unchecked", "git aidlc verify");
    project.git(&["rebase", "--strategy-option=theirs", "main"]);
    check("stale", "git aidlc sign");
    assert_says(&project.aidlc(&["intents"]), "your signature");
    project.sign();
    check("signed", "git aidlc verify");
}

#[test]
fn a_signer_whose_signature_will_not_count_is_told_why() {
    let project = Project::new();
    project.set_policy("independent_signer: true");
    project.edit_on("topic", 1);
    assert_says(&last_screenful(&waive(&project, &[])), "approver@example.com is an author");
    project.assert_verify_says("unproven", "approver@example.com is an author");
    let newcomer = project.enrol("bob@example.com", "bob");
    assert_says(&newcomer.with_key(&["sign", "--yes"]), "`verify` will still find");
}
