//! Applies the checks to commits: to the one being made, for the hooks, and to each of a branch,
//! for `verify`, `sign` and `repair`.

mod audits;
mod candidate;
mod difference;
pub mod hooks;
pub mod outcome;
mod passage;
mod pending;
pub mod repair;
mod slips;
pub mod trail;
mod unseen;

pub use self::candidate::Candidate;
