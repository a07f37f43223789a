//! Some agents' shells run no git hooks, so `submit` looks over the commits since the last gate.

use super::Topic;
use super::branch_commits::BranchCommits;
use super::per_tree::{JudgedTree, TouchedIntent};
use crate::error::Result;
use crate::format::trailers;
use crate::git::{Change, Commit};
use crate::model::engine::Action;
use crate::model::finding::Finding;
use crate::store::{Intent, Workspace};

const MOST_SHOWN: usize = 5;

impl Workspace {
    /// What the hooks would have refused in the commits after `since`, for the person at the gate.
    pub fn past_the_hooks(&self, intent: &Intent, since: &Commit, changes: &[Change]) -> Result<Vec<Finding>> {
        let mut tree = JudgedTree::new(self.committed());
        let paths = changes.iter().map(|change| change.path.as_str());
        tree.intents.push(TouchedIntent::new(&intent.record, &intent.state, paths));
        let mut findings = tree.check(|topic| topic == Topic::Artifacts)?;

        let mut bases = vec![since.id];
        bases.extend(self.trunk_tips()?);
        let commits = BranchCommits::walk(&self.repo, &bases, &[self.head.id])?;
        findings.extend(commits.slips(self.policy(), &[(&intent.record, &intent.state.route)], &[&intent.record])?);
        findings.truncate(MOST_SHOWN);
        Ok(findings)
    }

    /// The commit of the latest submission, or else of the intent's start, or else the one at which
    /// the branch left the trunk.
    pub fn last_submission(&self) -> Result<Option<Commit>> {
        let fork = self.fork_point()?;
        let mut commit = self.head.clone();
        while Some(commit.id) != fork && !submits_or_starts(&commit) {
            let Some(parent) = self.repo.first_parent(&commit)? else { return Ok(None) };
            commit = parent;
        }
        Ok(Some(commit))
    }
}

/// Trailers that can't be read mark nothing, so the look goes further back and reports them.
fn submits_or_starts(commit: &Commit) -> bool {
    match trailers::event(&commit.message) {
        Some(Ok((_, event))) => matches!(event.action, Action::Submit { .. } | Action::Start { .. }),
        Some(Err(_)) | None => false,
    }
}
