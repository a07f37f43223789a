//! HEAD's reflog, which says how the commits that were made in this working tree came about.

use gix::objs::{CommitRef, Kind};
use itertools::Itertools;

use super::Repo;
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

/// One time that HEAD was pointed at a commit.
pub(crate) struct HeadMove {
    pub commit: ObjectId,
    pub tree: ObjectId,
    /// Git's words for what moved it, such as "commit (amend)" or "rebase (continue)".
    pub action: String,
    pub committer_name: String,
    pub committer_email: String,
}

impl Repo {
    /// The oldest move comes first. A clone that keeps no reflog has none.
    pub(crate) fn head_moves(&self) -> Result<Vec<HeadMove>> {
        let format = "--format=%H%x00%T%x00%cn%x00%ce%x00%gs";
        let log = ["--no-replace-objects", "log", "--walk-reflogs", "--no-show-signature", format, "HEAD", "--"];
        let mut moves = Vec::new();
        for line in self.git(log).text()?.lines().rev() {
            let Some((commit, tree, name, email, subject)) = line.split('\0').collect_tuple() else { continue };
            moves.push(HeadMove {
                commit: commit.parse::<ObjectId>().could_not("read HEAD's reflog")?,
                tree: tree.parse::<ObjectId>().could_not("read HEAD's reflog")?,
                action: subject.split(": ").next().unwrap_or(subject).to_owned(),
                committer_name: name.to_owned(),
                committer_email: email.to_owned(),
            });
        }
        Ok(moves)
    }

    /// Whether two commits have the same author, author's date and message, all of which a rebase keeps.
    pub(crate) fn is_copy_of(&self, one: ObjectId, other: ObjectId) -> Result<bool> {
        let one_bytes = self.object_of_kind(one, Kind::Commit)?;
        let other_bytes = self.object_of_kind(other, Kind::Commit)?;
        let one = CommitRef::from_bytes(&one_bytes, one.kind()).could_not("read a commit")?;
        let other = CommitRef::from_bytes(&other_bytes, other.kind()).could_not("read a commit")?;
        Ok(one.author == other.author && one.message == other.message)
    }
}
