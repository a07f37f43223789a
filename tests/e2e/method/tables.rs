//! `docs/stages.md` is made from `rules/`.

use std::fs;
use std::path::Path;

use git_aidlc::model::workflow::{Artifact, Catalog, Gate, Scope, Stage, Workflow, built_in_text};
use itertools::join;

use crate::room::assert_page_is_current;

const INTRODUCTION: &str = "# Stages, scopes and roles

<!-- Made from rules/ by `AIDLC_BLESS=1 cargo test the_stage_tables`. -->

[Workflows](workflows.md) explains how to use these. In the tables the lead role comes first. An artifact in
parentheses is written only if it has something to say. At minimal depth, a gate asks for the one in bold alone.
`git aidlc next --stage X` prints a stage's whole brief.
";

fn table<const N: usize>(title: &str, heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("\n## {title}\n\n| {} |\n|{}\n{rows}", heads.join(" | "), "---|".repeat(N))
}

fn scope_row(workflow: &Workflow, scope: &Scope) -> [String; 6] {
    let stages: Vec<_> = workflow.stages_in(Some(scope)).collect();
    let worked: Vec<_> = stages.iter().filter(|stage| !stage.is_automatic()).collect();
    let position = |stage: &Stage| workflow.position(&stage.slug).unwrap();
    let spans = worked.chunk_by(|a, b| position(a) + 1 == position(b)).map(|span| match span {
        [first, _, .., last] => format!("{} to {}", first.number, last.number),
        _ => join(span.iter().map(|stage| &stage.number), ", "),
    });
    [
        format!("`{}`", scope.name),
        scope.description.clone(),
        format!("{}: {}", stages.len(), join(spans, ", ")),
        scope.depth.to_string(),
        scope.test_strategy.unwrap_or(scope.depth).to_string(),
        join(&scope.keywords, ", "),
    ]
}

fn stage_row(stage: &Stage) -> [String; 6] {
    let runs = match &stage.execute_if {
        _ if stage.is_automatic() => "by itself".into(),
        _ if stage.optional => "on request".into(),
        Some(condition) => format!("if {condition}"),
        None => "always".into(),
    };
    let gates = match stage.gate {
        Gate::None => "none",
        Gate::PersonOrYes => "1, or `-y`",
        Gate::Person if stage.plan.is_empty() => "1",
        Gate::Person => "2",
    };
    let roles = [
        Some(join([&stage.lead].into_iter().chain(&stage.supports), ", ")),
        (stage.mode != Default::default()).then(|| format!("{} mode", stage.mode)),
        stage.reviewer.as_ref().map(|reviewer| format!("reviewed by {reviewer}")),
    ];
    let name = |artifact: &Artifact| {
        if artifact.main {
            format!("**{}**", artifact.name)
        } else if artifact.optional {
            format!("({})", artifact.name)
        } else {
            artifact.name.to_string()
        }
    };
    [
        stage.number.clone(),
        format!("`{}`", stage.slug),
        if stage.per_unit { format!("per unit, {runs}") } else { runs },
        gates.into(),
        join(roles.into_iter().flatten().filter(|_| !stage.is_automatic()), "; "),
        join(stage.writes_code.then(|| "source".into()).into_iter().chain(stage.artifacts().map(name)), ", "),
    ]
}

fn role_row(path: &Path) -> [String; 2] {
    let role = path.file_stem().unwrap().to_string_lossy();
    let description = built_in_text(&format!("roles/{role}.md")).unwrap().lines().nth(2).unwrap();
    [format!("`{role}`"), description.into()]
}

#[test]
fn the_stage_tables_are_current() {
    let (catalog, root) = (Catalog::default(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut page = INTRODUCTION.to_owned();
    for name in catalog.workflow_names() {
        let workflow = catalog.workflow(&name.parse().unwrap()).unwrap();
        let heads = ["#", "Stage", "Runs", "Gates", "Roles", "Writes"];
        page += &table(&format!("{} (`{name}`)", workflow.title), heads, workflow.stages.iter().map(stage_row));
        let scopes = catalog.scopes(&workflow).unwrap();
        if !scopes.is_empty() {
            let heads = ["Scope", "For", "Stages, with the automatic ones", "Depth", "Tests", "Keywords"];
            page += &table(
                &format!("Scopes of {}", workflow.title),
                heads,
                scopes.iter().map(|scope| scope_row(&workflow, scope)),
            );
        }
    }
    let mut roles: Vec<_> =
        fs::read_dir(root.join("rules/roles")).unwrap().map(|file| role_row(&file.unwrap().path())).collect();
    roles.sort();
    page += &table("Roles", ["Role", "Does"], roles.into_iter());
    assert_page_is_current("stages.md", &page);
}
