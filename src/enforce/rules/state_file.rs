//! Finds a stage ticked in the state view that history doesn't show done, and text outside its layout.

use crate::enforce::per_tree::{JudgedTree, TouchedIntent};
use crate::error::Result;
use crate::format::{spec_json, view};
use crate::model::engine::State;
use crate::model::finding::{Finding, Rule};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::remedy::Remedy;

pub fn check(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for intent in &tree.intents {
        for path in intent.paths.iter().filter(|path| is_view(intent, path)) {
            let content = tree.files.read_text(path, TEXT_ARTIFACT)?;
            let flaw = if *path == intent.record.view() {
                check_view(intent.state, content.as_deref())
            } else {
                content.and_then(|content| check_spec(intent.state, &content))
            };
            findings.extend(flaw.map(|finding| finding.in_file(path)));
        }
    }
    Ok(findings)
}

/// cc-sdd's `spec.json` is a view too, though its own tools may rewrite it.
pub fn is_view(intent: &TouchedIntent<'_>, path: &str) -> bool {
    path == intent.record.view() || spec_json::path(intent.state).is_some_and(|spec| spec == path)
}

/// `content` is absent where the view was deleted, or is no longer a plain file.
fn check_view(state: &State, content: Option<&str>) -> Option<Finding> {
    let Some(content) = content else { return Some(to_repair("the state view is gone".into())) };
    let flaw = view::first_flaw(state, content)?;
    Some(to_repair(flaw.message).on_line(flaw.line))
}

fn check_spec(state: &State, content: &str) -> Option<Finding> {
    let stage = spec_json::unearned_approval(state, content)?;
    Some(to_repair(format!("{stage} is marked approved, but history doesn't show it done")))
}

fn to_repair(message: String) -> Finding {
    Finding::new(Rule::StateFile, message, Remedy::Repair)
}
