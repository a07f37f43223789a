//! The state comes from history, however that was rewritten, and from nothing else.

use std::fs;

use crate::room::{Project, SOURCE, assert_says};

fn at_a_plan_gate() -> Project {
    let project = Project::at_stage("code-generation");
    project.submit();
    project
}

#[test]
fn the_state_survives_a_rebase_a_cherry_pick_a_squash_and_a_shallow_clone() {
    let project = at_a_plan_gate();
    let (status, branch) = (project.status(), project.branch());
    assert_eq!(project.clone_to("shallow", &["--depth", "1"]).status()["stages"], status["stages"]);
    project.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    project.git(&["rebase", "main"]);
    assert_eq!(project.status(), status);
    project.git(&["switch", "--create", "picked", "main"]);
    project.git(&["cherry-pick", "-x", &format!("main..{branch}")]);
    assert_eq!(project.status(), status);
    project.git(&["reset", "--soft", "main"]);
    project.commit("All of it");
    assert_eq!(project.status(), status);
    project.assert_completes();
}

#[test]
fn trailers_keep_the_state_when_the_audit_is_lost() {
    let project = at_a_plan_gate();
    let stages = project.status()["stages"].clone();
    project.git(&["rm", "--", &project.audit_files()[0]]);
    project.commit_past_hooks("Tidy up");
    assert_eq!(project.status()["stages"], stages);
    project.say("approve");
    assert_says(&project.assert_refused(&["approve"]), "git aidlc repair");
    project.aidlc(&["repair"]);
    project.aidlc(&["approve"]);
}

#[test]
fn the_cache_changes_no_answer() {
    let project = at_a_plan_gate();
    let (status, cache) = (project.status(), project.git_path("aidlc/cache"));
    for entry in fs::read_dir(&cache).unwrap() {
        let path = entry.unwrap().path();
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"Done\"", "\"Open\"")).unwrap();
    }
    assert_eq!(project.status(), status);
    fs::remove_dir_all(&cache).unwrap();
    assert_eq!(project.status(), status);
    project.git(&["reset", "--hard", "HEAD~1"]);
    assert_eq!(project.state_of("code-generation"), "active");
}

#[test]
fn a_branch_cut_from_the_trunk_has_no_intent_whatever_was_merged() {
    let project = Project::signed();
    let branch = project.branch();
    project.git(&["switch", "main"]);
    project.git(&["merge", "--no-ff", "--no-edit", &branch]);
    project.git(&["switch", "--create", "later"]);
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    project.commit("Unrelated");
    assert!(project.status()["intent"].is_null());
    assert_eq!(project.json(&["status", "--intent", "fix-add"])["status"], "completed");
    project.start();
    assert_eq!(project.status()["intent"]["label"], "fix-add-2");
    assert_eq!(project.state_of("reverse-engineering"), "skipped");
}

#[test]
fn when_two_clones_decide_one_gate_the_rejection_wins() {
    let project = at_a_plan_gate();
    let other = project.clone_to("other", &[]);
    other.aidlc(&["init"]);
    other.reject("split the first step");
    project.approve();
    other.git(&["pull", "--no-rebase", "--no-edit"]);
    assert_eq!((other.state_of("code-generation").as_str(), &other.next()["writes_code"]), ("revising", &false.into()));
    assert_eq!(other.audit_files().len(), 2);
    assert_says(&other.aidlc(&["log"]), "void");
    other.assert_completes();
}

#[test]
fn work_goes_on_in_a_new_branch_after_a_part_was_squashed() {
    let project = Project::at_stage("code-generation");
    project.sign();
    let (branch, merged) = (project.branch(), project.head());
    project.submit();
    project.git(&["switch", "main"]);
    project.git(&["merge", "--squash", &merged]);
    project.commit("Requirements (#1)");
    project.git(&["switch", &branch]);
    project.aidlc(&["resume"]);
    assert_ne!(project.branch(), branch);
    assert_eq!(project.state_of("code-generation"), "awaiting");
    project.assert_completes();
}
