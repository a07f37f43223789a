//! The rules, and the three occasions on which they run.
//!
//! Each rule is a file in [`rules`], and a line in one of two lists: [`per_commit`] for how a commit
//! went, and [`per_tree`] for what a tree holds. The hooks run both on the commit that is being made
//! ([`hooks`]). `submit` looks back over commits that may have passed no hook ([`skipped_hooks`]).
//! `sign` and `verify` run the first on each commit of a branch ([`slips`]), and the second on the
//! tree that would be merged.

pub mod additions;
pub mod branch_commits;
pub mod commit_diff;
pub mod hooks;
pub mod per_commit;
pub mod per_tree;
pub mod rules;
pub mod skipped_hooks;
pub mod slips;
mod staged_commit;

pub use self::commit_diff::CommitDiff;

/// What a rule is about, which decides when it can run. A hook reports its findings in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The entries of the audit files. Only these rules hold on a branch that has no intent.
    Audit,
    /// Whether the added events are legal. A hook asks this only once the audit is sound.
    Events,
    /// What the state has fixed, such as approved artifacts. This too needs a sound audit.
    Artifacts,
    /// What the changed files hold, whatever the state is. These rules are given routes but no state.
    Files,
    /// Whether source may change.
    Source,
    /// The commit's message, which only the last hook has.
    Message,
    /// Whether the work is ready to merge, which no hook asks.
    Merge,
    /// Things that are worth a warning in a hook, and refuse nothing.
    Warnings,
}
