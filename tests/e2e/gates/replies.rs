//! People reply as they speak, and a bare yes answers only the tool's own question.

use crate::room::{Project, assert_says};

#[test]
fn the_first_turn_after_a_gate_approves_in_everyday_words() {
    let project = Project::new();
    project.start();
    for words in ["はい", "ok, go ahead", "Approve (Recommended)", "1で"] {
        project.submit();
        project.say(words);
        assert_says(&project.aidlc(&["approve"]), &format!("Recorded  \"{words}\""));
    }
}

#[test]
fn after_other_talk_only_words_that_approve_count() {
    let project = Project::at_first_gate();
    project.say("Is the minus in the docs too?");
    project.say("ok");
    assert_says(&project.assert_refused(&["approve"]), "didn't come straight after this question");
    project.say("yes");
    project.assert_refused(&["approve"]);
    project.say("lgtm, thanks");
    project.aidlc(&["approve"]);
}

#[test]
fn talk_on_another_branch_comes_between_a_gate_and_a_yes() {
    let project = Project::at_first_gate();
    project.git(&["switch", "main"]);
    project.say("Shall we have lunch?");
    project.git(&["switch", "-"]);
    project.say("yes");
    project.assert_refused(&["approve"]);
}

#[test]
fn resuming_puts_the_gate_again_and_learning_does_not() {
    let project = Project::at_first_gate();
    project.aidlc(&["learn", "Prefer integers"]);
    project.say("ok");
    project.assert_refused(&["approve"]);
    project.aidlc(&["resume"]);
    project.say("ok");
    project.aidlc(&["approve"]);
}

#[test]
fn a_yes_may_be_late_for_a_decision_made_outside_chat() {
    let project = Project::at_first_gate();
    project.with_key(&["approve", "--sign"]);
    project.submit();
    project.say("yes");
    assert_says(&project.assert_refused(&["approve"]), "outside chat");
    project.assert_refused(&["reject"]);
    project.approve();
    project.submit();
    project.say("yes");
    project.aidlc(&["approve"]);
}

#[test]
fn an_approval_is_no_feedback() {
    let project = Project::at_first_gate();
    for words in ["はい", "lgtm", "1"] {
        project.say(words);
        assert_says(&project.assert_refused(&["reject"]), "asks for none");
        project.assert_refused(&["reject", "Rename it"]);
    }
}

#[test]
fn a_yes_to_the_agents_own_question_can_back_its_feedback() {
    let project = Project::at_first_gate();
    project.say("Could the name be clearer?");
    project.say("yes");
    project.assert_refused(&["reject"]);
    project.assert_refused(&["reject", "yes"]);
    project.aidlc(&["reject", "Rename it to total"]);
    assert_says(&project.aidlc(&["next"]), "Rename it to total");
}

#[test]
fn a_yes_confirms_the_very_jump_that_was_proposed() {
    let project = Project::at_first_gate();
    project.say("yes");
    assert_says(&project.assert_refused(&["jump", "3.5"]), "once they answer yes");
    project.assert_refused(&["jump", "3.5"]);
    project.say("はい");
    project.assert_refused(&["approve"]);
    project.assert_refused(&["jump", "3.6"]);
    project.aidlc(&["jump", "3.5"]);
    assert_eq!(project.status()["stage"], "code-generation");
}

#[test]
fn a_proposal_made_after_a_yes_takes_nothing_from_the_gate() {
    let project = Project::at_first_gate();
    project.say("yes");
    project.assert_refused(&["skip", "it is plain"]);
    project.aidlc(&["approve"]);
}

#[test]
fn a_yes_confirms_a_proposed_skip_and_a_change_of_scope() {
    let project = Project::at_stage("requirements-analysis");
    project.assert_refused(&["skip", "it is plain"]);
    project.say("continue");
    project.assert_refused(&["skip", "it is plain"]);
    project.say("yes please");
    project.aidlc(&["skip", "it is plain"]);
    project.assert_refused(&["set", "--scope", "refactor"]);
    project.say("OKです");
    project.aidlc(&["set", "--scope", "refactor"]);
}

#[test]
fn a_redaction_must_be_named_and_a_yes_to_it_passes_no_gate() {
    let project = Project::at_first_gate();
    project.reject("The customer is Initech");
    project.submit();
    let redact = ["redact", "--containing", "Initech"];
    project.assert_refused(&redact);
    project.say("yes");
    project.assert_refused(&["approve"]);
    project.assert_refused(&redact);
    project.say("yes, redact it");
    project.aidlc(&redact);
}

#[test]
fn a_yes_takes_the_proposed_scope_only_as_the_first_turn() {
    let project = Project::new();
    let start = ["start", "fix the XSS vulnerability"];
    project.say("yes");
    project.assert_refused(&start);
    project.say("What does that one cost?");
    project.say("ok");
    project.assert_refused(&start);
    project.say("はい、お願いします");
    project.aidlc(&start);
    assert_eq!(project.status()["status"], "running");
}

#[test]
fn a_reply_can_name_another_scope_and_answers_no_gate() {
    let project = Project::at_first_gate();
    let start = ["start", "fix the XSS vulnerability"];
    project.assert_refused(&start);
    project.say("ok");
    project.assert_refused(&["approve"]);
    project.aidlc(&start);

    let other = Project::new();
    other.assert_refused(&start);
    other.say("let's go with refactor, thanks");
    other.aidlc(&start);
    assert_eq!(other.status()["intent"]["scope"], "refactor");
}

#[test]
fn a_teams_phrases_add_to_the_built_in_ones() {
    let project = Project::new();
    project.write(".aidlc/config.yaml", "approving_phrases: [genehmigt]\n");
    project.commit("Approve in German too");
    project.start();
    for words in ["Genehmigt, thanks!", "lgtm"] {
        project.submit();
        project.say("nicht genehmigt");
        project.assert_refused(&["approve"]);
        project.say(words);
        project.aidlc(&["approve"]);
    }
}
