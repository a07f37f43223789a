//! Runs the rules for a commit on each commit of a branch, since hooks can be skipped.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::Topic;
use super::branch_commits::{BranchCommit, BranchCommits};
use super::per_commit::JudgedCommit;
use super::rules::code_before_gate;
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::{Action, State, fold};
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::policy::Policy;
use crate::model::remedy::Remedy;
use crate::model::workflow::Route;
use crate::store::record_files;

impl BranchCommits<'_> {
    /// `intents` are those that the branch works on, and `records` are all that it changes.
    pub fn slips(
        &self,
        policy: &Policy,
        intents: &[(&RecordPath, &Arc<Route>)],
        records: &[&RecordPath],
    ) -> Result<Vec<Finding>> {
        let search = SlipSearch { policy, intents, records, base_trees: self.base_trees()? };

        // The rules that read files go from the newest commit back, which is how a pack is quickest to read.
        let mut in_files = Vec::new();
        for made in self.iter().rev() {
            in_files.push(search.check_files(made)?);
        }
        in_files.reverse();

        let mut slips = Vec::new();
        let mut known = StatesAfterCommits::new(self);
        for (made, in_files) in self.iter().zip(in_files) {
            let mut states = match known.take_for_child(made) {
                Some(states) => states,
                None => search.read_states_before(made)?,
            };
            for slip in search.check_and_advance(made, &mut states)?.into_iter().chain(in_files) {
                slips.push(Finding { remedy: Remedy::Sign, ..slip.in_commit(made.commit.id) });
            }
            known.states.insert(made.commit.id, states);
        }
        Ok(slips)
    }
}

/// The intents' states after each commit, kept for as long as a child of that commit needs them.
struct StatesAfterCommits {
    states: HashMap<ObjectId, Vec<State>>,
    waiting_children: HashMap<ObjectId, usize>,
}

impl StatesAfterCommits {
    fn new(commits: &BranchCommits<'_>) -> Self {
        let first_parents = commits.iter().filter_map(|made| made.commit.parents.first().copied());
        Self { states: HashMap::new(), waiting_children: first_parents.counts() }
    }

    /// The last child takes its parent's states, so that a straight line of commits copies none.
    fn take_for_child(&mut self, child: &BranchCommit<'_>) -> Option<Vec<State>> {
        let parent = child.commit.parents.first()?;
        let waiting = self.waiting_children.get_mut(parent)?;
        *waiting -= 1;
        if *waiting == 0 { self.states.remove(parent) } else { self.states.get(parent).cloned() }
    }
}

/// What stays the same while the commits of one branch are judged.
struct SlipSearch<'a> {
    policy: &'a Policy,
    intents: &'a [(&'a RecordPath, &'a Arc<Route>)],
    records: &'a [&'a RecordPath],
    base_trees: Vec<ObjectId>,
}

impl SlipSearch<'_> {
    fn routes(&self) -> Vec<&Route> {
        self.intents.iter().map(|(_, route)| route.as_ref()).collect()
    }

    fn check_files(&self, made: &BranchCommit<'_>) -> Result<Vec<Finding>> {
        let base_trees = || Ok(self.base_trees.clone());
        let mut commit = JudgedCommit::new(&made.diff, &made.additions, &base_trees);
        commit.routes = self.routes();
        commit.check(|topic| topic == Topic::Files)
    }

    /// The states that the audit files of the commit's first parent give.
    fn read_states_before(&self, made: &BranchCommit<'_>) -> Result<Vec<State>> {
        let mut states = Vec::new();
        for (record, route) in self.intents {
            let history = record_files::ledger(made.diff.before(), record)?.history();
            states.push(fold(Arc::clone(route), &history).state);
        }
        Ok(states)
    }

    /// Moves `states` past the commit. A commit that spans several events passes if any of their
    /// states allows it.
    fn check_and_advance(&self, made: &BranchCommit<'_>, states: &mut [State]) -> Result<Vec<Finding>> {
        let new_work = made.diff.new_work(&self.source(made, states), &self.base_trees)?;
        let mut permits = BTreeSet::new();
        let mut ignored_events = Vec::new();
        for ((record, _), state) in self.intents.iter().zip(states.iter_mut()) {
            ignored_events.extend(made.diff.advance(record, state, made.additions.get(*record), |state| {
                if !new_work.is_empty() {
                    permits.extend(code_before_gate::permits(state, None));
                }
            })?);
        }

        let base_trees = || Ok(self.base_trees.clone());
        let mut commit = JudgedCommit::new(&made.diff, &made.additions, &base_trees);
        commit.routes = self.routes();
        commit.states = states.iter().collect();
        commit.ignored_events = ignored_events.iter().collect();
        commit.permits = permits;
        commit.source = new_work;
        commit.message = &made.commit.message;
        commit.records = self.records.to_vec();
        commit.check(|topic| topic != Topic::Files && topic != Topic::Warnings)
    }

    /// A path is no source if it lies among an intent's artifacts, either as the commit found them or
    /// as a renaming in the commit leaves them.
    fn source<'c>(&self, made: &'c BranchCommit<'_>, states_before: &[State]) -> Vec<&'c Change> {
        let mut routes = Vec::new();
        for ((record, _), state) in self.intents.iter().zip(states_before) {
            routes.push(Arc::clone(&state.route));
            let Some(additions) = made.additions.get(*record) else { continue };
            for (_, event) in additions.events() {
                if let Action::RenameFolder { label } = &event.action {
                    routes.push(Arc::new(state.route.renamed(label)));
                }
            }
        }
        let is_source = |change: &&Change| self.policy.is_source(&change.path, routes.iter().map(Arc::as_ref));
        made.diff.own.iter().filter(is_source).collect()
    }
}
