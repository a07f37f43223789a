//! What a signature covers, and what it survives.

use crate::room::{Project, SOURCE, assert_says, items};

#[test]
fn it_survives_a_base_that_edits_and_renames_the_same_file() {
    let project = Project::signed();
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.assert_verifies();
    project.git(&["merge", "--no-edit", "main"]);
    project.assert_verifies();
    project.on_main(|| {
        project.git(&["mv", SOURCE, "src/sums.py"]);
        project.commit("Rename it");
    });
    project.assert_verifies();
    project.git(&["rebase", "main"]);
    project.assert_verifies();
}

#[test]
fn any_other_change_needs_a_new_one() {
    let project = Project::signed();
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
fn an_event_after_it_needs_a_new_one() {
    let project = Project::signed();
    project.aidlc(&["set", "--depth", "standard"]);
    project.assert_verify_finds("unproven");
}

#[test]
fn a_gates_signature_covers_all_that_came_before() {
    let project = Project::at_stage("build-and-test");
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
    let project = Project::signed();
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
    let project = Project::signed();
    let record = project.record();
    project.squash_onto_main();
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
    let project = Project::signed();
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
    let project = Project::signed();
    assert_says(&project.assert_cannot_run(&["verify", "--base", "HEAD"]), "--head");
    assert_says(&project.assert_cannot_run(&["verify", "--base", "main~1"]), "no policy");
    project.change_main(SOURCE, "line_30 = 30", "other = 1\nline_30 = 30");
    assert_says(&project.assert_cannot_run(&["verify"]), "git merge");
}

#[test]
fn replace_refs_change_no_verdict() {
    let project = Project::signed();
    let good = project.head();
    project.append(SOURCE, "steal()\n");
    project.commit("One more thing");
    project.git(&["replace", "HEAD", &good]);
    project.assert_verify_finds("work-changed");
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
    let unproven = items(&findings).iter().find(|finding| finding["rule"] == "unproven").unwrap();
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
    let project = Project::signed();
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
