//! Broken Mermaid, a malformed question file or unit graph.

use super::{Finding, Rule};
use crate::documents::plan::Plan;
use crate::documents::{Problem, diagrams, questions, traceability, units};
use crate::text;
use crate::workflow::ArtifactKind;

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
    let remedy = format!("git add {}", text::shell_path(path));
    Finding::new(Rule::Content, format!("{message}; correct the file and stage it again"), remedy).in_file(path)
}
