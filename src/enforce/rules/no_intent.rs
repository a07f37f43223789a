//! Finds a change outside `exempt` that has no intent and no waiver.

use crate::model::finding::{Finding, Rule};
use crate::model::remedy::{Hint, Remedy};
use crate::model::text;

pub fn finding(paths: &[&str]) -> Option<Finding> {
    let first = paths.first()?;
    let message = format!("{} changed with no intent and no waiver", text::counted(paths.len(), "file"));
    Some(Finding::new(Rule::NoIntent, message, Remedy::Waive).with_hint(Hint::StartAdoptsBranch).in_file(first))
}
