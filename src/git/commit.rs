//! Reading and writing commits.

use gix::objs::{CommitRef, Kind};

use super::Repo;
use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;

const SIGN_COMMITS: &str = "commit.gpgSign";

/// A commit as it was read from the repository.
#[derive(Debug, Clone)]
pub struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    /// This is empty at the edge of a shallow clone.
    pub parents: Vec<ObjectId>,
    pub message: String,
    /// The author, as the commit claims.
    pub author_name: String,
    pub author_email: String,
    /// The time that the committer claims, in seconds. Anyone can set it, so it only guides walks.
    pub time: i64,
}

impl Repo {
    pub fn commit(&self, id: ObjectId) -> Result<Commit> {
        let bytes = self.object_of_kind(id, Kind::Commit)?;
        let commit = CommitRef::from_bytes(&bytes, id.kind()).could_not(format_args!("read the commit {id}"))?;
        let parents = if self.shallow_edge.contains(&id) { Vec::new() } else { commit.parents().collect() };
        // Old histories hold malformed identities, which git reads past too. Such a commit names nobody.
        let author = commit.author().unwrap_or_default();
        let committer = commit.committer().unwrap_or_default();
        Ok(Commit {
            id,
            tree: commit.tree(),
            parents,
            message: commit.message.to_string(),
            author_name: author.name.to_string(),
            author_email: author.email.to_string(),
            time: committer.seconds(),
        })
    }

    pub fn tree_of(&self, commit: ObjectId) -> Result<ObjectId> {
        Ok(self.commit(commit)?.tree)
    }

    pub(crate) fn first_parent(&self, commit: &Commit) -> Result<Option<Commit>> {
        commit.parents.first().map(|parent| self.commit(*parent)).transpose()
    }

    /// Writes a commit without moving any ref, signed if `commit.gpgSign` says so.
    pub(crate) fn write_commit(&self, tree: ObjectId, parent: ObjectId, message: &str) -> Result<ObjectId> {
        // gix doesn't sign, doesn't see `git -c`, and doesn't guess an identity as git does.
        let needs_git = self.may_sign_commits() || std::env::var_os("GIT_CONFIG_PARAMETERS").is_some();
        if !needs_git
            && let Some(Ok(committer)) = self.inner.committer()
            && let Some(Ok(author)) = self.inner.author()
        {
            let commit = self.inner.new_commit_as(committer, author, message, tree, [parent]);
            return Ok(commit.could_not("write a commit")?.id);
        }
        let mut git = self.git(["commit-tree", &tree.to_string(), "-p", &parent.to_string()]);
        if self.git(["config", "--bool", SIGN_COMMITS]).ask()?.as_deref() == Some("true") {
            git = git.args(["-S"]);
        }
        git.input(message).text()?.parse().map_err(|_| Error::cannot_run("git commit-tree gave no commit"))
    }

    /// A mistyped value counts, so that git gets to complain of it, and no commit is left unsigned by mistake.
    fn may_sign_commits(&self) -> bool {
        match self.inner.config_snapshot().boolean(SIGN_COMMITS) {
            Some(signs) => signs,
            None => self.config(SIGN_COMMITS).is_some(),
        }
    }
}
