//! The audit, the view and the route are marked as generated, and nothing else is.

use crate::room::{GitSetup, Project};

const SHARED: &str = "aidlc/.gitattributes";

/// A project that was set up before there was a shared file.
fn without_the_shared_file() -> Project {
    let project = Project::new();
    if project.path(SHARED).exists() {
        project.git(&["rm", SHARED]);
        project.commit_past_hooks("Go without attributes");
    }
    project
}

fn assert_marked(project: &Project, record: &str) {
    for path in project.git(&["ls-files", record]).lines() {
        let name = path.strip_prefix(record).unwrap();
        let is_generated = name.starts_with("/audit/") || ["/aidlc-state.md", "/route.yaml"].contains(&name);
        for attribute in ["linguist-generated", "gitlab-generated"] {
            let found = project.git(&["check-attr", attribute, "--", path]);
            assert_eq!(found.ends_with(": set"), is_generated, "{found}");
        }
    }
}

#[test]
fn the_trunk_of_a_new_project_has_the_marks_before_any_intent() {
    let project = Project::signed();
    assert_marked(&project, &project.record());
    // A sparse checkout may not be able to stage the shared file, so there each record brings its own.
    let is_shared = !GitSetup::SparseIndex.is_chosen();
    assert_eq!(project.git(&["ls-tree", "--name-only", "main", SHARED]) == SHARED, is_shared);
    assert_eq!(project.git(&["diff", "--name-only", "main"]).contains(".gitattributes"), !is_shared);
}

#[test]
fn in_an_older_project_each_intent_brings_its_own_and_a_revert_leaves_the_others() {
    let project = without_the_shared_file();
    project.aidlc(&["start", "--scope", "bugfix", "other work"]);
    let other_branch = project.branch();
    let other_record = project.record();
    project.git(&["switch", "main"]);
    project.start();
    assert_marked(&project, &project.record());
    project.advance();
    project.sign();
    project.assert_verifies();
    project.squash_onto_main();

    project.git(&["switch", "main"]);
    let first = project.head();
    project.plain_git(&["merge", "--no-edit", &other_branch]);
    project.plain_git(&["revert", "--no-edit", &first]);
    assert!(project.path(&other_record).join("route.yaml").exists());
    assert_marked(&project, &other_record);
}

#[test]
fn repair_brings_back_the_marks_of_a_removed_record() {
    let project = without_the_shared_file();
    project.start();
    project.git(&["rm", "-r", "--", &project.record()]);
    project.aidlc(&["repair"]);
    assert_eq!(project.dirty(), "");
}

#[test]
fn a_team_can_keep_the_files_unfolded() {
    let project = Project::new();
    project.write(SHARED, "* -linguist-generated\n");
    project.commit_past_hooks("Show everything");
    project.start();
    let route = format!("{}/route.yaml", project.record());
    assert!(project.git(&["check-attr", "linguist-generated", "--", &route]).ends_with(": unset"));
}
