//! A signature that doesn't match its event.

use super::{Finding, Rule, SIGN};
use crate::engine::{Action, Event, Evidence};
use crate::proof::signature::Signed;

/// `signed` is the outcome of checking the event's signature.
pub fn check(event: &Event, signed: Option<&Signed>) -> Option<Finding> {
    let claims_proof = event.seal.is_some()
        || matches!(event.evidence, Some(Evidence::Key | Evidence::Touch))
        || matches!(event.action, Action::Sign | Action::Waive { .. });
    let message = || format!("\"{}\" has no signature that matches it, so it proves nothing", event.action);
    (claims_proof && signed.is_none()).then(|| Finding::new(Rule::BadSignature, message(), SIGN))
}
