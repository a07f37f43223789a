//! Spares a partial clone one request to its remote for each file that a verdict reads.

use crate::error::Result;
use crate::git::Repo;
use crate::model::names::ObjectId;
use crate::model::names::layout::{SETTINGS, SPACES};

/// Fetches, in one request, the settings at `policy` and each version of a record or a document from
/// `bases` to `head`. It does nothing in a full clone.
pub fn documents(repo: &Repo, policy: ObjectId, bases: &[ObjectId], head: ObjectId) -> Result<()> {
    if !repo.is_partial() {
        return Ok(());
    }
    let mut files: Vec<_> = repo.snapshot_at(policy)?.files_under(SETTINGS)?.into_values().collect();
    for commit in repo.commits_between(bases, head)? {
        let before = match repo.first_parent(&commit)? {
            Some(parent) => parent.tree,
            None => repo.empty_tree(),
        };
        for change in repo.diff(before, commit.tree)? {
            if change.path.starts_with(SPACES) || change.path.starts_with(SETTINGS) || change.path.ends_with(".md") {
                files.extend(change.old);
                files.extend(change.new);
            }
        }
    }
    repo.fetch_missing(files)
}
