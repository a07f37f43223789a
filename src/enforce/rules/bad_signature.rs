//! A signature that doesn't match its event.

use crate::model::engine::{Action, Event, Evidence};
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;
use crate::proof::signature::Signed;

/// `signed` is the outcome of checking the event's signature.
pub fn check(event: &Event, signed: Option<&Signed>) -> Option<Finding> {
    let claims_proof = event.seal.is_some()
        || matches!(event.evidence, Some(Evidence::Key | Evidence::Touch))
        || matches!(event.action, Action::Sign | Action::Waive { .. });
    let message = || format!("\"{}\" has no signature that matches it, so it proves nothing", event.action);
    (claims_proof && signed.is_none()).then(|| Finding::new(Rule::BadSignature, message(), Remedy::Sign))
}
