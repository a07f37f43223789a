//! A stage ticked in the state view that history doesn't show done, or text outside its layout.

use crate::format::{spec_json, view};
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;
use crate::model::text;

/// cc-sdd's `spec.json` is a view too, though its own tools may rewrite it.
pub fn check_spec(state: &State, path: &str, content: &[u8]) -> Option<Finding> {
    let stage = spec_json::unearned_approval(state, &text::decode(content))?;
    let message = format!("{stage} is marked approved, but history doesn't show it done");
    Some(Finding::new(Rule::StateFile, message, Remedy::Repair).in_file(path))
}

/// `content` is absent where the view was deleted, or is no longer a plain file.
pub fn check(state: &State, path: &str, content: Option<&[u8]>) -> Option<Finding> {
    let finding = |message: String| Finding::new(Rule::StateFile, message, Remedy::Repair).in_file(path);
    let Some(content) = content else { return Some(finding("the state view is gone".into())) };
    view::first_flaw(state, &text::decode(content)).map(|flaw| finding(flaw.message).on_line(flaw.line))
}
