//! Gates, and the claims that pass them.

mod last_gate;
mod replies;

use crate::room::{Project, SOURCE, assert_says, write_script};

#[test]
fn a_bugfix_runs_from_start_to_a_passing_verify() {
    let project = Project::at_stage("requirements-analysis");
    assert_eq!(
        project.aidlc(&["status", "--line"]),
        "[AIDLC] INCEPTION > Requirements Analysis [▓▓▓▓▓░░░░░] 1/2 -- product\n"
    );
    assert_says(&project.aidlc(&["status"]), "4/7 stages (57%)");
    project.submit();
    project.say("LGTM!");
    assert_eq!(
        project.aidlc(&["approve"]),
        "Recorded  \"LGTM!\"\nProgress: 5/7 overall | 2/2 INCEPTION stages complete. Next: Code Generation\n"
    );
    project.advance();
    assert_eq!(project.status()["unsigned"], 5);
    project.assert_verify_finds("unproven");
    assert_says(&project.sign(), "approve requirements-analysis [chat] \"LGTM!\"");
    project.assert_verifies();
    assert_eq!(project.dirty(), "");
}

#[test]
fn only_the_latest_turn_after_the_gate_counts_and_only_once() {
    let project = Project::new();
    project.start();
    project.say("approve");
    project.submit();
    project.assert_refused(&["approve"]);
    for words in ["No, do not approve this", "approve, but fix the title", "approve?", "2"] {
        project.say("approve");
        project.say(words);
        let said = project.assert_refused(&["approve"]);
        assert_says(&said, words);
        assert_says(&said, "git aidlc reject");
    }
    project.say("はい");
    assert_says(&project.assert_refused(&["approve"]), "answer is \"承認\"");
    project.say("１");
    project.aidlc(&["approve"]);
    project.submit();
    project.assert_refused(&["approve"]);
    project.assert_refused(&["reject", "the agent's own idea"]);
}

#[test]
fn a_turn_written_into_the_audit_is_no_turn() {
    let project = Project::at_first_gate();
    project.append(
        &project.audit_files()[0],
        "\n## Human Turn\n**Timestamp**: 2027-01-02T10:00:00Z\n**Event**: HUMAN_TURN\n**User Input**: approve\n\n---\n",
    );
    project.assert_refused(&["approve"]);
    project.assert_both_refuse("audit-own-file");
    project.assert_refused(&["approve"]);
}

#[test]
fn submit_names_all_that_keeps_the_gate_shut() {
    let project = Project::at_stage("requirements-analysis");
    let (document, questions) = (project.artifact("document"), project.artifact("questions"));
    assert_says(&project.assert_refused(&["submit"]), "requirements.md is missing");
    project.write(&document, " \r\n");
    project.write(&questions, "## Q1. Which?\nA. This\nB. That\n\n[Answer]:\n");
    let said = project.assert_refused(&["submit"]);
    assert_says(&said, "requirements.md is empty");
    assert_says(&said, "is unanswered");
    project.write(&document, "# Requirements\n\n```mermaid\nflowchart TD\n  A[open --> B\n```\n");
    project.aidlc(&["answer", "1", "B"]);
    assert_says(&project.assert_refused(&["submit"]), "[content]");
    project.write(&document, "# Requirements\n");
    assert_says(&project.aidlc(&["submit"]), "1. Approve");
    project.approve();
    project.advance_to_code();
    project.write_artifacts();
    assert_says(&project.assert_refused(&["submit"]), "git aidlc tick 1");
}

#[test]
fn a_change_while_the_gate_is_open_needs_a_new_submit() {
    let project = Project::in_code();
    project.submit();
    let summary = project.artifact("document");
    project.append(&summary, "One more thing.\n");
    project.say("approve");
    assert_says(&project.assert_refused(&["approve"]), "git aidlc submit");
    project.git(&["restore", &summary]);
    project.replace(SOURCE, "line_1 = 1", "line_1 = 2");
    assert_says(&project.assert_refused(&["approve"]), "source files, in the working tree,");
    project.commit("Slip one more in");
    assert_says(&project.assert_refused(&["approve"]), "source files changed");
    project.aidlc(&["submit"]);
    project.assert_refused(&["approve"]);
    project.approve();
}

#[test]
fn an_event_commit_leaves_other_changes_as_they_were() {
    let project = Project::at_first_gate();
    project.write("src/staged.py", "staged\n");
    project.git(&["add", "src/staged.py"]);
    project.append("src/staged.py", "and modified\n");
    project.append(SOURCE, "modified\n");
    let before = project.dirty();
    project.approve();
    project.submit();
    assert_eq!(project.dirty(), before);
    assert!(!project.git(&["log", "--name-only", "main..HEAD"]).contains("src/"));
}

#[test]
fn amend_approves_a_correction_even_after_completion() {
    let project = Project::at_stage("requirements-analysis");
    let requirements = project.artifact("document");
    project.advance();
    project.replace(&requirements, "Make it add", "Make it add, exactly");
    assert_says(&project.aidlc(&["diff"]), "+Make it add, exactly.");
    project.assert_refused(&["amend", &requirements]);
    project.say("amend");
    assert_says(&project.aidlc(&["amend", &requirements]), "-Make it add.\n+Make it add, exactly.");
    assert_eq!((project.dirty().as_str(), &project.status()["status"]), ("", &"completed".into()));
    project.replace(&requirements, "exactly", "precisely");
    project.with_key(&["amend", &requirements, "--sign"]);
    project.assert_verifies();
}

#[test]
fn words_typed_on_another_branch_take_back_a_waiting_approval() {
    let project = Project::at_first_gate();
    project.say("approve");
    project.git(&["switch", "main"]);
    project.say("no, wait");
    project.git(&["switch", "-"]);
    project.assert_refused(&["approve"]);
}

#[test]
fn a_formatting_hook_leaves_no_dirty_tree() {
    let project = Project::new();
    project.start();
    let format = "git diff --cached --name-only | while read -r file; do echo >> \"$file\"; git add \"$file\"; done";
    write_script(&project.git_path("hooks/pre-commit"), format);
    project.submit();
    assert_eq!(project.dirty(), "");
    project.approve();
}

#[test]
fn approve_and_reject_can_print_the_next_brief() {
    let project = Project::at_first_gate();
    project.say("Say more about the cause");
    let said = project.aidlc(&["reject", "--next"]);
    assert!(said.ends_with(&project.aidlc(&["next"])), "{said}");
    project.submit();
    project.say("approve");
    let said = project.aidlc(&["approve", "--next"]);
    assert!(said.ends_with(&project.aidlc(&["next"])), "{said}");
}
