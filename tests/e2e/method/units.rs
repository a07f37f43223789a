//! Construction by units: their order, their own branches, and autonomy.

use serde_json::json;

use super::example;
use crate::room::{Printed, Project, assert_omits, assert_says, items, text, utf8};

const GRAPH: &str = "unit-of-work-dependency.md";
const INDEPENDENT: &str = "units:\n  - {name: left, depends_on: []}\n  - {name: right, depends_on: []}\n";

fn fenced(yaml: &str) -> String {
    format!("# Units\n\n```yaml\n{yaml}```\n")
}

fn at_units_generation() -> Project {
    let p = Project::new();
    let stages = "[units-generation, functional-design, code-generation, build-and-test]";
    p.write(
        ".aidlc/scopes/split.yaml",
        format!("name: split\nworkflow: aidlc\ndescription: d\ndepth: standard\nstages: {stages}\n"),
    );
    p.commit("Add a scope");
    p.start_scope("split");
    p
}

fn with_units(yaml: &str) -> Project {
    let p = at_units_generation();
    p.submit_with(GRAPH, &fenced(yaml));
    p.approve();
    p
}

/// Takes the current unit through its gates, with its code in a file of its own.
fn build_unit(p: &Project) {
    let unit = text(&p.advance_to_code()["unit"]);
    p.aidlc(&["tick", "1", "2"]);
    p.write(format!("src/{unit}.py"), "built = True\n");
    p.commit("Build the unit");
    p.submit();
    p.approve();
}

#[test]
fn a_broken_graph_keeps_the_gate_shut() {
    let p = at_units_generation();
    for (yaml, cause) in [
        ("units:\n  - {name: a, depends_on: [b]}\n  - {name: b, depends_on: [a]}\n", "cycle"),
        ("units:\n  - {name: a, depends_on: [nowhere]}\n", "nowhere"),
    ] {
        p.write(p.output(GRAPH), fenced(yaml));
        p.write_artifacts();
        assert_says(&p.assert_refused(&["submit"]), cause);
    }
}

#[test]
fn each_unit_finishes_before_the_next_and_testing_comes_once() {
    let p = with_units("units:\n  - {name: api, depends_on: [core]}\n  - {name: core, depends_on: []}\n");
    let status = p.status();
    let order: Vec<_> =
        items(&status["stages"])[4..].iter().map(|stage| json!([stage["number"], stage["unit"]])).collect();
    assert_eq!(json!(order), json!([["3.1", "core"], ["3.5", "core"], ["3.1", "api"], ["3.5", "api"], ["3.6", null]]));
    p.assert_refused(&["unit", "api"]);
    p.assert_completes();
}

#[test]
fn a_units_kind_spares_it_artifacts() {
    let p = with_units(&example("stages/aidlc/units-generation"));
    assert_says(&p.brief(), "cart-core/functional-design/entities.md");
    assert_omits(&p.brief(), "frontend-components.md");
    let ui = with_units("units:\n  - {name: page, kind: ui, depends_on: []}\n").brief();
    assert_says(&ui, "frontend-components.md");
    assert_omits(&ui, "entities.md");
}

#[test]
fn two_clones_build_two_units_and_merge_without_conflict() {
    let p = with_units(INDEPENDENT);
    let home = p.branch();
    assert_says(&p.brief(), "git aidlc unit NAME");
    p.aidlc(&["unit", "right"]);
    let branch = p.branch();
    let other = p.clone_to("other", &[]);
    other.aidlc(&["init"]);
    p.git(&["switch", &home]);
    build_unit(&p);
    assert_says(&p.brief(), &format!("right is being built on {branch}"));
    build_unit(&other);
    assert_says(&other.brief(), &format!("git merge {branch}"));
    assert_says(&p.brief(), "It is not finished");
    p.git(&["fetch", &utf8(&other.root), "refs/heads/*:refs/remotes/colleague/*"]);
    p.git(&["remote", "add", "colleague", &utf8(&other.root)]);
    assert_says(&p.brief(), &format!("Run `git merge colleague/{branch}`"));
    p.git(&["merge", "--no-edit", &format!("colleague/{branch}")]);
    assert_eq!(p.next()["stage"], "build-and-test");
    p.aidlc(&["jump", "code-generation", "--unit", "right"]);
    assert_says(&p.brief(), "has been reopened");
    p.assert_completes();
}

