//! Reading and writing commits.

use gix::objs::{CommitRef, Kind};

use super::Repo;
use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    /// None at the edge of a shallow clone.
    pub parents: Vec<ObjectId>,
    pub message: String,
    /// The author, as the commit claims.
    pub author_name: String,
    pub author_email: String,
    /// The committer's claim, in seconds. Only a guide for walks.
    pub time: i64,
}

impl Repo {
    pub fn commit(&self, id: ObjectId) -> Result<Commit> {
        let bytes = self.object_of_kind(id, Kind::Commit)?;
        let commit = CommitRef::from_bytes(&bytes, id.kind()).could_not(format_args!("read the commit {id}"))?;
        let is_edge = self.shallow_edge.contains(&id);
        Ok(Commit {
            id,
            tree: commit.tree(),
            parents: commit.parents().filter(|_| !is_edge).collect(),
            message: commit.message.to_string(),
            author_name: commit.author().map(|author| author.name.to_string()).unwrap_or_default(),
            author_email: commit.author().map(|author| author.email.to_string()).unwrap_or_default(),
            time: commit.committer().map_or(0, |committer| committer.seconds()),
        })
    }

    pub fn tree_of(&self, commit: ObjectId) -> Result<ObjectId> {
        Ok(self.commit(commit)?.tree)
    }

    pub fn first_parent(&self, commit: &Commit) -> Result<Option<Commit>> {
        commit.parents.first().map(|parent| self.commit(*parent)).transpose()
    }

    /// Writes a commit without moving any ref, signed if `commit.gpgSign` says so.
    pub fn write_commit(&self, tree: ObjectId, parent: ObjectId, message: &str) -> Result<ObjectId> {
        let signs = self.config_flag("commit.gpgSign");
        // gix doesn't see `git -c`, and doesn't guess an identity as git does.
        let is_plain = !signs && std::env::var_os("GIT_CONFIG_PARAMETERS").is_none();
        if let (true, Some(Ok(committer)), Some(Ok(author))) = (is_plain, self.inner.committer(), self.inner.author()) {
            let commit = self.inner.new_commit_as(committer, author, message, tree, [parent]);
            return Ok(commit.could_not("write a commit")?.id);
        }
        let signs = self.git(["config", "--bool", "commit.gpgSign"]).ask()?.is_some_and(|value| value == "true");
        let git = self.git(["commit-tree", &tree.to_string(), "-p", &parent.to_string()]).args(signs.then_some("-S"));
        git.input(message).run()?.parse().map_err(|_| Error::cannot_run("git commit-tree gave no commit"))
    }
}
