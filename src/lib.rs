//! Staged workflows for coding agents: git holds the state, hooks hold the rules, and CI checks
//! that a person approved exactly what is merged.
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod brief;
mod checks;
pub mod cli;
mod demo;
pub mod digest;
mod disk;
pub mod documents;
pub mod engine;
pub mod error;
mod evidence;
mod guard;
mod harness;

pub mod import;
mod intent;
mod limits;
pub mod names;
mod notice;
pub mod policy;
pub mod proof;
mod push;
pub mod record;
mod repo;
mod setup;
mod shell;
mod submit;
pub mod text;
mod verify;
pub mod workflow;
mod yaml;
