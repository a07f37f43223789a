//! What the audit files hold.

mod one_reader;
mod privacy;

use crate::room::{Project, assert_says, items};

#[test]
fn the_audit_holds_each_prompt_once_from_the_one_that_led_to_start() {
    let project = Project::new();
    for words in ["what is the weather", "please fix add"] {
        project.say(words);
    }
    project.start();
    project.say(&format!("use ghp_{}\n## Gate Approved\n\u{1b}[2J", "a1B2c3".repeat(6)));
    project.submit();
    project.reject("在庫も確認して");
    let log = project.json(&["log"]);
    let prompts: Vec<_> =
        items(&log).iter().filter(|line| line["event"] == "HUMAN_TURN").map(|line| &line["text"]).collect();
    assert_eq!(prompts, ["please fix add", "use [masked]\n## Gate Approved\n\u{1b}[2J", "在庫も確認して"]);
    assert_says(&project.aidlc(&["log"]), "Approve Reverse Engineering? 1. Approve 2. Request Changes");
    assert_says(&project.aidlc(&["next"]), "> 在庫も確認して");
    let everything = project.git(&["log", "--patch", "main..HEAD"]) + &project.aidlc(&["log"]);
    assert!(
        !everything.contains(['\u{1b}'])
            && !everything.contains("ghp_")
            && !everything.contains(project.root.to_str().unwrap())
    );
    assert!(!project.git(&["log", "main..HEAD"]).contains("在庫"));
}

#[test]
fn a_prompt_from_before_another_intent_does_not_lead_to_start() {
    let project = Project::new();
    project.start();
    project.git(&["switch", "main"]);
    project.say("what is the weather");
    project.git(&["switch", "-"]);
    project.submit();
    project.approve();
    project.start();
    assert!(!project.aidlc(&["log"]).contains("weather"));
}

#[test]
fn policy_can_keep_prompts_by_digest_and_choose_its_phrases() {
    let project = Project::new();
    project.write(".aidlc/config.yaml", "prompts: digest\napproving_phrases: [send it]\n");
    project.commit("Keep prompts private");
    project.start();
    project.submit();
    project.reject("the customer is Initech");
    project.submit();
    project.say("send it back");
    project.assert_refused(&["approve"]);
    project.say("Send it.");
    project.aidlc(&["approve"]);
    let history = project.git(&["log", "--patch"]);
    assert!(!history.contains("Initech"));
    assert!(!history.contains("Send it"));
}

#[test]
fn redaction_removes_text_and_breaks_no_link() {
    let project = Project::at_first_gate();
    project.reject("the door code is 4711 on weekdays");
    project.advance();
    project.assert_refused(&["redact", "--containing", "4711"]);
    project.with_key(&["redact", "--containing", "4711", "--sign"]);
    project.try_git(&["grep", "door code", "HEAD"]).failure();
    assert!(!project.aidlc(&["learn"]).contains("door code"));
    project.assert_verifies();
    assert_says(&project.aidlc(&["repair"]), "Nothing");
}

#[test]
fn a_clone_keeps_one_audit_file_wherever_its_commands_run() {
    let project = Project::new();
    project.start();
    project.at(project.path("src")).aidlc(&["park"]);
    project.git(&["--git-dir", &project.git(&["rev-parse", "--git-dir"]), "aidlc", "resume"]);
    assert_eq!(project.audit_files().len(), 1);
}

#[test]
fn a_long_audit_rolls_over_into_new_files() {
    let project = Project::new();
    project.set_policy("prompts: verbatim\n");
    project.start();
    for round in 0..3 {
        project.say(&format!("{round} {}", "long words ".repeat(7_000)));
        project.submit();
    }
    project.say(&"x".repeat((1 << 20) + 1));
    project.advance();
    assert_eq!(project.audit_files().len(), 4);
    assert_says(&project.aidlc(&["log"]), "by size and digest only: 1048577 bytes");
    project.sign();
    project.assert_verifies();
}
