//! Staged workflows for coding agents: git holds the state, hooks hold the rules, and CI checks
//! that a person approved exactly what is merged.
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod enforce;
pub mod error;
pub mod foreign;
pub mod format;
pub mod git;
pub mod model;
pub mod notice;
pub mod ops;
pub mod proof;
pub mod store;

pub use self::store::{Intent, Workspace};
