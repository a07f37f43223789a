//! Merges, squashes and reverts.

use crate::room::{Printed, Project, SOURCE, assert_says};

#[test]
fn a_merge_keeps_both_sides_entries_and_brings_no_work_of_ours() {
    let project = Project::at_stage("requirements-analysis");
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.git(&["merge", "--no-edit", "main"]);
    let branch = project.branch();
    project.git(&["switch", "--create", "side"]);
    project.submit();
    project.git(&["switch", &branch]);
    project.aidlc(&["set", "--depth", "standard"]);
    let refusal = project.try_git(&["merge", "--no-edit", "--strategy", "ours", "side"]).failure();
    assert_says(&refusal.err(), "audit-append-only");
    project.git(&["merge", "--abort"]);
    project.git(&["merge", "--no-edit", "side"]);
    assert_eq!(project.state_of("requirements-analysis"), "awaiting");
    project.assert_completes();
    assert!(!project.aidlc(&["verify"]).contains("code-before-gate"));
}

#[test]
fn a_merge_commit_answers_for_what_it_changes_itself() {
    let project = Project::at_stage("requirements-analysis");
    let requirements = project.artifact("document");
    project.advance_to("code-generation");
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.git(&["merge", "--no-commit", "main"]);
    project.append(&requirements, "FR9: anything goes\n");
    project.assert_hook_refuses("approved-changed");
}

#[test]
fn a_merged_intents_artifact_is_guarded_and_amended_from_a_later_branch() {
    let project = Project::at_stage("reverse-engineering");
    let scan = project.artifact("document");
    project.advance_to("requirements-analysis");
    let requirements = project.artifact("document");
    project.assert_completes();
    project.git(&["switch", "--force-create", "main"]);
    project.start();
    project.append(&requirements, "A correction.\n");
    project.assert_hook_refuses("approved-changed");
    project.append(&scan, "Another.\n");
    for path in [requirements, scan] {
        project.with_key(&["amend", &path, "--sign"]);
    }
    project.assert_verifies();
}

#[test]
fn a_revert_gets_its_waiver_in_its_midst_or_is_repaired_whole() {
    let project = Project::signed();
    let record = project.record();
    project.git(&["reset", "--soft", "main"]);
    project.commit("Fix add");
    project.git(&["switch", "--force-create", "main"]);
    project.git(&["switch", "--create", "undo"]);
    project.git(&["revert", "--no-edit", "HEAD"]);
    project.aidlc(&["repair"]);
    assert_eq!(project.git(&["diff", "--name-only", "main"]), SOURCE);
    project.git(&["reset", "--hard", "main"]);
    project.git(&["revert", "--no-commit", "HEAD"]);
    project.assert_hook_refuses("audit-append-only");
    project.with_key(&["waive", "it broke", "--remove", &record, "--yes"]);
    project.commit("Undo the fix");
    project.sign();
    project.git(&["reset", "--soft", "main"]);
    project.commit("Undo the fix, in one commit");
    project.assert_verifies();
}

#[test]
fn a_squash_of_one_unit_beside_another_is_judged_by_all_of_its_states() {
    let project = Project::new();
    project.start_scope("mvp");
    project.advance_to("functional-design");
    project.aidlc(&["unit", "core"]);
    let unit_branch = project.branch();
    project.advance();
    let own_branch = unit_branch.strip_suffix("-core").unwrap();
    project.with_key(&["sign", "--yes", "--target", own_branch]);
    assert_eq!(project.verify_with(&["--base", own_branch]).code, 0);
    project.git(&["switch", "-"]);
    project.aidlc(&["set", "--depth", "minimal"]);
    project.git(&["merge", "--squash", &unit_branch]);
    project.commit("Build core");
    assert_eq!(project.verify().rules, ["incomplete", "unproven"].map(String::from).into());
}
