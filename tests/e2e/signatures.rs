//! What a signature covers, and what it survives.

use crate::room::{Project, SOURCE, assert_says};

fn signed() -> Project {
    let project = Project::new();
    project.finish_and_sign();
    project
}

fn on_main(project: &Project, arguments: &[&str]) {
    let branch = project.branch();
    project.git(&["switch", "main"]);
    project.git(arguments);
    project.commit("Other work");
    project.git(&["switch", &branch]);
}

#[test]
fn it_survives_a_base_that_edits_and_renames_the_same_file() {
    let project = signed();
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.assert_verifies();
    project.git(&["merge", "--no-edit", "main"]);
    project.assert_verifies();
    on_main(&project, &["mv", SOURCE, "src/sums.py"]);
    project.assert_verifies();
    project.git(&["rebase", "main"]);
    project.assert_verifies();
}

#[test]
fn any_other_change_needs_a_new_one() {
    let project = signed();
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.git(&["rebase", "main"]);
    let head = project.head();
    let changes: [fn(&Project); 5] = [
        |project| project.write(format!("{}/audit/read-me-first.md", project.record()), ""),
        |project| project.replace(SOURCE, "step_1_all = True", "step_1_all =  True"),
        |project| project.replace(SOURCE, "line_3 = 33", "line_3 = 3"),
        |project| project.write("src/new.py", ""),
        |project| project.append(&project.audit_files()[0], "A remark.\n"),
    ];
    for change in changes {
        change(&project);
        project.commit_past_hooks("One more thing");
        project.assert_verify_finds("work-changed");
        project.git(&["reset", "--hard", &head]);
    }
    project.git(&["update-index", "--chmod=+x", SOURCE]);
    project.git(&["commit", "-m", "Make it executable"]);
    project.assert_verify_finds("work-changed");
}

