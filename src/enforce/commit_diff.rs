//! What a commit changes, whether it exists yet or not, and how much of that is its own doing.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::BString;
use derive_more::Deref;

use crate::error::Result;
use crate::git::{Change, Commit, Repo, Snapshot};
use crate::model::names::{ObjectId, RecordPath};
use crate::store::record_files;

/// How a commit or the index differs from its parents, with the repository to read the files from.
#[derive(Deref)]
pub struct CommitDiff<'a> {
    pub repo: &'a Repo,
    #[deref]
    pub(super) changed: ChangedPaths,
}

/// The part of a [`CommitDiff`] that holds no repository, and so can be handed between threads.
pub struct ChangedPaths {
    /// The parents' trees. A first commit has the empty tree here.
    pub parents: Vec<ObjectId>,
    /// The tree of the merge base of a merge's parents. Any other commit has the empty tree here.
    pub common: ObjectId,
    /// Everything that differs from the first parent.
    pub changes: Vec<Change>,
    /// The same, without what a merge brings in from the other side.
    pub own: Vec<Change>,
}

impl<'a> CommitDiff<'a> {
    pub fn of_commit(repo: &'a Repo, commit: &Commit) -> Result<Self> {
        Self::of_commit_among(repo, commit, &HashMap::new())
    }

    /// `known_trees` holds the trees of some commits, which then need not be read again.
    pub(super) fn of_commit_among(
        repo: &'a Repo,
        commit: &Commit,
        known_trees: &HashMap<ObjectId, ObjectId>,
    ) -> Result<Self> {
        Self::new(repo, &commit.parents, known_trees, |parent| repo.diff(parent, commit.tree))
    }

    pub(super) fn of_index(repo: &'a Repo, parents: &[ObjectId]) -> Result<Self> {
        Self::new(repo, parents, &HashMap::new(), |parent| repo.staged_changes(parent))
    }

    /// `changes_from` compares a parent's tree with this commit's files.
    fn new(
        repo: &'a Repo,
        parent_commits: &[ObjectId],
        known_trees: &HashMap<ObjectId, ObjectId>,
        changes_from: impl FnOnce(ObjectId) -> Result<Vec<Change>>,
    ) -> Result<Self> {
        let common = merge_base_tree(repo, parent_commits)?;
        let mut parents = Vec::new();
        for parent in parent_commits {
            parents.push(match known_trees.get(parent) {
                Some(tree) => *tree,
                None => repo.tree_of(*parent)?,
            });
        }
        if parents.is_empty() {
            parents.push(repo.empty_tree());
        }
        let changes = changes_from(parents[0])?;
        let brought_in = paths_brought_in(repo, common, &parents)?;
        let own = changes.iter().filter(|change| !brought_in.contains(&change.raw_path)).cloned().collect();
        Ok(Self { repo, changed: ChangedPaths { parents, common, changes, own } })
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// The first parent's files.
    pub fn before(&self) -> Snapshot<'a> {
        self.repo.snapshot(self.parents[0])
    }

    /// The commit's own files.
    pub fn after(&self) -> Snapshot<'_> {
        self.before().with(&self.changes)
    }

    /// The records that the commit changes, including those of other tools.
    pub fn records(&self) -> BTreeSet<RecordPath> {
        let found = self.changes.iter().filter_map(|change| RecordPath::containing(&change.path));
        found.map(|(record, _)| record).collect()
    }

    /// A record with no route on either side is another tool's.
    pub(super) fn is_ours(&self, record: &RecordPath) -> Result<bool> {
        Ok(record_files::is_ours(self.after(), record)? || record_files::is_ours(self.before(), record)?)
    }

    /// Leaves out of `source` the changes that only return a path to its version in one of the
    /// `base_trees`. Those put something right, so no rule stands in their way.
    pub(super) fn new_work<'c>(&self, source: &[&'c Change], base_trees: &[ObjectId]) -> Result<Vec<&'c Change>> {
        let mut new_work = Vec::new();
        for change in source {
            if !self.returns_to_any(change, base_trees)? {
                new_work.push(*change);
            }
        }
        Ok(new_work)
    }

    fn returns_to_any(&self, change: &Change, trees: &[ObjectId]) -> Result<bool> {
        for tree in trees {
            let there = self.repo.lookup_bytes(*tree, &change.raw_path)?.filter(|file| !file.is_folder());
            if there == change.new {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn merge_base_tree(repo: &Repo, parents: &[ObjectId]) -> Result<ObjectId> {
    if let [first, others @ ..] = parents
        && !others.is_empty()
        && let Some(base) = repo.merge_bases(*first, others)?.first()
    {
        return repo.tree_of(*base);
    }
    Ok(repo.empty_tree())
}

/// The paths that the other sides of a merge have changed.
fn paths_brought_in(repo: &Repo, common: ObjectId, parents: &[ObjectId]) -> Result<HashSet<BString>> {
    let mut paths = HashSet::new();
    if parents.len() == 1 {
        return Ok(paths);
    }
    for other in &parents[1..] {
        paths.extend(repo.diff(common, *other)?.into_iter().map(|change| change.raw_path));
    }
    // If we renamed a file that they edited, their edit lands under one of our new names.
    let ours = repo.diff(common, parents[0])?;
    if ours.iter().any(|change| change.new.is_none() && paths.contains(&change.raw_path)) {
        paths.extend(ours.into_iter().filter(|change| change.old.is_none()).map(|change| change.raw_path));
    }
    Ok(paths)
}
