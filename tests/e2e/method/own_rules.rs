//! A team's scopes, instructions and workflows under `.aidlc/`.

use crate::room::{Project, assert_says};

/// The manual's example that starts with `name: NAME`.
fn documented(name: &str) -> String {
    let manual = include_str!("../../../docs/own-workflows.md").replace("\r\n", "\n");
    let mut examples = manual.split("```").filter_map(|fenced| fenced.strip_prefix("yaml\n"));
    examples.find(|yaml| yaml.starts_with(&format!("name: {name}\n"))).unwrap().to_owned()
}

fn with_file(path: &str, content: &str) -> Project {
    let p = Project::new();
    p.write(format!(".aidlc/{path}"), content);
    p.commit("Add our own");
    p
}

#[test]
fn a_teams_scope_is_proposed_by_its_keywords() {
    let p = with_file("scopes/upgrade.yaml", &documented("upgrade"));
    assert_says(&p.assert_refused(&["start", "bump serde"]), "proposed: upgrade");
    p.start_scope("upgrade");
    p.assert_completes();
}

#[test]
fn a_teams_instructions_replace_the_built_in_ones_or_are_named_when_long() {
    let path = "rules/stages/aidlc/reverse-engineering.md";
    let p = with_file(path, "Draw it on a napkin.\n");
    p.start();
    assert_says(&p.brief(), "## Instructions\n\nDraw it on a napkin.\n\n## Depth");
    p.write(format!(".aidlc/{path}"), "Draw it on a napkin.\n".repeat(1_000));
    assert_says(&p.brief(), &format!("Read and follow .aidlc/{path}."));
}

#[test]
fn a_teams_workflow_runs_and_a_later_change_to_it_disturbs_nothing() {
    let path = ".aidlc/workflows/rfc.yaml";
    let p = with_file("workflows/rfc.yaml", &documented("rfc"));
    p.aidlc(&["start", "cache", "--workflow", "rfc"]);
    p.advance_to("build");
    p.change_main(path, "slug: build", "slug: make");
    p.git(&["merge", "--no-edit", "main"]);
    assert_eq!(p.next()["stage"], "build");
    p.assert_completes();
}

#[test]
fn a_flaw_in_a_definition_points_at_its_line() {
    let (p, sound) = (Project::new(), documented("rfc"));
    for (old, new, cause) in [
        ("writes_code:", "write_code:", "write_code"),
        ("consumes: [proposal]", "consumes: [sketch]", "no earlier stage produces `sketch`"),
        ("root: docs/rfcs", "root: ../rfcs", "inside the repository"),
    ] {
        let line = sound.lines().position(|line| line.contains(old)).unwrap() + 1;
        p.write(".aidlc/workflows/rfc.yaml", sound.replace(old, new));
        let said = p.assert_cannot_run(&["start", "cache", "--workflow", "rfc"]);
        assert_says(&said, cause);
        assert_says(&said, &format!("rfc.yaml:{line}:"));
    }
}
