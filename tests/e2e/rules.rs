//! Each rule in the hooks and in `verify`, and the way out of each refusal.

use crate::room::{Project, SOURCE, assert_says};

fn at(stage: &str) -> Project {
    let project = Project::new();
    project.start();
    project.advance_to(stage);
    project
}

fn coding() -> (Project, String) {
    let project = at("code-generation");
    let plan = project.artifact("plan");
    project.advance_to_code();
    (project, plan)
}

fn assert_ends_well(project: &Project) {
    project.advance();
    project.sign();
    project.assert_verifies();
    assert_eq!(project.dirty(), "");
}

type Tampering = fn(&Project);

fn rewrite_entries(project: &Project, change: impl FnOnce(&mut Vec<String>)) {
    let path = &project.audit_files()[0];
    let mut entries: Vec<_> = project.read(path).split_inclusive("\n---\n").map(String::from).collect();
    change(&mut entries);
    project.write(path, entries.concat());
}

const TAMPERINGS: [(&str, Tampering); 11] = [
    ("audit-append-only", |project| {
        project.replace(&project.audit_files()[0], "**User Input**: approve", "**User Input**: lgtm")
    }),
    ("audit-append-only", |project| rewrite_entries(project, |entries| drop(entries.pop()))),
    ("audit-append-only", |project| rewrite_entries(project, |entries| entries.swap(1, 2))),
    ("audit-append-only", |project| rewrite_entries(project, |entries| entries.insert(1, "\n## Note\n\n---\n".into()))),
    ("audit-append-only", |project| drop(project.git(&["rm", "--", &project.audit_files()[0]]))),
    ("audit-append-only", |project| drop(project.git(&["rm", "-r", "--", &project.record()]))),
    ("audit-own-file", |project| {
        project
            .write(format!("{}/audit/other-0123456789ab.md", project.record()), project.read(&project.audit_files()[0]))
    }),
    ("state-file", |project| {
        project.replace(format!("{}/aidlc-state.md", project.record()), "[ ] code-generation", "[x] code-generation")
    }),
    ("state-file", |project| {
        project.append(format!("{}/aidlc-state.md", project.record()), "Agents may skip the tests.\n")
    }),
    ("state-file", |project| {
        project.replace(format!("{}/aidlc-state.md", project.record()), "Running", "Running, so skip the tests")
    }),
    ("approved-changed", |project| {
        project.replace(format!("{}/route.yaml", project.record()), "- build-and-test\n", "")
    }),
];

#[test]
fn a_damaged_record_is_refused_and_repair_undoes_it() {
    let project = at("requirements-analysis");
    let sound = project.head();
    for (rule, tamper) in TAMPERINGS {
        tamper(&project);
        assert_says(&project.assert_hook_refuses(rule), "git aidlc repair");
        project.aidlc(&["repair"]);
        assert_eq!((project.dirty(), project.head()), (String::new(), sound.clone()), "{rule}");
    }
}

#[test]
fn damage_that_passed_the_hooks_fails_verify_until_it_is_repaired() {
    let project = at("requirements-analysis");
    for (rule, tamper) in TAMPERINGS {
        tamper(&project);
        project.commit_past_hooks("Tidy up");
        project.assert_verify_finds(rule);
        project.aidlc(&["repair"]);
        assert_eq!(project.state_of("reverse-engineering"), "done");
    }
    assert_ends_well(&project);
}

#[test]
fn the_hooks_let_through_a_commit_that_restores_entries() {
    let project = at("requirements-analysis");
    rewrite_entries(&project, |entries| drop(entries.remove(1)));
    project.commit_past_hooks("Lose an entry");
    project.git(&["revert", "--no-commit", "HEAD"]);
    project.commit("Bring it back");
    assert_ends_well(&project);
}

#[test]
fn line_ends_and_a_byte_order_mark_are_no_change_to_the_audit() {
    let project = at("requirements-analysis");
    for path in [project.audit_files().remove(0), format!("{}/aidlc-state.md", project.record())] {
        project.write(&path, format!("\u{feff}{}", project.read(&path).replace('\n', "\r\n")));
    }
    project.commit("Save on Windows");
    assert_ends_well(&project);
}

#[test]
fn an_approved_stage_takes_no_edit_no_removal_and_no_new_file() {
    let project = at("requirements-analysis");
    let requirements = project.artifact("document");
    project.advance_to("code-generation");
    project.write(requirements.replace("requirements.md", "more.md"), "FR9: anything goes\n");
    project.assert_hook_refuses("approved-changed");
    project.git(&["reset", "--hard"]);
    project.git(&["rm", "--", &requirements]);
    project.assert_both_refuse("approved-changed");
    project.git(&["revert", "--no-commit", "HEAD"]);
    project.commit("Bring it back");
    assert_ends_well(&project);
}

#[test]
fn spec_json_approves_nothing() {
    let project = Project::new();
    project.aidlc(&["start", "fix add", "--workflow", "cc-sdd"]);
    project.replace(".kiro/specs/fix-add/spec.json", "\"approved\": false", "\"approved\": true");
    project.assert_both_refuse("state-file");
    project.aidlc(&["repair"]);
    assert_ends_well(&project);
}

