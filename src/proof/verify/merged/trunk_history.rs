//! The trunk through time, for the audit of a branch beside it.

use std::collections::HashSet;

use super::BranchHistory;
use crate::error::Result;
use crate::git::{Commit, Repo};
use crate::model::names::{Branch, ObjectId};
use crate::proof::verify::landings::Landing;

/// Each commit at which the trunk has stood since the adoption.
pub(super) struct TrunkHistory {
    pub name: Branch,
    /// The adoption and then the end of each landing. The commits on the way were never its policy.
    states: Vec<Commit>,
    state_ids: HashSet<ObjectId>,
}

impl TrunkHistory {
    pub fn of(branch: &BranchHistory<'_>, name: Branch) -> Result<Self> {
        let landings = branch.landings_between(None, branch.tip)?;
        let mut states = Vec::new();
        if branch.adoption.is_in(branch.tip) {
            let adoption = landings.first().map_or(branch.tip, |first| first.base.id);
            states.push(branch.repo.commit(adoption)?);
        }
        states.extend(landings.into_iter().map(|landing| landing.tip));
        let state_ids = states.iter().map(|state| state.id).collect();
        Ok(Self { name, states, state_ids })
    }

    pub fn stood_at(&self, commit: ObjectId) -> bool {
        self.state_ids.contains(&commit)
    }

    /// Where the trunk stood when another branch took this landing, oldest first: nowhere before the
    /// adoption, and in several places if it moved within that very second.
    pub fn states_during(&self, repo: &Repo, landing: &Landing) -> Result<&[Commit]> {
        // A date is only a claim, but the landing can't be older than a state that it descends from.
        let in_its_history = self.count_states_in(repo, landing.tip.id)?;
        let time = landing.time().timestamp();
        let surely_earlier = self.count_through_last(|state| state.time < time).max(in_its_history);
        let possibly_earlier = self.count_through_last(|state| state.time <= time).max(in_its_history);
        let last_surely_earlier = surely_earlier.saturating_sub(1);
        Ok(&self.states[last_surely_earlier..possibly_earlier])
    }

    /// Counts the states up to and including the last one that fits.
    fn count_through_last(&self, fits: impl Fn(&Commit) -> bool) -> usize {
        match self.states.iter().rposition(fits) {
            Some(last) => last + 1,
            None => 0,
        }
    }

    /// Each state descends from the one before, so those in a commit's history come first.
    fn count_states_in(&self, repo: &Repo, commit: ObjectId) -> Result<usize> {
        let mut unknown = 0..self.states.len();
        while !unknown.is_empty() {
            let middle = unknown.start.midpoint(unknown.end);
            if repo.is_ancestor(self.states[middle].id, commit)? {
                unknown.start = middle + 1;
            } else {
                unknown.end = middle;
            }
        }
        Ok(unknown.start)
    }
}
