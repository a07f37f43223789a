//! What a signer is shown.

use crate::room::{Button, Project, SOURCE, assert_omits, assert_says, text};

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
    assert_says(&project.sign(), "jump forward to build-and-test [key]");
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
