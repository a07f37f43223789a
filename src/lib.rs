//! Staged workflows for coding agents: git holds the state, hooks hold the rules, and CI checks
//! that a person approved exactly what is merged.
#![warn(clippy::print_stdout, clippy::print_stderr)]

pub mod brief;
pub mod checks;
pub mod cli;
pub mod demo;
pub mod digest;
pub mod disk;
pub mod documents;
pub mod engine;
pub mod error;
pub mod evidence;
pub mod guard;
pub mod harness;
pub mod hunks;
pub mod import;
pub mod intent;
pub mod limits;
pub mod policy;
pub mod proof;
pub mod push;
pub mod record;
pub mod repo;
pub mod setup;
mod shell;
pub mod submit;
pub mod text;
pub mod verify;
pub mod workflow;
pub mod yaml;

/// The version of the stored format: trailers, audit entries and `route.yaml`.
pub const FORMAT: u32 = 1;
