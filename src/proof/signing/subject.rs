//! The base that a signature is made on, and the digests that it holds.

use crate::error::{Error, Result};
use crate::format::fields;
use crate::git::Repo;
use crate::model::engine::Seal;
use crate::model::names::{Branch, ObjectId};
use crate::model::remedy::Help;
use crate::proof::verify::Proposal;
use crate::proof::work;
use crate::store::event_commit::Prepared;
use crate::store::{Workspace, work_digest};

/// What is signed: the branch's difference from a base, and the seal that names exactly that.
pub(super) struct Subject<'a> {
    pub proposal: Proposal<'a>,
    pub seal: Seal,
}

impl<'a> Subject<'a> {
    /// As a rule, the branch is signed against `fork`, its merge base with the target. Where the target
    /// has since made some of the same changes, that signature could never verify, so it is the result
    /// of the merge that is signed, against the target's `tip`.
    pub fn choose(repo: &'a Repo, prepared: &Prepared, target: &Branch, fork: ObjectId, tip: ObjectId) -> Result<Self> {
        let tree = prepared.tree(repo)?;
        let on_fork = Self::against(repo, prepared, target, fork, tree)?;
        if tip == fork || tip == prepared.parent.id {
            return Ok(on_fork);
        }
        let Some(merged) = repo.merge_trees(on_fork.proposal.base_tree, repo.tree_of(tip)?, tree)? else {
            return Ok(on_fork);
        };
        let on_tip = Self::against(repo, prepared, target, tip, merged)?;
        let survives_the_merge = on_fork.seal.events == on_tip.seal.events
            && work::is_signed(repo, &on_fork.seal, on_tip.proposal.base_tree, on_tip.proposal.work_tree()?)?;
        Ok(if survives_the_merge { on_fork } else { on_tip })
    }

    fn against(repo: &'a Repo, prepared: &Prepared, target: &Branch, base: ObjectId, tree: ObjectId) -> Result<Self> {
        let proposal = Proposal::new(repo, base, prepared.parent.id, tree)?;
        let pending = fields::id(&prepared.event);
        let seal = Seal {
            target: target.clone(),
            base,
            work: work_digest::of(proposal.work()),
            events: proposal.events_digest(Some(pending)),
            signatures: proposal.signatures_digest(pending),
            is_by_author: None,
            signature: String::new(),
        };
        Ok(Self { proposal, seal })
    }
}

/// The branch's merge base with the target. A `named_tip` stands in for the target's own tips.
pub(super) fn fork_point(workspace: &Workspace, target: &Branch, named_tip: Option<ObjectId>) -> Result<ObjectId> {
    let repo = &workspace.repo;
    let head = workspace.head.id;
    let mut tips = match named_tip {
        Some(tip) => vec![tip],
        None => repo.tips(target)?,
    };
    // On the target itself, only what the remote lacks can be signed.
    if workspace.is_on(target) {
        tips.retain(|tip| *tip != head);
        if tips.is_empty() {
            let cause = format!("this is {target} itself, and a signature is for a branch that merges into it");
            return Err(Error::refused(cause).help(Help::ChangeOnNewBranch));
        }
    }
    match repo.merge_bases(head, &tips)?.first() {
        Some(fork) => Ok(*fork),
        None => Err(repo.no_such_branch(target)),
    }
}
