//! The pull-request check.

pub mod report;
