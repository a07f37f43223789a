//! What a commit changes, and how much of that is its own doing.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::BString;

use crate::error::Result;
use crate::git::{Change, Commit, Repo};
use crate::model::names::{ObjectId, RecordPath};

pub struct Difference {
    /// The parents' trees; the empty tree for a first commit.
    pub parents: Vec<ObjectId>,
    /// For a merge, the tree of its parents' merge base.
    pub common: ObjectId,
    /// Against the first parent.
    pub changes: Vec<Change>,
    /// Without what a merge brings in from the other side.
    pub own: Vec<Change>,
}

impl Difference {
    /// `trees` holds those of some commits, which then need not be read again.
    pub fn of_commit(repo: &Repo, commit: &Commit, trees: &HashMap<ObjectId, ObjectId>) -> Result<Self> {
        let tree_of = |parent| trees.get(&parent).map_or_else(|| repo.tree_of(parent), |tree| Ok(*tree));
        Self::of(repo, &commit.parents, tree_of, |parent| repo.diff(parent, commit.tree))
    }

    pub fn of_index(repo: &Repo, parents: &[ObjectId]) -> Result<Self> {
        Self::of(repo, parents, |parent| repo.tree_of(parent), |parent| repo.staged_changes(parent))
    }

    /// `tree_of` gives a commit's tree, and `changes_from` compares a tree with this commit's.
    fn of(
        repo: &Repo,
        parents: &[ObjectId],
        tree_of: impl Fn(ObjectId) -> Result<ObjectId>,
        changes_from: impl Fn(ObjectId) -> Result<Vec<Change>>,
    ) -> Result<Self> {
        let common = match parents {
            [first, others @ ..] if !others.is_empty() => repo.merge_bases(*first, others)?.first().copied(),
            _ => None,
        };
        let common = common.map_or(Ok(repo.empty_tree()), |base| repo.tree_of(base))?;
        let mut parents = parents.iter().map(|parent| tree_of(*parent)).collect::<Result<Vec<_>>>()?;
        if parents.is_empty() {
            parents.push(repo.empty_tree());
        }
        let changes = changes_from(parents[0])?;
        let brought_in = if parents.len() > 1 { brought_in(repo, common, &parents)? } else { HashSet::new() };
        let own = changes.iter().filter(|change| !brought_in.contains(&change.raw_path)).cloned().collect();
        Ok(Self { parents, common, changes, own })
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// The records that it changes, other tools' too.
    pub fn records(&self) -> BTreeSet<RecordPath> {
        self.changes.iter().filter_map(|change| Some(RecordPath::containing(&change.path)?.0)).collect()
    }
}

/// The paths that the other sides of a merge have changed.
fn brought_in(repo: &Repo, common: ObjectId, parents: &[ObjectId]) -> Result<HashSet<BString>> {
    let mut paths = HashSet::new();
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
