//! Intents in a repository: loading one from history, and recording its events.

pub mod amend;
pub mod artifacts;
mod branches;
pub mod cache;
mod catch_up;
pub mod changes;
pub mod compaction;
mod current;
mod delivery;
pub mod filed;
pub mod gate_notes;
pub mod inbox;
mod journal;
mod load;
pub mod local_edits;
pub mod log;
pub mod memory;
pub mod prepared;
pub mod questions;
pub mod recording;
pub mod redact;
pub mod registry;
mod rules;
pub mod scopes;
mod spaces;
pub mod start;
mod steps;
pub mod submission;
mod trunk;
mod units;
mod walk;
mod workspace;

pub use self::delivery::Delivery;
pub use self::load::Intent;
pub use self::recording::Draft;
pub use self::workspace::Workspace;