#[test]
fn signing_again_shows_only_what_changed_and_supersedes_the_first() {
    let project = signed();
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
fn removing_a_key_takes_just_its_line_whatever_the_line_ends() {
    for line_end in ["\n", "\r\n", "\r"] {
        let project = Project::new();
        project.enrol("bob@example.com", "bob");
        project.write(".aidlc/approvers", project.read(".aidlc/approvers").replace('\n', line_end));
        project.aidlc(&["keys", "remove", "bob@example.com"]);
        let left = project.json(&["keys", "list"]);
        assert_eq!((left[0]["names"][0].as_str(), left.get(1)), (Some("approver@example.com"), None));
    }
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
fn an_event_after_it_needs_a_new_one() {
    let project = signed();
    project.aidlc(&["set", "--depth", "standard"]);
    project.assert_verify_finds("unproven");
}

#[test]
fn a_gates_signature_covers_all_that_came_before() {
    let project = Project::new();
    project.start();
    project.advance_to("build-and-test");
    project.submit();
    let head = project.head();
    project.try_aidlc(&["approve", "--sign"]).failure();
    project.person().try_aidlc(&["sign"]).failure();
    assert_eq!((project.head(), project.dirty()), (head, String::new()));
    project.person().aidlc(&["approve", "--sign"]);
    project.assert_verifies();
}

#[test]
fn it_holds_for_its_own_target_only() {
    let project = signed();
    project.git(&["branch", "release", "main"]);
    let for_release = || project.try_aidlc(&["verify", "--base", "release"]);
    for_release().code(1);
    project.with_key(&["sign", "--yes", "--target", "release"]);
    for_release().success();
    project.assert_verifies();
    project.append(SOURCE, "backported = True\n");
    project.commit("Review fix");
    project.sign();
    for_release().success();
}

#[test]
fn a_reverted_change_cannot_be_replayed() {
    let project = signed();
    let (branch, record) = (project.branch(), project.record());
    project.git(&["switch", "main"]);
    project.git(&["merge", "--squash", &branch]);
    project.commit("Fix add");
    let landed = project.head();
    project.git(&["switch", "--create", "undo"]);
    project.git(&["revert", "--no-edit", "HEAD"]);
    project.with_key(&["waive", "it broke", "--yes"]);
    project.assert_verify_finds("audit-append-only");
    project.with_key(&["waive", "it broke", "--remove", &record, "--yes"]);
    project.assert_verifies();
    project.git(&["branch", "--force", "main", "HEAD"]);
    project.git(&["switch", "--create", "again"]);
    project.git(&["cherry-pick", &landed]);
    project.assert_verify_finds("unproven");
    project.sign();
    project.assert_verifies();
}

#[test]
fn a_signature_that_was_tampered_with_proves_nothing() {
    let project = signed();
    let audit = &project.audit_files()[0];
    let content = project.read(audit);
    let last_line = content.rfind("\n**Id**").unwrap();
    let swapped = if &content[last_line - 8..last_line - 7] == "A" { "B" } else { "A" };
    project.write(audit, [&content[..last_line - 8], swapped, &content[last_line - 7..]].concat());
    project.try_commit("Sign", &["--amend", "--no-verify"]).success();
    project.assert_verify_finds("bad-signature");
    project.assert_verify_finds("unproven");
}

#[test]
fn no_verdict_is_no_pass() {
    let project = signed();
    assert_says(&project.assert_cannot_run(&["verify", "--base", "HEAD"]), "--head");
    assert_says(&project.assert_cannot_run(&["verify", "--base", "main~1"]), "no policy");
    project.change_main(SOURCE, "line_30 = 30", "other = 1\nline_30 = 30");
    assert_says(&project.assert_cannot_run(&["verify"]), "git merge");
}

#[test]
fn replace_refs_change_no_verdict() {
    let project = signed();
    let good = project.head();
    project.append(SOURCE, "steal()\n");
    project.commit("One more thing");
    project.git(&["replace", "HEAD", &good]);
    project.assert_verify_finds("work-changed");
}

#[test]
fn keys_are_made_with_a_passphrase_or_not_at_all() {
    let project = Project::without_the_tool();
    project.aidlc(&["init"]);
    project.try_aidlc(&["keys", "add"]).failure();
    let bare = project.room.new_key("bare", "");
    for file in [bare.clone(), format!("{bare}.pub")] {
        assert_says(&project.assert_refused(&["keys", "add", "--key", &file]), "no passphrase");
    }
    project.person().aidlc(&["keys", "add"]);
    let listed = project.json(&["keys", "list"]);
    assert_eq!((listed.as_array().unwrap().len(), project.dirty()), (1, String::new()));
    project.aidlc(&["keys", "remove", listed[0]["fingerprint"].as_str().unwrap()]);
    assert_eq!(project.json(&["keys", "list"]), serde_json::json!([]));
}

#[test]
fn a_base_that_was_never_pushed_has_a_remedy_that_works() {
    let project = Project::new();
    project.add_remote();
    project.write("notes.txt", "Only here\n");
    project.commit("Not pushed");
    project.finish_and_sign();
    let against_remote = || project.verify_with(&["--base", "origin/main"]);
    let findings = against_remote().report["findings"].clone();
    let unproven = crate::room::items(&findings).iter().find(|finding| finding["rule"] == "unproven").unwrap();
    project
        .person()
        .command("sh")
        .args(["-c", &format!("{} --yes", unproven["remedy"].as_str().unwrap())])
        .assert()
        .success();
    assert_eq!(against_remote().code, 0);
}

#[test]
fn once_the_base_has_taken_part_of_the_work_a_new_signature_holds() {
    let project = signed();
    project.replace(SOURCE, "line_3 = 3", "line_3 = 33");
    project.commit("Review fix");
    project.sign();
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.assert_verify_finds("work-changed");
    project.sign();
    project.assert_verifies();
    project.git(&["rebase", "main"]);
    project.assert_verifies();
}
