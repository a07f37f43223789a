//! The whole of a history, and what it did to a path.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gix::objs::{CommitRefIter, Kind};

use super::{File, ObjectId, Repo};
use crate::error::{Context, Result};

/// A commit, without what only people read.
pub struct Lineage {
    pub id: ObjectId,
    pub tree: ObjectId,
    /// Each with its tree.
    pub parents: Vec<(ObjectId, ObjectId)>,
}

impl Repo {
    /// Every commit that `tip` has, parents first.
    pub fn lineage(&self, tip: ObjectId) -> Result<Vec<Lineage>> {
        let (mut trees, mut ordered) = (HashMap::new(), Vec::new());
        // A commit comes up twice: to be read, and with its parents once they are all in order.
        let mut stack = vec![(tip, None::<Vec<ObjectId>>)];
        while let Some((id, parents)) = stack.pop() {
            if let Some(parents) = parents {
                let parents = parents.into_iter().map(|parent| (parent, trees[&parent])).collect();
                ordered.push(Lineage { id, tree: trees[&id], parents });
            } else if let Entry::Vacant(tree) = trees.entry(id) {
                let bytes = self.object_of_kind(id, Kind::Commit)?;
                let mut commit = CommitRefIter::from_bytes(&bytes, id.kind());
                tree.insert(commit.tree_id().could_not(format_args!("read the commit {id}"))?);
                let parents: Vec<_> = commit.parent_ids().filter(|_| !self.shallow_edge.contains(&id)).collect();
                stack.push((id, Some(parents.clone())));
                stack.extend(parents.into_iter().rev().map(|parent| (parent, None)));
            }
        }
        Ok(ordered)
    }

    /// What `path` held in each commit up to `tip` that changed it, on any side, parents first.
    pub fn versions_of(&self, tip: ObjectId, path: &str) -> Result<Vec<Option<File>>> {
        let git = self.git([
            "--no-replace-objects",
            "rev-list",
            "--full-history",
            "--date-order",
            "--reverse",
            &tip.to_string(),
        ]);
        let at =
            |line: &str| self.snapshot(self.tree_of(line.parse().could_not("read git's list of commits")?)?).file(path);
        git.paths([path]).run()?.lines().map(at).collect()
    }

    /// The paths that match `pattern` and that some commit up to `tip` deleted.
    pub fn deleted_paths(&self, tip: ObjectId, pattern: &str) -> Result<Vec<String>> {
        let options =
            ["-z", "--format=", "--name-only", "--no-renames", "--no-follow", "--no-show-signature", "--diff-filter=D"];
        let paths = self.git(["log"]).args(options).args([&tip.to_string(), "--", pattern]).run()?;
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }
}
