//! Broken Mermaid, a malformed question file or unit graph.

use crate::model::documents::plan::Plan;
use crate::model::documents::{Problem, diagrams, questions, traceability, units};
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;
use crate::model::workflow::ArtifactKind;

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
    problems.into_iter().map(|Problem { line, message }| finding(path, message).on_line(line)).collect()
}

pub fn finding(path: &str, message: impl std::fmt::Display) -> Finding {
    let remedy = Remedy::Stage { path: path.into() };
    Finding::new(Rule::Content, format!("{message}; correct the file and stage it again"), remedy).in_file(path)
}
