//! Finds broken Mermaid, a malformed question file or unit graph, and a document past the limits.

use crate::enforce::per_commit::JudgedCommit;
use crate::error::Result;
use crate::git::{Change, Repo};
use crate::model::documents::plan::Plan;
use crate::model::documents::{Problem, diagrams, questions, traceability, units};
use crate::model::finding::Finding;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{RecordPath, layout};
use crate::model::text;
use crate::model::workflow::{ArtifactKind, Route};
use crate::store::artifacts::content_finding;

pub fn check_commit(commit: &JudgedCommit<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for route in &commit.routes {
        for change in commit.diff.own.iter().filter(|change| route.holds(&change.path)) {
            findings.extend(check_change(commit.diff.repo, route, change)?);
        }
    }
    Ok(findings)
}

fn check_change(repo: &Repo, route: &Route, change: &Change) -> Result<Vec<Finding>> {
    let path = &change.path;
    let Some(file) = change.new else { return Ok(Vec::new()) };
    if !file.is_regular() || !is_readable(path) || is_generated(path) {
        return Ok(Vec::new());
    }
    if let Err(too_large) = TEXT_ARTIFACT.check(path, repo.size(file.id)?) {
        return Ok(vec![content_finding(path, too_large)]);
    }
    Ok(check(path, route.kind_of(path), &text::decode(&repo.blob(file.id)?)))
}

fn is_generated(path: &str) -> bool {
    RecordPath::containing(path).is_some_and(|(_, inside)| inside.starts_with("audit/") || inside == layout::VIEW)
}

pub fn is_readable(path: &str) -> bool {
    [".md", ".json"].iter().any(|extension| path.to_lowercase().ends_with(extension))
}

pub fn check(path: &str, kind: ArtifactKind, content: &str) -> Vec<Finding> {
    let mut problems = diagrams::problems(content);
    match kind {
        ArtifactKind::Document => {}
        ArtifactKind::Plan => problems.extend(Plan::parse(content).err()),
        ArtifactKind::Questions => problems.extend(questions::problems(content)),
        ArtifactKind::Units => problems.extend(units::parse(content).err()),
        ArtifactKind::Traceability => problems.extend(traceability::gaps(content).err()),
    }
    problems.into_iter().map(|Problem { line, message }| content_finding(path, message).on_line(line)).collect()
}
