//! A change outside `exempt` with no intent and no waiver.

use super::{Finding, Rule};
use crate::text;

pub fn finding(paths: &[&str]) -> Option<Finding> {
    let message = format!(
        "{} changed with no intent and no waiver; `git aidlc start TEXT --here` adopts the branch",
        text::counted(paths.len(), "file")
    );
    Some(Finding::new(Rule::NoIntent, message, "git aidlc waive \"REASON\"").in_file(paths.first()?))
}
