//! What the signer's own clone remembers of how the branch's commits came about. A rebase credits a
//! resolved conflict to the commit's first author, and a squash credits everything to whoever made it.
//! Only HEAD's reflog knows better, so it is asked at signing time.

use crate::error::Result;
use crate::git::{Commit, HeadMove, Repo};
use crate::model::names::ObjectId;
use crate::proof::identity::Identity;

/// How the reflog describes a commit that a person finished after git had stopped on it.
const FINISHED_BY_HAND: [&str; 3] = ["(continue)", "commit (rebase)", "commit (cherry-pick)"];

pub struct OwnHistory<'a> {
    repo: &'a Repo,
    /// Oldest first.
    moves: Vec<HeadMove>,
}

impl<'a> OwnHistory<'a> {
    pub fn read(repo: &'a Repo) -> Result<Self> {
        Ok(Self { repo, moves: repo.head_moves()? })
    }

    /// Whoever resolved a conflict in this commit here, or in a copy of it from before another rebase.
    pub fn resolvers_of(&self, commit: &Commit) -> Result<Vec<Identity>> {
        let mut resolvers = Vec::new();
        for head_move in &self.moves {
            let is_by_hand = FINISHED_BY_HAND.iter().any(|ending| head_move.action.ends_with(ending));
            if is_by_hand && self.repo.is_copy_of(head_move.commit, commit.id)? {
                let name = head_move.committer_name.clone();
                resolvers.push(Identity { name, address: head_move.committer_email.clone() });
            }
        }
        Ok(resolvers)
    }

    /// The tip of the commits that were squashed here into this one, if it holds nothing else.
    pub fn squashed_into(&self, commit: &Commit) -> Result<Option<ObjectId>> {
        let [parent] = commit.parents[..] else { return Ok(None) };
        let Some(made_at) = self.moves.iter().position(|head_move| head_move.commit == commit.id) else {
            return Ok(None);
        };
        if !self.moves[made_at].action.starts_with("commit") {
            return Ok(None);
        }
        for earlier in &self.moves[..made_at] {
            // A revert has the tree of an earlier commit too, but of one that its parent already holds.
            if earlier.tree == commit.tree && !self.repo.is_ancestor(earlier.commit, parent)? {
                return Ok(Some(earlier.commit));
            }
        }
        Ok(None)
    }
}
