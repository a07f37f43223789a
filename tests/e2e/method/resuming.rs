//! Parking an intent, and taking it up again here or elsewhere.

use crate::room::{Printed, Project, SOURCE, assert_omits, assert_says};

fn parked_in_code_generation() -> Project {
    let p = Project::in_code();
    p.aidlc(&["park"]);
    p
}

#[test]
fn resume_goes_on_where_the_work_stopped() {
    let p = parked_in_code_generation();
    assert_says(&p.brief(), "fix-add is parked at Code Generation");
    p.assert_refused(&["submit"]);
    p.aidlc(&["resume"]);
    assert_eq!(p.next()["writes_code"], true);
}

#[test]
fn resume_can_redo_the_stage() {
    let p = parked_in_code_generation();
    p.aidlc(&["resume", "--redo"]);
    let next = p.next();
    assert_eq!([&next["stage"], &next["part"]], ["code-generation", "plan"]);
}

#[test]
fn resume_can_jump_back() {
    let p = parked_in_code_generation();
    p.aidlc(&["resume", "--jump", "2.3"]);
    assert_eq!(p.state_of("requirements-analysis"), "active");
}

#[test]
fn resume_can_jump_forward_on_the_persons_words() {
    let p = parked_in_code_generation();
    p.say("carry on");
    p.try_aidlc(&["resume", "--jump", "3.6"]).code(1);
    p.try_aidlc(&["resume", "--jump", "no-such-stage"]).code(1);
    assert_eq!(p.status()["status"], "parked");
    p.on_words("jump to 3.6", &["resume", "--jump", "3.6"]);
    assert_eq!(p.state_of("build-and-test"), "active");
}

#[test]
fn resume_can_start_afresh_beside_the_intent() {
    let p = parked_in_code_generation();
    p.aidlc(&["resume", "--fresh", "fix it better"]);
    assert_eq!(p.status()["intent"]["label"], "fix-it-better");
    assert_eq!(p.json(&["status", "--intent", "fix-add"])["status"], "parked");
}

#[test]
fn another_clone_resumes_from_its_trunk() {
    let p = parked_in_code_generation();
    let other = p.clone_to("other", &["--branch", "main"]);
    other.aidlc(&["init"]);
    other.aidlc(&["resume"]);
    assert_eq!((other.branch(), &other.next()["writes_code"]), (p.branch(), &true.into()));
    other.assert_completes();
}

#[test]
fn the_rest_goes_on_after_a_part_was_squashed() {
    let p = Project::at_stage("code-generation");
    p.sign();
    p.assert_verifies();
    let first = p.branch();
    p.squash_onto_main();
    p.aidlc(&["resume"]);
    assert_ne!(p.branch(), first);
    assert_eq!(p.next()["stage"], "code-generation");
    p.assert_completes();
}

#[test]
fn a_brief_warns_once_if_the_intent_moved_during_a_compaction() {
    let p = Project::new();
    p.start();
    let compact = || {
        let payload = r#"{"hook_event_name": "PreCompact", "trigger": "auto"}"#;
        p.aidlc_command(&["hook", "compact"]).write_stdin(payload).assert().success();
    };
    compact();
    assert_omits(&p.brief(), "has moved");
    compact();
    p.aidlc(&["skip", "we know the code"]);
    assert_says(&p.brief(), "has moved since the context was compacted at reverse-engineering");
    assert_omits(&p.brief(), "has moved");
}

#[test]
fn a_clone_without_hooks_is_told_so_until_it_has_them() {
    let p = parked_in_code_generation();
    let other = p.clone_to("other", &["--branch", "main"]);
    assert_says(&other.try_aidlc(&["resume"]).success().err(), "git aidlc init");
    assert!(other.aidlc(&["init"]).ends_with("git aidlc next\n"));
    assert_eq!(other.try_aidlc(&["park"]).success().err(), "");
}

#[test]
fn park_names_the_work_that_a_push_would_leave_behind() {
    let p = Project::in_code();
    p.edit_line(1);
    assert_says(&p.try_aidlc(&["park"]).success().err(), SOURCE);
    p.aidlc(&["resume"]);
    p.try_commit("Half a step", &["--trailer", "AIDLC-Step: 1 wip"]).success();
    assert_eq!(p.try_aidlc(&["park"]).success().err(), "");
}
