//! Reads the records that other tools wrote: AI-DLC v1 and v2, cc-sdd and Kiro.

pub mod approvals;
pub mod claims;
pub mod discover;
pub mod fields;
pub mod history;
pub mod logs;
pub mod spec;
pub mod survey;
#[cfg(test)]
mod tests;
pub mod units;
pub mod v1;
pub mod v2;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::discover::{RecordSite, sites};
pub use self::survey::Survey;
use crate::model::documents::checkbox::{self, Count};
use crate::model::documents::markdown::{Document, Line};
use crate::model::documents::{foreign_audit, questions};
use crate::model::names::RecordPath;
use crate::model::text;

/// This holds the text of a record's files, by their paths from the root of the repository.
pub type Files = BTreeMap<String, String>;

/// A record is another tool's workflow, as its files describe it. Nothing here is proven.
#[derive(Debug, Clone, Serialize)]
pub struct Record {
    pub root: String,
    /// This is the name that the same workflow has in this tool.
    pub workflow: &'static str,
    #[serde(flatten)]
    pub reading: Reading,
    pub plans: Vec<PlanCount>,
    pub unanswered: usize,
    pub unanswered_questions: Vec<Quote>,
    pub approvals_without_turn: Vec<Quote>,
    /// This names the intent that has taken the record over, if one has.
    pub imported_as: Option<RecordPath>,
}

/// A reading is what a record's state file says about where the work stands.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Reading {
    pub written_by: &'static str,
    /// The stage is in the record's own terms: a stage, a phase, cc-sdd's `phase`, or `complete`.
    pub stage: String,
    /// Work would go on at this stage. A finished record has none.
    pub continues_at: Option<String>,
    /// These stages were carried out at least once, for any unit or feature.
    pub stages_done: Vec<String>,
    /// These stages were left out, going by the latest word on each.
    pub stages_skipped: Vec<String>,
    pub ambiguities: Vec<Quote>,
    pub id: Option<uuid::Uuid>,
    #[serde(skip)]
    pub settings: StatedSettings,
}

/// These are the settings that the record was started with, in its own words.
#[derive(Debug, Clone, Default)]
pub struct StatedSettings {
    pub description: Option<String>,
    pub scope: Option<String>,
    pub depth: Option<String>,
    pub test_strategy: Option<String>,
    /// These stages were never on the record's route.
    pub off_route: Vec<String>,
}

/// This says how many of the boxes in one plan are ticked.
#[derive(Debug, Clone, Serialize)]
pub struct PlanCount {
    pub path: String,
    #[serde(flatten)]
    pub boxes: Count,
}

/// A quote says something about a file, and shows the line that it rests on.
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
    /// Tells whether the stage is done and work has moved on from it.
    fn has_passed(&self, stage: &str) -> bool {
        self.stages_done.iter().any(|done| done == stage) && self.continues_at.as_deref() != Some(stage)
    }
}

impl Record {
    /// The `files` are those that [`RecordSite::needs`] asks for.
    pub fn read(site: &RecordSite, files: &Files) -> Self {
        let mut plans = Vec::new();
        let mut unanswered = Vec::new();
        for (path, content) in files {
            let is_log = foreign_audit::is_audit_path(path) || site.is_log(path);
            if is_log || !path.ends_with(".md") {
                continue;
            }
            let document = Document::parse(content);
            let boxes = checkbox::count(&document);
            if boxes.total > 0 && site.is_plan(path) {
                plans.push(PlanCount { path: path.clone(), boxes });
            }
            for question in questions::read(&document) {
                if question.answer.is_none() {
                    unanswered.push(Quote::of_text(path, question.line, &question.text, "unanswered"));
                }
            }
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
