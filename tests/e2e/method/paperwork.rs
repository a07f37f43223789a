//! The depth sets how many documents a gate asks for.

use serde_json::Value;

use super::example;
use crate::room::{Printed, Project, assert_omits, assert_says, items, text};

fn file_names(listed: &Value) -> Vec<String> {
    items(listed).iter().map(|file| text(&file["path"]).rsplit('/').next().unwrap().to_owned()).collect()
}

fn set_depth(p: &Project, depth: &str) {
    p.say(&format!("set the depth to {depth}"));
    p.aidlc(&["set", "--depth", depth]);
}

#[test]
fn a_bugfix_writes_five_documents_from_short_briefs() {
    let p = Project::new();
    p.start();
    let mut written = Vec::new();
    let mut bytes_read = 0;
    while p.next()["action"] == "work" {
        assert_eq!(items(&p.status()["missing"]).len(), 1);
        written.extend(file_names(&p.next()["produces"]));
        bytes_read += p.brief().len();
        p.submit();
        bytes_read += p.brief().len();
        p.approve();
    }
    bytes_read += p.brief().len();
    let expected = [
        "architecture.md",
        "requirements.md",
        "code-generation-plan.md",
        "code-summary.md",
        "build-and-test-summary.md",
    ];
    assert_eq!(written, expected);
    assert!(bytes_read <= 24_000, "{bytes_read} bytes");
    p.assert_completes();
}

#[test]
fn every_gate_has_one_document_at_minimal_depth() {
    for route in [["--scope", "enterprise"], ["--workflow", "aidlc-v1"]] {
        let p = Project::new();
        p.aidlc(&[&["start", "fix add", "--depth", "minimal"], &route[..]].concat());
        p.advance_until(|next| {
            if next["action"] == "work" {
                assert_eq!(items(&next["produces"]).len(), 1, "{}", next["stage"]);
                assert!(items(&next["may_produce"]).iter().all(|file| file["kind"] == "questions"), "{next}");
                assert!(items(&next["inputs"]).iter().all(|input| input["exists"] == true), "{next}");
            }
            next["action"] == "done"
        });
        p.assert_completes();
    }
}

#[test]
fn questions_and_traceability_are_never_owed_but_are_checked_when_written() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "enterprise", "--stage", "2.4"]);
    assert!(items(&p.next()["produces"]).iter().all(|file| file["kind"] == "document"));
    p.write_artifacts();
    p.write(p.artifact("traceability"), "{");
    p.write(p.artifact("questions"), example("brief/questions"));
    let refusal = p.assert_refused(&["submit"]);
    assert_says(&refusal, "traceability.json");
    assert_says(&refusal, "is unanswered");
}

#[test]
fn a_change_to_the_main_document_reaches_whoever_needed_another() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--scope", "mvp", "--depth", "minimal"]);
    p.advance_to("units-generation");
    let graph = p.output("unit-of-work-dependency.md");
    // Functional Design names only the other documents of Units Generation as its inputs.
    p.advance_to("functional-design");
    assert!(file_names(&p.next()["inputs"]).contains(&"unit-of-work-dependency.md".to_owned()));
    p.submit();
    p.approve();
    p.on_words("go back to units-generation", &["jump", "units-generation"]);
    p.append(&graph, "\ncore also owns the prices.\n");
    p.aidlc(&["submit"]);
    p.approve();
    assert_eq!(p.state_of("functional-design"), "stale");
}

#[test]
fn a_change_of_depth_counts_from_the_gate_in_hand() {
    let p = Project::new();
    p.start();
    p.advance_to("requirements-analysis");
    set_depth(&p, "standard");
    assert_eq!(file_names(&p.next()["inputs"]), ["architecture.md"]);
    p.advance_to("build-and-test");
    assert!(file_names(&p.next()["inputs"]).contains(&"unit-test-instructions.md".to_owned()));
    p.write(p.output("build-and-test-summary.md"), "Ready.\n");
    assert_says(&p.assert_refused(&["submit"]), "build-instructions.md is missing");
    set_depth(&p, "minimal");
    p.aidlc(&["submit"]);
    p.assert_completes();
}

#[test]
fn a_greater_depth_asks_no_more_of_an_approved_plan() {
    let p = Project::new();
    p.aidlc(&["start", "fix add", "--workflow", "aidlc-v1", "--depth", "minimal"]);
    p.advance_until(|next| next["stage"] == "user-stories" && next["part"] == "result");
    set_depth(&p, "standard");
    assert_eq!(file_names(&p.next()["produces"]), ["stories.md", "personas.md"]);
    p.submit();
}

#[test]
fn a_teams_own_instructions_outrank_the_short_ones() {
    let p = Project::new();
    p.write(".aidlc/rules/stages/aidlc/reverse-engineering.md", "Read the wiki.\n");
    p.commit("Say how we scan");
    p.start();
    assert_says(&p.brief(), "Read the wiki.");
    p.write(".aidlc/rules/stages/aidlc/reverse-engineering.minimal.md", "Skim it.\n");
    assert_says(&p.brief(), "Skim it.");
    assert_omits(&p.brief(), "Read the wiki.");
}

#[test]
fn a_main_document_must_be_able_to_stand_alone() {
    let cases = [
        ("{name: a, main: true}, {name: b, main: true}", "only one artifact"),
        ("{name: a, main: true, optional: true}", "a required document"),
        ("{name: a, main: true}, {name: b, kind: units}", "reads `b` at every depth"),
    ];
    let p = Project::new();
    for (artifacts, cause) in cases {
        let stage =
            format!("{{slug: note, number: '1', name: Note, phase: all, lead: developer, produces: [{artifacts}]}}");
        let workflow = format!("name: own\ntitle: Own\nphases: [{{slug: all, name: All}}]\nstages: [{stage}]\n");
        p.write(".aidlc/workflows/own.yaml", workflow);
        p.commit("Define a workflow");
        assert_says(&p.try_aidlc(&["start", "fix add", "--workflow", "own"]).failure().said(), cause);
    }
}
