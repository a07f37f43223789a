//! What a pull request would do to its base. `sign` and `verify` see it through the same eyes.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::record_change::RecordChange;
use crate::enforce::branch_commits::BranchCommits;
use crate::error::Result;
use crate::git::{Change, Repo};
use crate::model::digest::Digest;
use crate::model::engine::{Action, Event, EventId, State};
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::policy::{PathRule, Policy};
use crate::model::workflow::Route;
use crate::proof::work;
use crate::store::record_files;

pub struct Proposal<'a> {
    pub repo: &'a Repo,
    pub base: ObjectId,
    pub base_tree: ObjectId,
    /// What would be merged.
    pub tree: ObjectId,
    pub changes: Vec<Change>,
    pub records: Vec<RecordChange>,
    pub branch_commits: BranchCommits<'a>,
}

impl<'a> Proposal<'a> {
    pub fn new(repo: &'a Repo, base: ObjectId, head: ObjectId, tree: ObjectId) -> Result<Self> {
        let base_tree = repo.tree_of(base)?;
        let (changes, branch_commits) = (repo.diff(base_tree, tree)?, BranchCommits::walk(repo, &[base], &[head])?);
        let mut paths: BTreeSet<_> = branch_commits.records().cloned().collect();
        for record in changes.iter().filter_map(|change| Some(RecordPath::containing(&change.path)?.0)).dedup() {
            let is_ours = |tree| record_files::is_ours(repo.snapshot(tree), &record);
            paths.extend((is_ours(tree)? || is_ours(base_tree)?).then_some(record));
        }
        let records =
            paths.into_iter().map(|path| RecordChange::read(repo, path, base_tree, tree)).collect::<Result<_>>()?;
        Ok(Self { repo, base, base_tree, tree, changes, records, branch_commits })
    }

    pub(super) fn is_left_out(&self, change: &Change) -> bool {
        self.records.iter().any(|record| record.leaves_out(change))
    }

    pub fn work(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| !self.is_left_out(change))
    }

    /// The base's tree with just the work.
    pub fn work_tree(&self) -> Result<ObjectId> {
        let left_out = self.changes.iter().filter(|change| self.is_left_out(change));
        self.repo.imagine_tree(self.tree, &left_out.map(|change| (change.path.clone(), change.old)).collect::<Vec<_>>())
    }

    /// The changed paths that need a proof.
    pub fn guarded_paths(&self, policy: &Policy) -> Vec<&str> {
        let is_guarded = |change: &&Change| !policy.is_exempt(&change.path) || is_under_any_rule(change, policy);
        self.changes.iter().filter(is_guarded).map(|change| change.path.as_str()).collect()
    }

    /// Whether policy lets the bot with this login make every change that needs a proof.
    pub(super) fn is_left_to_bot(&self, policy: &Policy, login: &str) -> bool {
        self.guarded_paths(policy).iter().all(|path| policy.lets_bot_change(login, path))
            && !self.changes.iter().any(|change| is_under_any_rule(change, policy))
    }

    /// The first path of the work that the rule applies to.
    pub(super) fn first_path_under(&self, policy: &Policy, rule: &PathRule) -> Option<&str> {
        self.work().find(|change| is_under_rule(change, policy, rule)).map(|change| change.path.as_str())
    }

    pub fn events(&self) -> impl Iterator<Item = (&RecordChange, EventId, &Event)> {
        self.records.iter().flat_map(|record| record.added().map(move |(id, event)| (record, id, event)))
    }

    /// What a signature on `signed` must cover: every other added event that does more than sign.
    pub fn events_digest(&self, signed: Option<EventId>) -> Digest {
        let covered = self.events().filter(|(_, id, event)| Some(*id) != signed && event.action != Action::Sign);
        work::events_digest(covered.map(|(_, id, _)| id))
    }

    /// The intents that this pull request works on.
    pub fn intents(&self) -> impl Iterator<Item = (&RecordChange, &State)> {
        self.records
            .iter()
            .filter(|record| record.is_worked_on())
            .filter_map(|record| Some((record, record.state.as_ref()?)))
    }

    pub fn waivers(&self) -> impl Iterator<Item = (EventId, &Event)> {
        let waivers = self
            .events()
            .filter(|(record, _, event)| record.path.is_waiver() && matches!(event.action, Action::Waive { .. }));
        waivers.map(|(_, id, event)| (id, event))
    }

    pub(crate) fn routes(&self) -> impl Iterator<Item = &Route> {
        self.intents().map(|(_, state)| &*state.route)
    }

    /// How the history went. A fresh proof turns these into notes.
    pub fn slips(&self, policy: &Policy) -> Result<Vec<Finding>> {
        let intents: Vec<_> = self.intents().map(|(record, state)| (&record.path, &state.route)).collect();
        self.branch_commits.slips(policy, &intents, &self.records.iter().map(|record| &record.path).collect::<Vec<_>>())
    }
}

fn is_under_any_rule(change: &Change, policy: &Policy) -> bool {
    policy.paths.iter().any(|rule| is_under_rule(change, policy, rule))
}

fn is_under_rule(change: &Change, policy: &Policy, rule: &PathRule) -> bool {
    let is_link = change.old.iter().chain(&change.new).any(|file| !file.is_regular());
    policy.applies(rule, &change.path) || (is_link && policy.applies_beneath(rule, &change.path))
}
