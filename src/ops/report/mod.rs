//! Gathers one intent's evidence: its gates, proofs, steps and commits.

pub mod commits;
pub mod gates;

use self::commits::{IntentCommits, PlanCommits};
use self::gates::GateHistory;
use super::log::{self, LogLine};
use crate::error::Result;
use crate::model::engine::State;
use crate::model::names::{Branch, ObjectId};
pub use crate::proof::verify::report::{DecisionRow, Report};
use crate::proof::verify::{self, Trust, VerifyRequest, merged};
use crate::store::{Intent, Workspace};

/// Everything that the page shows, gathered before any of it is rendered.
pub struct Dossier<'a> {
    /// This is where the intent stands.
    pub state: &'a State,
    /// The record was read at this commit.
    pub commit: ObjectId,
    /// The work merges into this branch.
    pub target: Branch,
    /// This verifies what has landed on the target. Names of approvers come only from it and from `pending`.
    pub landed: Report,
    /// This verifies what the branch would still add, if anything. An error here is shown on the page.
    pub pending: Option<Result<Report>>,
    /// This is the committed audit.
    pub timeline: Vec<LogLine>,
    /// These are the gates that were opened.
    pub gates: Vec<GateHistory>,
    /// These are the plans that have steps.
    pub plans: Vec<PlanCommits>,
    /// These commits name the intent.
    pub commits: IntentCommits,
}

/// Gathers an intent's evidence.
pub fn dossier<'a>(workspace: &Workspace, intent: &'a Intent) -> Result<Dossier<'a>> {
    let repo = &workspace.repo;
    let target = workspace.target(Some(intent))?;
    verify::require_whole_history(repo)?;
    let base = repo.require_tip(&target)?;
    let record_at = |commit| repo.snapshot_at(commit)?.folder(intent.record.as_str());
    // After a squash the commit is no ancestor, but the target holds the same record.
    let is_merged = repo.is_ancestor(intent.commit, base)? || record_at(base)? == record_at(intent.commit)?;
    let pending = if is_merged { None } else { Some(verify_unmerged(workspace, intent, base, &target)) };
    let timeline = log::read(workspace, intent)?;
    let commits = IntentCommits::of(repo, intent)?;
    Ok(Dossier {
        state: &intent.state,
        commit: intent.commit,
        landed: merged::audit_record(repo, base, &target, &intent.record)?,
        gates: gates::of(repo, &intent.state, &timeline, &commits)?,
        plans: commits.by_step(repo, intent)?,
        target,
        pending,
        timeline,
        commits,
    })
}

fn verify_unmerged(workspace: &Workspace, intent: &Intent, base: ObjectId, target: &Branch) -> Result<Report> {
    let repo = &workspace.repo;
    let policy_commit = repo.newest_tip(&workspace.trunk)?.unwrap_or(base);
    let trust = Trust::at(repo, policy_commit, &workspace.trunk)?;
    verify::verify(repo, &trust, &VerifyRequest::new(base, intent.commit, Some(target.clone())))
}
