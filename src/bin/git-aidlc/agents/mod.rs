//! Coding agents: their briefs, their harnesses, and the runner that drives them unattended.

pub mod brief;
pub mod harness;
pub mod runner;
pub mod tool_guard;
