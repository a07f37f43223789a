//! Finds a signature that doesn't match its event.

use crate::model::engine::{Action, Event, Evidence};
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;

/// Judges an event that has no valid signature, which is a fault only if it claims to have one.
pub fn check(unsigned: &Event) -> Option<Finding> {
    let claims_proof = unsigned.seal.is_some()
        || matches!(unsigned.evidence, Some(Evidence::Key | Evidence::Touch))
        || matches!(unsigned.action, Action::Sign | Action::Waive { .. });
    if !claims_proof {
        return None;
    }
    let message = format!("\"{}\" has no signature that matches it, so it proves nothing", unsigned.action);
    Some(Finding::new(Rule::BadSignature, message, Remedy::Sign))
}
