//! `AIDLC_LOG`: what it tells of a refusal, and what it must never hold.

use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says};

fn log_lines(printed: &str) -> String {
    let logged = printed.lines().filter(|line| line.contains(" DEBUG ") || line.contains(" TRACE "));
    logged.collect::<Vec<_>>().join("\n")
}

#[test]
fn the_log_tells_why_a_hook_refused() {
    let project = Project::at_first_gate();
    project.append(SOURCE, "# too early\n");
    let log = log_lines(&project.with_env("AIDLC_LOG", "1").try_commit("fix: early", &[]).failure().err());
    assert_says(&log, "found the trunk trunk=main");
    assert_says(&log, "the policy is the trunk's");
    assert_says(&log, &format!("found the intent id={}", project.status()["intent"]["id"].as_str().unwrap()));
    assert_says(&log, "permits to change source freely=false plans=0");
    assert_says(&log, "rule=audit-append-only topic=Audit findings=0");
    assert_says(&log, "rule=code-before-gate topic=Source findings=1");
}

#[test]
fn the_log_tells_that_a_branch_has_no_intent() {
    let project = Project::new();
    project.append(SOURCE, "# free\n");
    let log = project.with_env("AIDLC_LOG", "1").try_commit("fix: free", &[]).success().err();
    assert_says(&log, "the branch has no intent");
}

#[test]
fn the_log_is_off_unless_asked_for_and_never_on_standard_output() {
    let project = Project::at_first_gate();
    let quiet = project.try_aidlc(&["verify", "--format", "json"]);
    assert_eq!(log_lines(&quiet.err()), "");
    for off in ["", "0", "off"] {
        assert_eq!(project.with_env("AIDLC_LOG", off).try_aidlc(&["verify", "--format", "json"]).err(), quiet.err());
    }
    let logged = project.with_env("AIDLC_LOG", "1").try_aidlc(&["verify", "--format", "json"]);
    assert_says(&logged.err(), "rule=incomplete");
    assert_eq!(logged.out(), quiet.out());
}

#[test]
fn the_log_holds_none_of_a_persons_words() {
    let project = Project::new();
    let logged = project.with_env("AIDLC_LOG", "trace");
    let mut printed = logged.try_aidlc(&["start", "Fix the quokka", "--scope", "bugfix"]).success().err();
    project.submit();
    project.say("Mention the quokka");
    printed += &logged.try_aidlc(&["reject"]).success().err();
    project.advance_to_code();
    project.append(SOURCE, "# more\n");
    printed += &logged.try_commit("fix: the quokka", &[]).failure().err();
    printed += &logged.try_commit("fix: the quokka\n\nAIDLC-Step: 1 wip", &[]).success().err();
    printed += &logged.try_aidlc(&["verify"]).err();
    let log = log_lines(&printed);
    assert_says(&log, "freely=false plans=1");
    assert_omits(&log, "quokka");
}
