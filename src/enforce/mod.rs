//! Applies the checks to commits: to the one being made, for the hooks, and to each of a branch,
//! for `verify`, `sign` and `repair`.

pub mod audits;
pub mod branch_commits;
pub mod commit_diff;
pub mod difference;
pub mod hooks;
pub mod pending;
pub mod per_commit;
pub mod per_tree;
pub mod rules;
pub mod skipped_hooks;
pub mod slips;

pub use self::commit_diff::CommitDiff;
