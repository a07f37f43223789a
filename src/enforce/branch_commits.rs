//! The commits of a branch, with what each did to the records.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::commit_diff::{ByRecord, CommitDiff};
use super::difference::Difference;
use super::rules::audit_append_only::Past;
use crate::error::Result;
use crate::format::ledger::Ledger;
use crate::git::{Commit, Repo};
use crate::model::names::{ObjectId, RecordPath, paths};
use crate::model::workflow::Route;
use crate::store::{Workspace, record_files};

pub struct BranchCommit<'a> {
    pub commit: Commit,
    pub diff: CommitDiff<'a>,
    pub additions: ByRecord,
}

pub struct BranchCommits<'a> {
    pub repo: &'a Repo,
    /// The tree whose entries are settled.
    base: ObjectId,
    /// Parents first.
    pub steps: Vec<BranchCommit<'a>>,
}

/// What history says that a record must hold.
pub struct RequiredRecord {
    pub ledger: Ledger,
    /// The route that the intent started with, and a tree that has it.
    pub route: Option<(Arc<Route>, ObjectId)>,
}

impl<'a> BranchCommits<'a> {
    /// The commits that `heads` have and `bases` haven't. The first base is the settled one.
    pub fn walk(repo: &'a Repo, bases: &[ObjectId], heads: &[ObjectId]) -> Result<Self> {
        let mut commits = Vec::new();
        for (index, head) in heads.iter().enumerate() {
            commits.extend(repo.commits_between(&[bases, &heads[..index]].concat(), *head)?);
        }
        let read = repo.in_batches(&commits, read_batch)?;
        let step = |(commit, (difference, additions))| BranchCommit {
            commit,
            diff: CommitDiff { repo, difference },
            additions,
        };
        let base = bases.first().map_or(Ok(repo.empty_tree()), |base| repo.tree_of(*base))?;
        Ok(Self { repo, base, steps: commits.into_iter().zip(read).map(step).collect() })
    }

    /// The commits, parents first.
    pub fn iter(&self) -> std::slice::Iter<'_, BranchCommit<'a>> {
        self.steps.iter()
    }

    /// The commits of `heads` since the workspace's branch left the trunk.
    pub fn since_trunk(workspace: &'a Workspace, heads: &[ObjectId]) -> Result<Self> {
        let fork = workspace.fork_point()?.unwrap_or(workspace.head.id);
        Self::walk(&workspace.repo, &[&[fork], workspace.trunk_tips()?].concat(), heads)
    }

    /// The base's tree, and those of the base's commits that the branch was cut from or has merged.
    pub(super) fn base_trees(&self) -> Result<Vec<ObjectId>> {
        let own: BTreeSet<_> = self.steps.iter().map(|step| step.commit.id).collect();
        let outside: BTreeSet<_> =
            self.steps.iter().flat_map(|step| &step.commit.parents).filter(|id| !own.contains(*id)).collect();
        outside.into_iter().map(|id| self.repo.tree_of(*id)).chain([Ok(self.base)]).collect()
    }

    /// The records that the branch itself has changed.
    pub fn records(&self) -> impl Iterator<Item = &RecordPath> {
        self.steps.iter().flat_map(|step| {
            let is_own = |record: &&RecordPath| {
                step.diff.own.iter().any(|change| paths::is_under(&change.path, record.as_str()))
            };
            step.additions.keys().filter(is_own)
        })
    }

    /// `others` are further trees whose entries must be kept, such as a merge's parents.
    pub fn required_record(&self, record: &RecordPath, others: &[ObjectId]) -> Result<RequiredRecord> {
        let mut past = Past::new(&record_files::ledger(self.repo.snapshot(self.base), record)?);
        let additions = self.steps.iter().filter_map(|step| step.additions.get(record));
        additions.flat_map(|additions| &additions.entries).for_each(|(path, filed)| past.add(path, filed));
        for tree in others {
            record_files::ledger(self.repo.snapshot(*tree), record)?
                .iter()
                .for_each(|(path, filed)| past.add(path, filed));
        }
        let (history, path) = (past.history(), record.route());
        let writers = self.steps.iter().filter(|step| step.diff.changes.iter().any(|change| change.path == path));
        let mut trees =
            std::iter::once(self.base).chain(writers.map(|step| step.commit.tree)).chain(others.iter().copied());
        let route = trees
            .find_map(|tree| {
                record_files::route(self.repo.snapshot(tree), record, &history)
                    .map(|route| Some((route?, tree)))
                    .transpose()
            })
            .transpose()?;
        Ok(RequiredRecord { ledger: past.required(record, &history, route.as_ref().map(|(route, _)| route)), route })
    }
}

fn read_batch(repo: &Repo, commits: &[Commit]) -> Result<Vec<(Difference, ByRecord)>> {
    let trees = commits.iter().map(|commit| (commit.id, commit.tree)).collect();
    let mut read: Vec<(_, ByRecord)> = Vec::new();
    // Newest first: a pack stores a file's older versions as deltas of its newer ones.
    for commit in commits.iter().rev() {
        let diff = CommitDiff { repo, difference: Difference::of_commit(repo, commit, &trees)? };
        let additions = diff.additions(read.last().map_or(&ByRecord::new(), |(_, later)| later))?;
        read.push((diff.difference, additions));
    }
    read.reverse();
    Ok(read)
}
