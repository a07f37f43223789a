//! What a key has already signed on a branch, and so need not be shown again.
//!
//! Whoever has the branch can rewrite its commits, so a commit only suggests what was signed. The
//! digests in the signature decide, and where they confirm nothing, everything is shown.

use std::collections::HashSet;

use ssh_key::public::KeyData;

use crate::error::Result;
use crate::format::trailers;
use crate::git::{Change, Commit, Edit, Repo};
use crate::model::engine::{Action, Event, EventId, Seal};
use crate::model::names::{Branch, ObjectId};
use crate::proof::verify::Proposal;
use crate::proof::{signature, work};

/// Each file that both sides changed costs a merge. Past this many, all are taken to conflict.
const MOST_MERGES: usize = 50;

/// This key's last yes on the branch.
pub enum Earlier {
    Nothing,
    /// It was given for another branch, where the same work may do far less.
    OtherTarget(Branch),
    /// The target once had that work, so the signature is spent.
    Merged,
    /// This clone doesn't have the work that it covered.
    Lost,
    Signed(Since),
}

pub struct Since {
    /// The present base's tree with the signed work, but for the files that conflict with it.
    pub work: ObjectId,
    pub conflicted: HashSet<String>,
    /// For those of them that are no longer as they were signed, from that version to the present one.
    pub resolutions: Vec<Change>,
    pub events: HashSet<EventId>,
}

struct Yes<'a> {
    id: EventId,
    event: &'a Event,
    seal: &'a Seal,
    /// The events that it follows.
    past: HashSet<EventId>,
}

impl Earlier {
    /// `tip` is the target's.
    pub(super) fn find(proposal: &Proposal<'_>, key: &KeyData, target: &Branch, tip: ObjectId) -> Result<Self> {
        let repo = proposal.repo;
        let Some(yes) = last_yes(proposal, key) else { return Ok(Self::Nothing) };
        if yes.seal.target != *target {
            return Ok(Self::OtherTarget(yes.seal.target.clone()));
        }
        if !work::is_based_on(repo, yes.seal.base, proposal.base)? {
            return Ok(Self::Lost);
        }
        if proposal.was_merged(yes.seal.base, tip)? {
            return Ok(Self::Merged);
        }
        let Some(then) = as_signed(proposal, &yes)? else { return Ok(Self::Lost) };
        let Some((work, conflicted)) = carried_forward(&then, proposal.base_tree)? else { return Ok(Self::Lost) };
        let mut resolutions = repo.diff(then.tree, proposal.tree)?;
        resolutions.retain(|change| conflicted.contains(&change.path));
        Ok(Self::Signed(Since { work, conflicted, resolutions, events: signed_events(&then, &yes) }))
    }
}

/// Within a record the links say which is last; between two records, only the key's own clock can.
fn last_yes<'a>(proposal: &'a Proposal<'_>, key: &KeyData) -> Option<Yes<'a>> {
    let is_own_yes =
        |event: &Event| event.action.is_yes() && signature::check(event).is_some_and(|signed| signed.key == *key);
    let last_of_each = proposal.records.iter().filter_map(|record| {
        let (id, event) = record.added().rfind(|(_, event)| is_own_yes(event))?;
        Some(Yes { id, event, seal: event.seal.as_ref()?, past: record.history.up_to(id) })
    });
    last_of_each.max_by_key(|yes| yes.event.time)
}

/// The branch as it was signed: from its own commit, or from one that a rebase or a squash left behind.
fn as_signed<'a>(proposal: &Proposal<'a>, yes: &Yes<'_>) -> Result<Option<Proposal<'a>>> {
    for step in proposal.branch_commits.iter().rev() {
        if let Some(then) = confirmed(proposal, yes, &step.commit)? {
            return Ok(Some(then));
        }
    }
    for commit in proposal.repo.remembered_commits_saying(yes.seal.base, &yes.event.time.to_string())? {
        if let Some(then) = confirmed(proposal, yes, &commit)? {
            return Ok(Some(then));
        }
    }
    Ok(None)
}

/// The branch at `commit`, if that records the signature and holds the very work that it signed.
fn confirmed<'a>(proposal: &Proposal<'a>, yes: &Yes<'_>, commit: &Commit) -> Result<Option<Proposal<'a>>> {
    let repo = proposal.repo;
    if !matches!(trailers::event(&commit.message), Some(Ok((id, _))) if id == yes.id) {
        return Ok(None);
    }
    let Some(base) = repo.merge_bases(commit.id, &[proposal.base])?.first().copied() else { return Ok(None) };
    let then = Proposal::new(repo, base, base, commit.tree)?;
    if work::is_signed(repo, yes.seal, then.base_tree, then.work_tree()?)? {
        return Ok(Some(then));
    }
    Ok(None)
}

fn signed_events(then: &Proposal<'_>, yes: &Yes<'_>) -> HashSet<EventId> {
    if then.events_digest(Some(yes.id)) != yes.seal.events {
        return HashSet::new();
    }
    // The digest leaves out events that only sign, so the links have to vouch for those.
    let signed = then.events().filter(|(_, id, event)| event.action != Action::Sign || yes.past.contains(id));
    signed.map(|(_, id, _)| id).collect()
}

/// The tree `base` with as much of the signed work as merges cleanly, and the paths that don't.
fn carried_forward(then: &Proposal<'_>, base: ObjectId) -> Result<Option<(ObjectId, HashSet<String>)>> {
    let repo = then.repo;
    let signed = then.work_tree()?;
    if then.base_tree == base {
        return Ok(Some((signed, HashSet::new())));
    }
    if let Some(merged) = repo.merge_trees(then.base_tree, base, signed)? {
        return Ok(Some((merged, HashSet::new())));
    }
    let conflicting = conflicting(repo, then, base)?;
    let undone: Vec<Edit> = conflicting.iter().map(|change| (change.path.clone(), change.old)).collect();
    let merged = repo.merge_trees(then.base_tree, base, repo.imagine_tree(signed, &undone)?)?;
    Ok(merged.map(|merged| (merged, undone.into_iter().map(|(path, _)| path).collect())))
}

fn conflicting<'p>(repo: &Repo, then: &'p Proposal<'_>, base: ObjectId) -> Result<Vec<&'p Change>> {
    let changed_by_base: HashSet<_> = repo.diff(then.base_tree, base)?.into_iter().map(|change| change.path).collect();
    let shared: Vec<_> = then.work().filter(|change| changed_by_base.contains(&change.path)).collect();
    if shared.len() > MOST_MERGES {
        return Ok(shared);
    }
    let mut conflicting = Vec::new();
    for change in shared {
        let alone = repo.imagine_tree(then.base_tree, &[(change.path.clone(), change.new)])?;
        if repo.merge_trees(then.base_tree, base, alone)?.is_none() {
            conflicting.push(change);
        }
    }
    Ok(conflicting)
}
