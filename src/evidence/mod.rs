//! One intent's evidence, as a page that needs no network and runs no script.

mod commits;
mod gates;
mod page;
mod picture;

use self::commits::{IntentCommits, PlanCommits};
use self::gates::GateHistory;
use crate::engine::State;
use crate::error::Result;
use crate::intent::log::{self, Line};
use crate::intent::{Intent, Workspace};
use crate::names::{Branch, ObjectId};
use crate::verify::report::Report;
use crate::verify::{self, Request, Trust, merged};

/// Everything that the page shows, gathered before any of it is rendered.
struct Dossier<'a> {
    state: &'a State,
    commit: ObjectId,
    target: Branch,
    /// This verifies what has landed on the target. Names of approvers come only from it and from `pending`.
    landed: Report,
    /// This verifies what the branch would still add, if anything. An error here is shown on the page.
    pending: Option<Result<Report>>,
    timeline: Vec<Line>,
    gates: Vec<GateHistory>,
    plans: Vec<PlanCommits>,
    commits: IntentCommits,
}

/// Returns the whole page as HTML.
pub fn page(workspace: &Workspace, intent: &Intent) -> Result<String> {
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
    let dossier = Dossier {
        state: &intent.state,
        commit: intent.commit,
        landed: merged::audit_record(repo, base, &target, &intent.record)?,
        gates: gates::of(repo, &intent.state, &timeline, &commits)?,
        plans: commits.by_step(repo, intent)?,
        target,
        pending,
        timeline,
        commits,
    };
    Ok(page::render(&dossier).into_string())
}

fn verify_unmerged(workspace: &Workspace, intent: &Intent, base: ObjectId, target: &Branch) -> Result<Report> {
    let repo = &workspace.repo;
    let policy_commit = repo.newest_tip(&workspace.trunk)?.unwrap_or(base);
    let trust = Trust::at(repo, policy_commit, &workspace.trunk)?;
    verify::verify(repo, &trust, &Request::new(base, intent.commit, Some(target.clone())))
}
