//! Lists of commits.

use std::collections::HashSet;

use super::{Commit, File, Git, Repo};
use crate::error::Result;
use crate::model::names::ObjectId;

/// What is still to be done for one commit in a depth-first walk.
enum Visit {
    Read(ObjectId),
    /// Its parents are listed by now, so it comes next.
    List(Commit),
}

impl Repo {
    /// Replace refs, grafts and a forged commit graph could each hide commits.
    fn rev_list(&self, tip: ObjectId, options: &[&str]) -> Git {
        let git = self.git(["--no-replace-objects", "-c", "core.commitGraph=false", "rev-list", &tip.to_string()]);
        git.args(options).env("GIT_GRAFT_FILE", "")
    }

    /// The commits of `head` that none of `bases` has, parents first.
    pub(crate) fn commits_between(&self, bases: &[ObjectId], head: ObjectId) -> Result<Vec<Commit>> {
        let listed = self.rev_list(head, &["--not"]).args(bases.iter().map(ObjectId::to_string)).ids()?;
        let mut unread: HashSet<_> = listed.into_iter().collect();
        let mut ordered = Vec::new();
        // The walk is depth first, so that each line of history stays together.
        let mut stack = vec![Visit::Read(head)];
        while let Some(visit) = stack.pop() {
            match visit {
                Visit::List(commit) => ordered.push(commit),
                Visit::Read(id) => {
                    if !unread.remove(&id) {
                        continue;
                    }
                    let commit = self.commit(id)?;
                    let parents = commit.parents.clone();
                    stack.push(Visit::List(commit));
                    stack.extend(parents.into_iter().rev().map(Visit::Read));
                }
            }
        }
        Ok(ordered)
    }

    /// The commits up to `tip` that differ from any parent in these folders, children first. Unlike
    /// `git log -- PATH`, it has the merges that drop a side. The commit graph is trusted, for speed.
    pub(crate) fn changes_to(&self, tip: ObjectId, folders: &[String]) -> Result<Vec<ObjectId>> {
        let git = self.git(["--no-replace-objects", "rev-list", "--full-history", "--date-order", &tip.to_string()]);
        git.paths(folders).ids()
    }

    /// What `path` held in each commit up to `tip` that changed it, on any side, parents first.
    pub(crate) fn versions_of(&self, tip: ObjectId, path: &str) -> Result<Vec<Option<File>>> {
        let changes = self.commits_changing(tip, path)?;
        changes.into_iter().map(|commit| self.snapshot_at(commit)?.file(path)).collect()
    }

    /// The commits up to `tip` that changed `path`, on any side, parents first.
    pub(crate) fn commits_changing(&self, tip: ObjectId, path: &str) -> Result<Vec<ObjectId>> {
        self.rev_list(tip, &["--full-history", "--date-order", "--reverse"]).paths([path]).ids()
    }

    /// The commits on `tip`'s first-parent line that changed `path`, oldest first.
    pub(crate) fn landings_of(&self, tip: ObjectId, path: &str) -> Result<Vec<ObjectId>> {
        self.rev_list(tip, &["--first-parent", "--reverse"]).paths([path]).ids()
    }

    /// The commits up to `tip` that descend from `ancestor`.
    pub(crate) fn descendants(&self, ancestor: ObjectId, tip: ObjectId) -> Result<Vec<ObjectId>> {
        self.rev_list(tip, &["--ancestry-path", "--not", &ancestor.to_string()]).ids()
    }

    /// The commits of `tip` that `other` doesn't have.
    pub(crate) fn commits_beyond(&self, other: ObjectId, tip: ObjectId) -> Result<HashSet<ObjectId>> {
        Ok(self.rev_list(tip, &["--not", &other.to_string()]).ids()?.into_iter().collect())
    }

    /// The commits up to `tip` whose message holds `words`, oldest first.
    pub(crate) fn commits_saying(&self, tip: ObjectId, words: &str) -> Result<Vec<Commit>> {
        let found = self.rev_list(tip, &["--reverse", "--topo-order", "--fixed-strings", "--grep", words]).ids()?;
        found.into_iter().map(|id| self.commit(id)).collect()
    }

    /// The commits since `base` that any ref has or once had, and whose message holds `words`. This finds what a
    /// rebase, a squash or a forced push has left behind.
    pub(crate) fn remembered_commits_saying(&self, base: ObjectId, words: &str) -> Result<Vec<Commit>> {
        let search = ["--no-replace-objects", "rev-list", "--all", "--reflog", "--fixed-strings", "--grep", words];
        let found = self.git(search).args([format!("^{base}")]).ids()?;
        found.into_iter().map(|id| self.commit(id)).collect()
    }

    /// The paths that match `pattern` and that some commit up to `tip` deleted.
    pub(crate) fn deleted_paths(&self, tip: ObjectId, pattern: &str) -> Result<Vec<String>> {
        let options =
            ["-z", "--format=", "--name-only", "--no-renames", "--no-follow", "--no-show-signature", "--diff-filter=D"];
        let paths = self.git(["log"]).args(options).args([&tip.to_string(), "--", pattern]).text()?;
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }
}
