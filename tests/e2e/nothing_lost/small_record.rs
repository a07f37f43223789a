//! A record holds only its route's stages, and a change of route records those that it adds.

use crate::room::{Project, assert_omits, assert_says, items, text, utf8};

const WORKFLOW_FILE: &str = ".aidlc/workflows/notes.yaml";
const WORKFLOW: &str = "\
name: notes
title: Notes
phases: [{slug: work, name: Work}]
stages:
  - {slug: sketch, number: '1', name: Sketch, phase: work, lead: product, optional: true, produces: [{name: sketch}]}
  - {slug: draft, number: '2', name: Draft, phase: work, lead: product, produces: [{name: draft}]}
";

fn stages(p: &Project) -> Vec<String> {
    items(&p.status()["stages"]).iter().map(|stage| text(&stage["slug"])).collect()
}

fn record_file(p: &Project, name: &str) -> String {
    p.read(format!("{}/{name}", p.record()))
}

fn add_stage(p: &Project, slug: &str) {
    p.with_key(&["add-stage", slug, "--sign"]);
}

fn on_notes_workflow() -> Project {
    let p = Project::new();
    p.write(WORKFLOW_FILE, WORKFLOW);
    p.commit("Add our workflow");
    p.aidlc(&["start", "cache", "--workflow", "notes"]);
    p
}

#[test]
fn the_route_and_the_view_leave_out_the_other_stages() {
    let p = Project::new();
    p.start();
    let route = record_file(&p, "route.yaml");
    assert!(route.lines().count() < 150, "{route}");
    assert_omits(&route, "market-research");
    assert_omits(&record_file(&p, "aidlc-state.md"), "market-research");
}

#[test]
fn an_added_stage_outlives_a_squash_and_an_older_view_stays_sound() {
    let p = Project::new();
    p.start();
    let route = record_file(&p, "route.yaml");
    let older_view = record_file(&p, "aidlc-state.md");
    add_stage(&p, "ci-pipeline");
    assert_eq!(record_file(&p, "route.yaml"), route);
    assert_says(&record_file(&p, "aidlc-state.md"), "ci-pipeline — EXECUTE");
    p.write(format!("{}/aidlc-state.md", p.record()), older_view);
    p.commit("Let the view lag");

    p.assert_completes();
    let id = text(&p.status()["intent"]["id"]);
    p.squash_onto_main();
    let fresh = p.clone_to("fresh", &[]);
    let status = fresh.json(&["status", "--intent", &id]);
    assert_eq!(status["status"], "completed");
    assert_eq!(items(&status["stages"]).last().unwrap()["slug"], "ci-pipeline");
}

#[test]
fn a_stage_is_todays_until_it_is_added_and_pinned_from_then_on() {
    let p = on_notes_workflow();
    p.change_main(WORKFLOW_FILE, "{name: sketch}", "{name: drawing}");
    p.git(&["merge", "--no-edit", "main"]);
    add_stage(&p, "sketch");
    assert_says(&p.artifact("document"), "/drawing.md");

    p.change_main(WORKFLOW_FILE, "{name: drawing}", "{name: painting}");
    p.git(&["merge", "--no-edit", "main"]);
    assert_says(&p.artifact("document"), "/drawing.md");
    p.assert_completes();
}

#[test]
fn a_broken_definition_holds_up_no_started_intent() {
    let p = on_notes_workflow();
    p.write(WORKFLOW_FILE, "stages: [");
    assert_eq!(p.next()["stage"], "draft");
    p.submit();
    p.approve();
    assert_eq!(p.status()["status"], "completed");
}

#[test]
fn the_trailers_alone_give_an_added_stage() {
    let p = Project::new();
    p.start();
    add_stage(&p, "user-stories");
    p.git(&["rm", "-rq", &format!("{}/audit", p.record())]);
    p.commit_past_hooks("Lose the audit");
    assert_eq!(p.state_of("user-stories"), "pending");
    p.aidlc(&["repair"]);
    p.assert_completes();
}

#[test]
fn stages_that_two_clones_add_at_once_stand_in_the_workflows_order() {
    let author = Project::new();
    author.start();
    let colleague = author.clone_to("colleague", &[]);
    colleague.git(&["remote", "set-head", "origin", "main"]);
    colleague.aidlc(&["init"]);
    add_stage(&author, "domain-design");
    add_stage(&colleague, "user-stories");
    add_stage(&colleague, "domain-design");
    author.git(&["pull", "--no-rebase", "--no-edit", &utf8(&colleague.root), "HEAD"]);
    assert_says(&stages(&author).join(" "), "requirements-analysis user-stories domain-design code-generation");
    author.assert_completes();
}
