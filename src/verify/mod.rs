//! The pull-request check.

pub mod ci;
pub mod formats;
pub mod report;
