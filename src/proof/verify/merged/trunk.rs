//! The trunk through time, for the audit of a branch beside it.

use std::collections::HashSet;

use super::Line;
use crate::error::Result;
use crate::git::{Commit, Repo};
use crate::model::names::{Branch, ObjectId};
use crate::proof::verify::landings::Landing;

pub(super) struct Trunk {
    pub name: Branch,
    /// The adoption and then the end of each landing. The commits on the way were never its policy.
    states: Vec<Commit>,
    state_ids: HashSet<ObjectId>,
}

impl Trunk {
    pub fn of(line: &Line<'_>, name: Branch) -> Result<Self> {
        let landings = line.landings_between(None, line.tip)?;
        let mut states = Vec::new();
        if line.adoption.is_in(line.tip) {
            states.push(line.repo.commit(landings.first().map_or(line.tip, |first| first.base.id))?);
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
        let held = self.count_states_in(repo, landing.tip.id)?;
        let time = landing.time().timestamp();
        let before = self.states.iter().rposition(|state| state.time < time).map_or(0, |last| last + 1);
        let until = self.states.iter().rposition(|state| state.time <= time).map_or(0, |last| last + 1);
        Ok(&self.states[before.max(held).saturating_sub(1)..until.max(held)])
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