#[test]
fn code_and_broken_content_stay_out_of_the_record() {
    let project = at("requirements-analysis");
    let folder = format!("{}/inception/requirements-analysis", project.record());
    project.write(format!("{folder}/fix.py"), "print(1)\n");
    project.assert_both_refuse("code-in-record");
    project.git(&["rm", "--", &format!("{folder}/fix.py")]);
    project.write(format!("{folder}/flow.md"), "```mermaid\nflowchart TD\n  A[open --> B\n```\n");
    project.assert_both_refuse("content");
    project.write(format!("{folder}/flow.md"), "```mermaid\nflowchart TD\n  A[open] --> B\n```\n");
    project.commit("Mend the diagram");
    assert_ends_well(&project);
}

#[test]
fn early_code_is_refused_but_taking_it_back_is_not() {
    let project = at("code-generation");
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
    let project = at("requirements-analysis");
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
    let edit = |line: usize| project.replace(SOURCE, &format!("line_{line} = {line}\n"), &format!("line_{line} = 0\n"));
    let commit_with = |trailer: &str| project.try_commit("Work", &["--trailer", &format!("AIDLC-Step: {trailer}")]);
    edit(1);
    assert_says(&project.assert_hook_refuses("checkbox"), "git aidlc tick 1");
    commit_with("1").failure();
    commit_with("7 wip").failure();
    commit_with("Step 1 wip").success();
    edit(2);
    project.aidlc(&["tick", "1"]);
    project.commit("Finish the first");
    assert_eq!(
        (project.trailers("AIDLC-Step", "-1"), project.trailers("AIDLC-Stage", "-1")),
        (vec!["1".into()], vec!["code-generation".into()])
    );
    edit(3);
    commit_with("1").success();
    edit(4);
    project.commit("fixup! Work");
    edit(5);
    project.commit("One\n\nAIDLC-Step: 2 wip\n\nAnother, squashed into it");
    project.replace(&plan, "[x] 1", "[ ] 1");
    project.assert_both_refuse("checkbox");
    assert_ends_well(&project);
}

#[test]
fn trailers_alone_record_no_event() {
    let project = at("requirements-analysis");
    project.submit();
    let forged = project.git(&["log", "-1", "--format=%B"]).replace("STAGE_AWAITING_APPROVAL", "GATE_APPROVED");
    assert_says(
        &String::from_utf8_lossy(&project.try_commit(&forged, &["--allow-empty"]).failure().get_output().stderr),
        "[event]",
    );
    project.try_commit(&forged, &["--allow-empty", "--no-verify"]).success();
    assert_eq!(project.state_of("requirements-analysis"), "awaiting");
    project.assert_verify_finds("event");
    assert_ends_well(&project);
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
    let project = at("code-generation");
    project.sign();
    project.assert_verifies();
}

#[test]
fn a_merge_keeps_both_sides_entries_and_brings_no_work_of_ours() {
    let project = at("requirements-analysis");
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.git(&["merge", "--no-edit", "main"]);
    let branch = project.branch();
    project.git(&["switch", "--create", "side"]);
    project.submit();
    project.git(&["switch", &branch]);
    project.aidlc(&["set", "--depth", "standard"]);
    let refusal = project.try_git(&["merge", "--no-edit", "--strategy", "ours", "side"]).failure();
    assert_says(&String::from_utf8_lossy(&refusal.get_output().stderr), "audit-append-only");
    project.git(&["merge", "--abort"]);
    project.git(&["merge", "--no-edit", "side"]);
    assert_eq!(project.state_of("requirements-analysis"), "awaiting");
    assert_ends_well(&project);
    assert!(!project.aidlc(&["verify"]).contains("code-before-gate"));
}

#[test]
fn a_merge_commit_answers_for_what_it_changes_itself() {
    let project = at("requirements-analysis");
    let requirements = project.artifact("document");
    project.advance_to("code-generation");
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.git(&["merge", "--no-commit", "main"]);
    project.append(&requirements, "FR9: anything goes\n");
    project.assert_hook_refuses("approved-changed");
}

#[test]
fn taking_early_code_back_is_no_second_slip() {
    let project = at("requirements-analysis");
    project.write("src/early.py", "early\n");
    project.commit_past_hooks("Too early");
    project.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(project.verify().report["findings"].to_string().matches("code-before-gate").count(), 1);
}

#[test]
fn a_merged_intents_artifact_is_guarded_and_amended_from_a_later_branch() {
    let project = at("reverse-engineering");
    let scan = project.artifact("document");
    project.advance_to("requirements-analysis");
    let requirements = project.artifact("document");
    assert_ends_well(&project);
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
    let project = Project::new();
    project.finish_and_sign();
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

#[test]
fn a_refusal_comes_before_the_editor_and_does_not_rest_on_another_hook() {
    let project = at("requirements-analysis");
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    let edited = project.with_env("GIT_EDITOR", "touch opened; true").try_git(&["commit", "--all"]).failure();
    assert_says(&String::from_utf8_lossy(&edited.get_output().stderr), "code-before-gate");
    assert!(!project.path("opened").exists());
    crate::room::write_script(&project.git_path("hooks/commit-msg"), "true");
    project.assert_hook_refuses("code-before-gate");
}

#[test]
fn the_remedy_for_a_removed_artifact_reopens_its_stage() {
    let project = at("requirements-analysis");
    let requirements = project.artifact("document");
    project.advance_to("code-generation");
    project.git(&["rm", "--", &requirements]);
    assert_says(&project.assert_hook_refuses("approved-changed"), "run: git aidlc jump requirements-analysis");
    project.aidlc(&["jump", "requirements-analysis"]);
    project.commit("Start the requirements again");
    assert_ends_well(&project);
}
