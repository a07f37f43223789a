//! Staged workflows for coding agents: git holds the state, hooks hold the rules, and CI checks
//! that a person approved exactly what is merged.
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod checks;
pub mod documents;
pub mod error;
pub mod harness;
pub mod import;
pub mod limits;
pub mod proof;
pub mod setup;
pub mod text;
pub mod verify;
