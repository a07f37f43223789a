//! Enrolling, listing and removing the approvers' keys.

pub use crate::proof::keys::KeyPrompts;
