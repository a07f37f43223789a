//! Reads the records that other tools wrote: AI-DLC v1 and v2, cc-sdd and Kiro.

mod approvals;
pub mod claims;
mod discover;
mod fields;
pub mod history;
pub mod logs;
mod spec;
mod survey;
pub mod takeover;
#[cfg(test)]
mod tests;
mod units;
mod v1;
mod v2;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::discover::{Site, sites};
pub use self::survey::Survey;
use crate::documents::checkbox::{self, Count};
use crate::documents::markdown::{Document, Line};
use crate::documents::{foreign_audit, questions};
use crate::names::RecordPath;
use crate::text;

/// The text of a record's files, by their paths from the root of the repository.
pub type Files = BTreeMap<String, String>;

/// A workflow, as its files describe it. Nothing here is proven.
#[derive(Debug, Clone, Serialize)]
pub struct Record {
    pub root: String,
    /// The name of the same workflow in this tool.
    pub workflow: &'static str,
    #[serde(flatten)]
    pub reading: Reading,
    pub plans: Vec<PlanCount>,
    pub unanswered: usize,
    pub unanswered_questions: Vec<Quote>,
    pub approvals_without_turn: Vec<Quote>,
    /// The intent that has taken it over.
    pub imported_as: Option<RecordPath>,
}

/// What a record's state file says.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Reading {
    pub written_by: &'static str,
    /// In the record's own terms: a stage, a phase, cc-sdd's `phase`, or `complete`.
    pub stage: String,
    /// The stage at which work would go on; none where nothing is left.
    pub continues_at: Option<String>,
    /// Carried out at least once, for any unit or feature.
    pub stages_done: Vec<String>,
    /// Left out, by the latest word on each.
    pub stages_skipped: Vec<String>,
    pub ambiguities: Vec<Quote>,
    pub id: Option<uuid::Uuid>,
    #[serde(skip)]
    pub settings: Settings,
}

/// What the record was started with, as it words it.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub description: Option<String>,
    pub scope: Option<String>,
    pub depth: Option<String>,
    pub test_strategy: Option<String>,
    /// Stages that were never on its route.
    pub off_route: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct PlanCount {
    pub path: String,
    #[serde(flatten)]
    pub boxes: Count,
}

/// Something to say about a file, with the line that it rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Quote {
    pub path: String,
    pub line: Option<usize>,
    pub text: Option<String>,
    pub message: String,
}

impl Quote {
    fn of_file(path: &str, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), line: None, text: None, message: message.into() }
    }

    fn of_text(path: &str, line: usize, text: &str, message: impl Into<String>) -> Self {
        Self { line: Some(line), text: Some(text::shortened(text.trim(), 160).into()), ..Self::of_file(path, message) }
    }

    fn of_line(path: &str, line: &Line, message: impl Into<String>) -> Self {
        Self::of_text(path, line.number, line.text, message)
    }
}

impl Reading {
    /// Whether the stage is done and work has moved on from it.
    fn has_passed(&self, stage: &str) -> bool {
        self.stages_done.iter().any(|done| done == stage) && self.continues_at.as_deref() != Some(stage)
    }
}

impl Record {
    /// `files` holds those that [`Site::needs`].
    pub fn read(site: &Site, files: &Files) -> Self {
        let (mut plans, mut unanswered) = (Vec::new(), Vec::new());
        let is_artifact =
            |path: &str| path.ends_with(".md") && !foreign_audit::is_audit_path(path) && !site.is_log(path);
        for (path, content) in files.iter().filter(|(path, _)| is_artifact(path)) {
            let document = Document::parse(content);
            let boxes = checkbox::count(&document);
            if boxes.total > 0 && site.is_plan(path) {
                plans.push(PlanCount { path: path.clone(), boxes });
            }
            let open = questions::read(&document).into_iter().filter(|question| question.answer.is_none());
            unanswered.extend(open.map(|question| Quote::of_text(path, question.line, &question.text, "unanswered")));
        }
        Self {
            root: site.root.clone(),
            workflow: site.workflow(),
            reading: site.read(files),
            plans,
            unanswered: unanswered.len(),
            unanswered_questions: unanswered,
            approvals_without_turn: approvals::without_turn(site, files),
            imported_as: site.imported_as.clone(),
        }
    }
}