#[test]
fn a_finished_unit_leads_back_to_the_intents_branch() {
    let p = with_units(INDEPENDENT);
    let home = p.branch();
    p.aidlc(&["unit", "left"]);
    build_unit(&p);
    assert_eq!(p.status()["next"], format!("git aidlc switch {}", p.record().rsplit('/').next().unwrap()));
    p.aidlc(&["switch", "fix-add"]);
    assert_eq!(p.branch(), home);
}

#[test]
fn a_unit_can_have_a_working_tree_of_its_own() {
    let p = with_units(INDEPENDENT);
    p.aidlc(&["unit", "left", "--worktree"]);
    assert_eq!([&p.worktree("-left").next()["unit"], &p.next()["unit"]], ["left", "right"]);
}

#[test]
fn autonomy_comes_from_a_person_after_the_first_unit_and_ends_with_the_units() {
    let p = with_units(INDEPENDENT);
    p.say("grant autonomy");
    assert_says(&p.try_aidlc(&["set", "--autonomy"]).code(1).said(), "once a first unit is approved");
    build_unit(&p);
    assert_omits(&p.brief(), "git aidlc unit NAME");
    p.assert_refused(&["set", "--autonomy"]);
    p.on_words("grant autonomy", &["set", "--autonomy"]);
    (0..4).for_each(|_| p.submit());
    let next = p.next();
    assert_eq!([&next["stage"], &next["action"]], ["build-and-test", "await-human"]);
    p.assert_completes();
}

#[test]
fn a_built_unit_whose_inputs_changed_is_listed_as_stale() {
    let p = with_units(INDEPENDENT);
    build_unit(&p);
    p.aidlc(&["jump", "units-generation"]);
    p.append(p.output("unit-of-work.md"), "Left also counts.\n");
    p.submit();
    p.approve();
    assert_eq!(p.aidlc(&["unit"]), "left: stale\nright: at functional-design\n");
}

#[test]
fn a_colleague_who_takes_a_unit_can_push_it_and_is_not_told_to_sign_it() {
    let p = with_units(INDEPENDENT);
    let (home, remote) = (p.branch(), p.add_remote());
    p.aidlc(&["unit", "right"]);
    p.git(&["push", "--all", "origin"]);
    let other = remote.clone_to("other", &["--branch", &home]);
    other.aidlc(&["init"]);
    other.aidlc(&["unit", "right"]);
    build_unit(&other);
    assert_omits(&other.try_git(&["push"]).success().said(), "git aidlc sign");
    assert_eq!(remote.git(&["rev-parse", &p.branch()]), other.head());
}

#[test]
fn one_stale_unit_can_be_kept_and_the_next_redone() {
    let p = with_units(INDEPENDENT);
    (0..2).for_each(|_| build_unit(&p));
    p.aidlc(&["jump", "units-generation"]);
    p.append(p.output("unit-of-work.md"), "Right also counts.\n");
    p.submit();
    p.approve();
    p.say("keep until code-generation");
    p.assert_refused(&["approve", "--until", "code-generation@right"]);
    p.on_words("keep until right", &["approve", "--until", "right"]);
    assert_eq!(p.aidlc(&["unit"]), "left: finished\nright: stale\n");
    assert_eq!([&p.next()["action"], &p.next()["stage"]], ["work", "functional-design"]);
}

#[test]
fn a_unit_is_not_taken_up_from_a_fetched_fork() {
    let p = with_units(INDEPENDENT);
    let fork = p.clone_to("fork", &[]);
    fork.aidlc(&["unit", "right"]);
    fork.write("src/theirs.py", "theirs = True\n");
    fork.commit_past_hooks("Add a file");
    p.git(&["remote", "add", "contributor", &utf8(&fork.root)]);
    p.git(&["fetch", "contributor"]);
    p.aidlc(&["unit", "right"]);
    assert_eq!(p.branch(), fork.branch());
    assert!(!p.path("src/theirs.py").exists());
}
