//! Some agents' shells run no git hooks, so `submit` looks over the commits since the last gate.

use super::branch_commits::BranchCommits;
use super::per_tree;
use crate::error::Result;
use crate::format::trailers;
use crate::git::{Change, Commit};
use crate::model::engine::Action;
use crate::model::finding::Finding;
use crate::store::{Intent, Workspace};

const MOST_SHOWN: usize = 5;

impl Workspace {
    /// What the hooks would have refused, for the person at the gate.
    pub fn past_the_hooks(&self, intent: &Intent, since: &Commit, changes: &[Change]) -> Result<Vec<Finding>> {
        let bases: Vec<_> = [since.id].into_iter().chain(self.trunk_tips()?.iter().copied()).collect();
        let paths = changes.iter().map(|change| change.path.as_str());
        let lasting = per_tree::check_paths(self.committed(), &intent.record, &intent.state, paths)?;
        let branch_commits = BranchCommits::walk(&self.repo, &bases, &[self.head.id])?;
        let slips = branch_commits.slips(self.policy(), &[(&intent.record, &intent.state.route)], &[&intent.record])?;
        Ok(lasting.into_iter().chain(slips).take(MOST_SHOWN).collect())
    }

    /// Or the intent's start, or else where the branch left the trunk.
    pub fn last_submission(&self) -> Result<Option<Commit>> {
        let (fork, mut commit) = (self.fork_point()?, self.head.clone());
        let is_mark = |commit: &Commit| {
            let event = trailers::event(&commit.message).and_then(Result::ok);
            event.is_some_and(|(_, event)| matches!(event.action, Action::Submit { .. } | Action::Start { .. }))
        };
        while Some(commit.id) != fork && !is_mark(&commit) {
            let Some(parent) = self.repo.first_parent(&commit)? else { return Ok(None) };
            commit = parent;
        }
        Ok(Some(commit))
    }
}
