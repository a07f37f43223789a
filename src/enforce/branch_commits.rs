//! The commits of a branch, with what each did to the records.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::additions::AdditionsByRecord;
use super::commit_diff::{ChangedPaths, CommitDiff};
use super::rules::audit_append_only::EntriesEverHeld;
use crate::error::Result;
use crate::format::ledger::Ledger;
use crate::git::{Commit, Repo};
use crate::model::names::{ObjectId, RecordPath, paths};
use crate::model::workflow::Route;
use crate::store::{Workspace, record_files};

/// The commits that a branch has and its base hasn't, each read once for all who judge them.
pub struct BranchCommits<'a> {
    repo: &'a Repo,
    /// The tree whose entries are settled.
    base: ObjectId,
    /// Each commit comes after its parents.
    commits: Vec<BranchCommit<'a>>,
}

/// One commit of a branch, with what it changes and what it adds to the audit files.
pub struct BranchCommit<'a> {
    pub commit: Commit,
    pub diff: CommitDiff<'a>,
    pub additions: AdditionsByRecord,
}

/// What a branch's history says that a record must still hold.
pub struct RequiredRecord {
    pub ledger: Ledger,
    /// The route that the intent started with, and a tree that has it.
    pub route: Option<(Arc<Route>, ObjectId)>,
}

impl<'a> BranchCommits<'a> {
    /// Reads the commits that `heads` have and `bases` haven't. The first base is the settled one.
    pub fn walk(repo: &'a Repo, bases: &[ObjectId], heads: &[ObjectId]) -> Result<Self> {
        let mut found = Vec::new();
        let mut already_walked = bases.to_vec();
        for head in heads {
            found.extend(repo.commits_between(&already_walked, *head)?);
            already_walked.push(*head);
        }
        let read = repo.in_batches(&found, read_batch)?;
        let mut commits = Vec::with_capacity(found.len());
        for (commit, ReadCommit { changed, additions }) in found.into_iter().zip(read) {
            commits.push(BranchCommit { commit, diff: CommitDiff { repo, changed }, additions });
        }
        let base = match bases.first() {
            Some(base) => repo.tree_of(*base)?,
            None => repo.empty_tree(),
        };
        Ok(Self { repo, base, commits })
    }

    /// Reads the commits of `heads` since the workspace's branch left the trunk.
    pub fn since_trunk(workspace: &'a Workspace, heads: &[ObjectId]) -> Result<Self> {
        let mut bases = vec![workspace.fork_point()?.unwrap_or(workspace.head.id)];
        bases.extend(workspace.trunk_tips()?);
        Self::walk(&workspace.repo, &bases, heads)
    }

    /// Each commit comes after its parents.
    pub fn iter(&self) -> std::slice::Iter<'_, BranchCommit<'a>> {
        self.commits.iter()
    }

    /// The base's tree, and those of the base's commits that the branch was cut from or has merged.
    pub(super) fn base_trees(&self) -> Result<Vec<ObjectId>> {
        let own: BTreeSet<_> = self.iter().map(|made| made.commit.id).collect();
        let parents = self.iter().flat_map(|made| &made.commit.parents);
        let outside: BTreeSet<_> = parents.filter(|parent| !own.contains(*parent)).collect();
        let mut trees = Vec::new();
        for commit in outside {
            trees.push(self.repo.tree_of(*commit)?);
        }
        trees.push(self.base);
        Ok(trees)
    }

    /// The records that the branch itself has changed, once for each commit that did so.
    pub fn records(&self) -> impl Iterator<Item = &RecordPath> {
        self.iter().flat_map(|made| made.additions.keys().filter(|record| made.changes_by_itself(record)))
    }

    /// `other_trees` are further trees whose entries must be kept, such as a merge's parents.
    pub fn required_record(&self, record: &RecordPath, other_trees: &[ObjectId]) -> Result<RequiredRecord> {
        let mut held = EntriesEverHeld::new(&record_files::ledger(self.repo.snapshot(self.base), record)?);
        for additions in self.iter().filter_map(|made| made.additions.get(record)) {
            for (path, filed) in &additions.entries {
                held.add(path, filed);
            }
        }
        for tree in other_trees {
            held.add_all(&record_files::ledger(self.repo.snapshot(*tree), record)?);
        }
        let history = held.history();
        for tree in self.trees_with_a_version_of(&record.route()).iter().chain(other_trees) {
            if let Some(route) = record_files::route(self.repo.snapshot(*tree), record, &history)? {
                let ledger = held.required(record, &history, Some(&route));
                return Ok(RequiredRecord { ledger, route: Some((route, *tree)) });
            }
        }
        Ok(RequiredRecord { ledger: held.required(record, &history, None), route: None })
    }

    /// The base's tree, and then the tree of each commit that changes the file.
    fn trees_with_a_version_of(&self, path: &str) -> Vec<ObjectId> {
        let mut trees = vec![self.base];
        for made in self.iter() {
            if made.diff.changes.iter().any(|change| change.path == path) {
                trees.push(made.commit.tree);
            }
        }
        trees
    }
}

impl BranchCommit<'_> {
    /// What a merge only brings in from the other side doesn't count.
    fn changes_by_itself(&self, record: &RecordPath) -> bool {
        self.diff.own.iter().any(|change| paths::is_under(&change.path, record.as_str()))
    }
}

/// What one of the reading threads has learned about a commit.
struct ReadCommit {
    changed: ChangedPaths,
    additions: AdditionsByRecord,
}

fn read_batch(repo: &Repo, commits: &[Commit]) -> Result<Vec<ReadCommit>> {
    let trees = commits.iter().map(|commit| (commit.id, commit.tree)).collect();
    let mut read: Vec<ReadCommit> = Vec::new();
    // The newest comes first, because a pack stores a file's older versions as deltas of its newer ones.
    for commit in commits.iter().rev() {
        let diff = CommitDiff::of_commit_among(repo, commit, &trees)?;
        let additions = match read.last() {
            Some(later) => diff.additions(&later.additions)?,
            None => diff.additions(&AdditionsByRecord::new())?,
        };
        read.push(ReadCommit { changed: diff.changed, additions });
    }
    read.reverse();
    Ok(read)
}
