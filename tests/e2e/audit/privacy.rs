//! What a person types stays in their clone unless they meant it for the record.

use std::fs;

use walkdir::WalkDir;

use crate::room::{Project, assert_omits, assert_says, items, text};

fn with_prompts(policy: &str) -> Project {
    let project = Project::new();
    project.set_policy(&format!("prompts: {policy}\n"));
    project
}

/// All that a push would publish, in lower case: contents, paths, messages and branch names.
fn published(project: &Project) -> String {
    (project.git(&["log", "--patch", "--text", "--all"]) + &project.git(&["branch"])).to_lowercase()
}

/// All that the tool keeps in the git folder.
fn kept(project: &Project) -> String {
    let files = WalkDir::new(project.git_path("aidlc")).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn id_of(project: &Project, words: &str) -> String {
    text(&items(&project.json(&["log"])).iter().find(|line| line["text"] == words).unwrap()["id"])
}

#[test]
fn talk_between_gates_is_shown_by_this_clones_log_and_nowhere_else() {
    let project = Project::new();
    project.say("Write to HR about Noriko");
    project.start();
    project.say("Kenji is on sick leave");
    project.advance();
    project.sign();
    project.assert_verifies();
    assert_says(&project.aidlc(&["repair"]), "Nothing");
    assert_says(&project.aidlc(&["log"]), "Kenji is on sick leave (only in this clone)");
    let colleague = project.clone_to("colleague", &[]);
    let shared = [published(&project), colleague.aidlc(&["log"]), project.aidlc(&["pr", "--dry-run"])].concat();
    assert_omits(&shared.to_lowercase(), "kenji");
    assert_omits(&shared.to_lowercase(), "noriko");
    let prompts: Vec<_> = project.read(&project.audit_files()[0]).split("\n---\n").map(str::to_owned).collect();
    let prompts: Vec<_> = prompts.iter().filter(|entry| entry.contains("HUMAN_TURN")).collect();
    assert!(prompts.len() > 2 && prompts.iter().all(|entry| !entry.contains("Salt")));
    assert!(prompts[1..].iter().all(|entry| entry.len() == prompts[1].len()), "an entry gives its size away");
}

#[test]
fn a_committed_text_cannot_be_passed_off_as_private() {
    let project = Project::at_first_gate();
    project.reject("Mind the rounding");
    let path = &project.audit_files()[0];
    let whole = project.read(path);
    let start = whole.find("Mind the rounding").unwrap();
    let end = start + whole[start..].find("\n**Format**").unwrap();
    for stand_in in ["[redacted]", "[private: kept in its writer's clone]"] {
        project.write(path, [&whole[..start], stand_in, &whole[end..]].concat());
        project.assert_hook_refuses("audit-append-only");
    }
}

#[test]
fn each_command_prints_the_words_that_it_commits() {
    let project = with_prompts("verbatim");
    project.say("/aidlc the sum is off");
    let started = project.aidlc(&["start", "fix add", "--scope", "bugfix"]);
    assert_says(&started, "the prompt \"/aidlc the sum is off\"");
    assert_says(&started, "Recorded  \"fix add\"");
    project.say("Mind the rounding");
    project.write_artifacts();
    assert_says(&project.aidlc(&["submit"]), "Mind the rounding");
    project.say("Shorter, please. DB_PASS=Kx7mQ2vLp9");
    let rejected = project.aidlc(&["reject", "Cut the summary"]);
    assert_says(&rejected, "Shorter, please. DB_PASS=[masked]");
    assert_says(&rejected, "Cut the summary");
    assert_says(&project.aidlc(&["next"]), "In the agent's words: Cut the summary");
    project.advance();
    project.say("Is this good enough?");
    assert_says(&project.sign(), "Is this good enough?");
    assert_says(&published(&project), "is this good enough?");
    assert_omits(&published(&project), "kx7mq2vlp9");
}

#[test]
fn even_verbatim_commits_no_unrelated_prompt_from_before_the_start() {
    let project = with_prompts("verbatim");
    project.say("Write to HR about Noriko");
    project.start();
    assert_omits(&published(&project), "noriko");
}

#[test]
fn digest_commits_none_of_a_persons_words_and_still_briefs_the_agent() {
    let project = with_prompts("digest");
    project.aidlc(&["start", "Kenji's totals are wrong", "--scope", "bugfix"]);
    assert_says(&project.aidlc(&["next"]), "> Kenji's totals are wrong");
    project.submit();
    project.with_key(&["reject", "Kenji wants line numbers", "--sign"]);
    assert_says(&project.aidlc(&["next"]), "> Kenji wants line numbers");
    project.aidlc(&["learn", "1"]);
    assert_says(&project.aidlc(&["next"]), "- Kenji wants line numbers");
    project.aidlc(&["park", "Kenji is away"]);
    project.aidlc(&["resume"]);
    project.advance_to("requirements-analysis");
    project.write_artifacts();
    let questions = project.artifact("document").replace("requirements.md", "requirements-analysis-questions.md");
    project.write(questions, "## Q1. Rename it too?\nA. No\nB. Yes\n\n[Answer]:\n");
    project.aidlc(&["answer", "1", "Only if Kenji agrees"]);
    assert_says(&project.aidlc(&["next"]), "Only if Kenji agrees");
    project.advance();
    project.with_key(&["waive", "Kenji asked for it", "--yes"]);
    project.assert_verifies();
    assert_omits(&published(&project), "kenji");
    assert_omits(&published(&project), "**user input**: approve");
    assert_omits(&project.aidlc(&["pr", "--dry-run"]), "Kenji");
    assert!(project.trailers("AIDLC-Writer", "main..").iter().all(|writer| writer.starts_with("clone-")));
    assert_says(&project.aidlc(&["log"]), "Kenji is away");

    project.aidlc(&["redact", "--containing", "Kenji"]);
    assert_omits(&kept(&project), "Kenji");
}

#[test]
fn redacting_what_only_the_clone_has_takes_no_decision_and_revives_no_turn() {
    let project = Project::new();
    project.start();
    project.say("Kenji is on sick leave");
    project.submit();
    project.say("approve");
    project.say("No, wait for Kenji");
    let before = project.head();
    assert_says(&project.aidlc(&["redact", "--containing", "Kenji"]), "2 texts");
    assert_eq!(project.head(), before);
    assert_omits(&kept(&project), "Kenji");
    project.assert_refused(&["approve"]);
}

#[test]
fn a_redaction_does_not_commit_a_waiting_copy_of_its_secret() {
    let project = with_prompts("verbatim");
    project.start();
    project.say("The door code is 4711x");
    project.submit();
    project.say("Oh no, take 4711x out");
    project.with_key(&["redact", "--containing", "4711x", "--sign"]);
    project.try_git(&["grep", "4711x", "HEAD"]).failure();
    assert_omits(&kept(&project), "4711x");
    project.assert_completes();
}

#[test]
fn redacting_a_prompt_by_its_id_takes_the_feedback_and_the_rule_made_from_it() {
    let project = Project::at_first_gate();
    project.reject("Ask Kenji first");
    project.aidlc(&["learn", "1"]);
    project.aidlc(&["learn", "Prefer integers"]);
    let id = id_of(&project, "Ask Kenji first");
    project.assert_refused(&["redact", &id]);
    project.with_key(&["redact", &id, "--sign"]);
    project.try_git(&["grep", "Kenji", "HEAD"]).failure();
    assert_omits(&kept(&project), "Kenji");
    assert_says(&project.aidlc(&["next"]), "- Prefer integers");
    project.assert_completes();
}

#[test]
fn a_reason_is_redacted_apart_from_the_words_that_decided() {
    let project = Project::at_first_gate();
    project.say("skip");
    project.aidlc(&["skip", "Kenji knows this code"]);
    project.with_key(&["redact", "--containing", "Kenji", "--sign"]);
    let audit = project.read(&project.audit_files()[0]);
    assert_says(&audit, "**User Input**: skip\n");
    assert_says(&audit, "**Reason**: [redacted]\n");
    project.assert_completes();
}

#[test]
fn a_waivers_reason_is_redacted_before_or_after_it_merges() {
    let project = Project::new();
    project.edit_on("typo", 3);
    project.with_key(&["waive", "Kenji asked for it", "--yes"]);
    project.with_key(&["waive", "Noriko agreed", "--yes"]);
    project.assert_refused(&["redact", "--containing", "Kenji"]);
    project.with_key(&["redact", "--containing", "Kenji", "--sign"]);
    project.try_git(&["grep", "Kenji", "HEAD"]).failure();
    project.assert_verifies();
    project.squash_onto_main();
    project.git(&["switch", "--create", "tidy", "main"]);
    project.with_key(&["redact", "--containing", "Noriko", "--sign"]);
    project.try_git(&["grep", "Noriko", "HEAD"]).failure();
    project.assert_verifies();
    project.edit_line(5);
    project.commit("Ride along with the redaction");
    project.sign();
    project.assert_verify_finds("no-intent");
}
