//! A skipped stage is never called done or verified, in the pull request or anywhere else.

use crate::room::{Project, assert_says};

#[test]
fn every_count_keeps_skipped_stages_apart() {
    let project = Project::new();
    project.start();
    assert_says(&project.with_key(&["jump", "build-and-test", "--sign"]), "3/7 overall, 3 skipped");
    assert_says(&project.aidlc(&["status", "--line"]), "0/2, 1 skipped");
    project.edit_line(1);
    project.commit("Fix add");
    project.advance();

    let status = project.aidlc(&["status"]);
    assert_says(&status, "4/7 stages done, 3 skipped");
    assert_says(&status, "[----------] 0/2, 2 skipped");
    assert_says(&project.aidlc(&["status", "--line"]), "4/7, 3 skipped");
    assert_says(&project.aidlc(&["intents"]), "4/7  completed, 3 skipped");
    assert_says(&project.aidlc(&["report", "--output", "-"]), "4 of 7 stages, 3 skipped");
    let body = project.aidlc(&["pr", "--dry-run"]);
    assert_says(&body, "4 of 7 stages done, 3 skipped");
    assert_says(&body, "- Skipped: Reverse Engineering, Requirements Analysis, Code Generation");

    let view = project.read(format!("{}/aidlc-state.md", project.record()));
    for line in ["**Completed**: 4", "**Inception**: Skipped", "**Construction**: 1 done, 1 skipped"] {
        assert_says(&view, line);
    }
    for json in [project.status(), project.json(&["intents"])[0].clone()] {
        assert_eq!([&json["done"], &json["skipped"], &json["total"]], [7, 3, 7]);
    }
    project.sign();
    project.assert_verifies();
}
