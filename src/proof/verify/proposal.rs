//! What a pull request would do to its base. `sign` and `verify` see it through the same eyes.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::record_change::RecordChange;
use crate::enforce::branch_commits::BranchCommits;
use crate::error::Result;
use crate::git::{Change, Repo};
use crate::model::digest::Digest;
use crate::model::engine::{Action, Event, EventId, History, Mark, State, Status, fold};
use crate::model::finding::Finding;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::policy::{PathRule, Policy};
use crate::model::workflow::Route;
use crate::proof::work;
use crate::store::record_files;

/// A merge that hasn't happened yet: a base, the tree that it would become, and the commits on the way.
pub struct Proposal<'a> {
    pub repo: &'a Repo,
    pub base: ObjectId,
    pub base_tree: ObjectId,
    /// The tree that the base would have once this is merged.
    pub tree: ObjectId,
    /// Every difference between those two trees. See also [`Self::work`].
    pub changes: Vec<Change>,
    /// This tool's records that the result, or any commit on the way, touches.
    pub records: Vec<RecordChange>,
    pub branch_commits: BranchCommits<'a>,
}

impl<'a> Proposal<'a> {
    /// `tree` is the result of merging `head` into `base`.
    pub fn new(repo: &'a Repo, base: ObjectId, head: ObjectId, tree: ObjectId) -> Result<Self> {
        let base_tree = repo.tree_of(base)?;
        let changes = repo.diff(base_tree, tree)?;
        let branch_commits = BranchCommits::walk(repo, &[base], &[head])?;

        let mut paths: BTreeSet<_> = branch_commits.records().cloned().collect();
        let changed_records = changes.iter().filter_map(|change| RecordPath::containing(&change.path));
        for record in changed_records.map(|(record, _)| record).dedup() {
            let is_ours_in = |tree| record_files::is_ours(repo.snapshot(tree), &record);
            if is_ours_in(tree)? || is_ours_in(base_tree)? {
                paths.insert(record);
            }
        }
        let mut records = Vec::new();
        for path in paths {
            records.push(RecordChange::read(repo, path, base_tree, tree)?);
        }
        Ok(Self { repo, base, base_tree, tree, changes, records, branch_commits })
    }

    /// Compares `tree` with `base`, for a caller that has no use for the commits between them.
    pub(crate) fn of_tree(repo: &'a Repo, base: ObjectId, tree: ObjectId) -> Result<Self> {
        Self::new(repo, base, base, tree)
    }

    /// Whether this is an audit file or a view. A signature covers those by their events instead.
    pub(super) fn is_left_out(&self, change: &Change) -> bool {
        self.records.iter().any(|record| record.leaves_out(change))
    }

    /// The changes that a signature covers byte for byte.
    pub fn work(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| !self.is_left_out(change))
    }

    /// The base's tree with just the work.
    pub fn work_tree(&self) -> Result<ObjectId> {
        let left_out = self.changes.iter().filter(|change| self.is_left_out(change));
        let undone: Vec<_> = left_out.map(|change| (change.path.clone(), change.old)).collect();
        self.repo.imagine_tree(self.tree, &undone)
    }

    /// The changed paths that policy doesn't exempt. A rule for a path outweighs an exemption.
    pub fn paths_needing_proof(&self, policy: &Policy) -> Vec<&str> {
        let needs_proof = |change: &&Change| !policy.is_exempt(&change.path) || is_under_any_rule(change, policy);
        self.changes.iter().filter(needs_proof).map(|change| change.path.as_str()).collect()
    }

    /// Whether policy lets the bot with this login make every change that needs a proof.
    pub(super) fn is_left_to_bot(&self, policy: &Policy, login: &str) -> bool {
        self.paths_needing_proof(policy).iter().all(|path| policy.lets_bot_change(login, path))
            && !self.changes.iter().any(|change| is_under_any_rule(change, policy))
    }

    /// The first path of the work that the rule applies to.
    pub(super) fn first_path_under(&self, policy: &Policy, rule: &PathRule) -> Option<&str> {
        self.work().find(|change| is_under_rule(change, policy, rule)).map(|change| change.path.as_str())
    }

    /// The events that the base lacks, record by record, and in order within each.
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

    /// Those of its intents that haven't been abandoned.
    pub(super) fn live_intents(&self) -> impl Iterator<Item = (&RecordChange, &State)> {
        self.intents().filter(|(_, state)| state.status() != Status::Abandoned)
    }

    /// Whether a signature on one of the added events lets the work merge. Whoever takes a secret out of
    /// their own rejection hasn't changed their mind, so a redaction is no yes while a no stands.
    pub(crate) fn is_yes(&self, id: EventId, event: &Event) -> bool {
        if !matches!(event.action, Action::Redact { .. }) {
            return event.action.is_yes();
        }
        self.intents().all(|(record, state)| {
            if record.history.get(id).is_none() {
                return !is_objected_to(state);
            }
            // An answer that came later doesn't change what the signer meant.
            let seen = record.history.up_to(id);
            let earlier = record.history.iter().filter(|(id, _)| seen.contains(id));
            let history = History::new(earlier.map(|(id, event)| (id, event.clone())));
            !is_objected_to(&fold(Arc::clone(&state.route), &history).state)
        })
    }

    /// The waivers that this pull request adds.
    pub fn waivers(&self) -> impl Iterator<Item = (EventId, &Event)> {
        let waivers = self
            .events()
            .filter(|(record, _, event)| record.path.is_waiver() && matches!(event.action, Action::Waive { .. }));
        waivers.map(|(_, id, event)| (id, event))
    }

    pub(crate) fn routes(&self) -> impl Iterator<Item = &Route> {
        self.intents().map(|(_, state)| &*state.route)
    }

    /// The rules that a commit on the way broke. A fresh proof turns these into notes.
    pub fn slips(&self, policy: &Policy) -> Result<Vec<Finding>> {
        let intents: Vec<_> = self.intents().map(|(record, state)| (&record.path, &state.route)).collect();
        let records: Vec<_> = self.records.iter().map(|record| &record.path).collect();
        self.branch_commits.slips(policy, &intents, &records)
    }
}

/// Whether the intent is abandoned, or has a rejection that no later decision has answered.
fn is_objected_to(state: &State) -> bool {
    let is_rejected = state.visited().any(|(stage, _, progress)| {
        // Redoing a rejected stage opens it again, and answers nothing.
        let is_redone = progress.mark == Mark::Open && progress.rejections > 0 && !progress.plan_approved;
        state.is_on_route(stage) && (progress.mark == Mark::Revising || is_redone)
    });
    is_rejected || state.status() == Status::Abandoned
}

fn is_under_any_rule(change: &Change, policy: &Policy) -> bool {
    policy.paths.iter().any(|rule| is_under_rule(change, policy, rule))
}

/// A link or a submodule can stand in for a whole folder, so a rule for anything beneath it applies too.
fn is_under_rule(change: &Change, policy: &Policy, rule: &PathRule) -> bool {
    let is_link = change.old.iter().chain(&change.new).any(|file| !file.is_regular());
    policy.applies(rule, &change.path) || (is_link && policy.applies_beneath(rule, &change.path))
}
