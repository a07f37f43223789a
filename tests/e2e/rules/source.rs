//! When source may change, and how a commit names its step.

use crate::room::{Printed, Project, SOURCE, assert_says, write_script};

fn coding() -> (Project, String) {
    let project = Project::at_stage("code-generation");
    let plan = project.artifact("plan");
    project.advance_to_code();
    (project, plan)
}

#[test]
fn early_code_is_refused_but_taking_it_back_is_not() {
    let project = Project::at_stage("code-generation");
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    project.assert_both_refuse("code-before-gate");
    project.replace(SOURCE, "line_1 = 2", "line_1 = 1");
    project.commit("Take it back");
    project.advance_to_code();
    project.aidlc(&["park"]);
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    assert_says(&project.assert_hook_refuses("code-before-gate"), "git aidlc resume");
}

#[test]
fn exemptions_come_from_the_trunk() {
    let project = Project::at_stage("requirements-analysis");
    project.write(".aidlc/config.yaml", "exempt: [src/**]\n");
    project.commit("Loosen the policy");
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    project.assert_hook_refuses("code-before-gate");
    project.git(&["branch", "--force", "main", "HEAD"]);
    project.commit("Now it is exempt");
}

#[test]
fn a_source_change_names_its_step() {
    let (project, plan) = coding();
    let commit_with = |trailer: &str| project.try_commit("Work", &["--trailer", &format!("AIDLC-Step: {trailer}")]);
    project.edit_line(1);
    assert_says(&project.assert_hook_refuses("checkbox"), "git aidlc tick 1");
    commit_with("1").failure();
    commit_with("7 wip").failure();
    commit_with("Step 1 wip").success();
    project.edit_line(2);
    project.aidlc(&["tick", "1"]);
    project.commit("Finish the first");
    assert_eq!(
        (project.trailers("AIDLC-Step", "-1"), project.trailers("AIDLC-Stage", "-1")),
        (vec!["1".into()], vec!["code-generation".into()])
    );
    project.edit_line(3);
    commit_with("1").success();
    project.edit_line(4);
    project.commit("fixup! Work");
    project.edit_line(5);
    project.commit("One\n\nAIDLC-Step: 2 wip\n\nAnother, squashed into it");
    project.replace(&plan, "[x] 1", "[ ] 1");
    project.assert_both_refuse("checkbox");
    project.assert_completes();
}

#[test]
fn source_needs_its_route_approved_to_the_merge_point() {
    let (project, _) = coding();
    project.advance_to("build-and-test");
    project.sign();
    project.assert_verify_finds("incomplete");
    project.aidlc(&["abandon"]);
    project.sign();
    project.assert_verify_finds("incomplete");
    project.with_key(&["waive", "good enough as it is", "--yes"]);
    project.assert_verifies();
}

#[test]
fn documents_alone_may_merge_early() {
    let project = Project::at_stage("code-generation");
    project.sign();
    project.assert_verifies();
}

#[test]
fn taking_early_code_back_is_no_second_slip() {
    let project = Project::at_stage("requirements-analysis");
    project.write("src/early.py", "early\n");
    project.commit_past_hooks("Too early");
    project.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(project.verify().report["findings"].to_string().matches("code-before-gate").count(), 1);
}

#[test]
fn a_refusal_comes_before_the_editor_and_does_not_rest_on_another_hook() {
    let project = Project::at_stage("requirements-analysis");
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    let edited = project.with_env("GIT_EDITOR", "touch opened; true").try_git(&["commit", "--all"]).failure();
    assert_says(&edited.err(), "code-before-gate");
    assert!(!project.path("opened").exists());
    write_script(&project.git_path("hooks/commit-msg"), "true");
    project.assert_hook_refuses("code-before-gate");
}
