//! Commits that a rebase, a squash or a forced push has left behind.

use super::{Commit, Repo};
use crate::error::Result;
use crate::model::names::ObjectId;

impl Repo {
    /// The commits since `base` that any ref has or once had, and whose message holds `words`.
    pub fn remembered_commits_saying(&self, base: ObjectId, words: &str) -> Result<Vec<Commit>> {
        let search = ["--no-replace-objects", "rev-list", "--all", "--reflog", "--fixed-strings", "--grep", words];
        let found = self.git(search).args([format!("^{base}")]).ids()?;
        found.into_iter().map(|id| self.commit(id)).collect()
    }
}
