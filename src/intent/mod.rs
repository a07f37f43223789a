//! Intents in a repository: loading one from history, and recording its events.

pub mod amend;
pub mod artifacts;
pub mod branches;
pub mod cache;
mod current;
pub mod gate_notes;
pub mod inbox;
mod journal;
pub mod load;
pub mod log;
pub mod prepared;
pub mod questions;
pub mod recording;
pub mod redact;
pub mod registry;
mod spaces;
pub mod start;
mod walk;
mod workspace;

pub use load::Intent;
pub use recording::Draft;
pub use workspace::Workspace;
