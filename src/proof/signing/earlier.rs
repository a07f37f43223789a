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
pub enum EarlierSignature {
    /// There is none, or the person asked to see everything.
    Nothing,
    /// It was given for another branch, where the same work may do far less.
    OtherTarget(Branch),
    /// The target once had that work, so the signature is spent.
    Merged,
    /// This clone doesn't have the work that it covered.
    Lost,
    /// It still tells what the person has seen.
    Signed(SignedBefore),
}

/// The work and the events that an earlier signature covered.
pub struct SignedBefore {
    /// The present base's tree with the signed work, but for the files that conflict with it.
    pub work: ObjectId,
    /// The paths where the signed work conflicts with the present base.
    pub conflicted: HashSet<String>,
    /// For those of them that are no longer as they were signed, from that version to the present one.
    pub resolutions: Vec<Change>,
    /// The events that it covered.
    pub events: HashSet<EventId>,
}

/// An event in which this key said yes.
struct OwnYes<'a> {
    id: EventId,
    event: &'a Event,
    seal: &'a Seal,
    /// The events that it follows.
    past: HashSet<EventId>,
}

impl EarlierSignature {
    /// Looks for `key`'s last yes. `tip` is the target's latest commit.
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
        let Some(CarriedWork { tree: work, conflicted }) = carried_forward(&then, proposal.base_tree)? else {
            return Ok(Self::Lost);
        };
        let mut resolutions = repo.diff(then.tree, proposal.tree)?;
        resolutions.retain(|change| conflicted.contains(&change.path));
        Ok(Self::Signed(SignedBefore { work, conflicted, resolutions, events: signed_events(&then, &yes) }))
    }
}

/// Within a record the links say which is last; between two records, only the key's own clock can.
fn last_yes<'a>(proposal: &'a Proposal<'_>, key: &KeyData) -> Option<OwnYes<'a>> {
    let is_own_yes = |id, event: &Event| {
        proposal.is_yes(id, event) && signature::check(event).is_some_and(|signed| signed.key == *key)
    };
    let last_of_each = proposal.records.iter().filter_map(|record| {
        let (id, event) = record.added().rfind(|(id, event)| is_own_yes(*id, event))?;
        Some(OwnYes { id, event, seal: event.seal.as_ref()?, past: record.history.up_to(id) })
    });
    last_of_each.max_by_key(|yes| yes.event.time)
}

/// The branch as it was signed: from its own commit, or from one that a rebase or a squash left behind.
fn as_signed<'a>(proposal: &Proposal<'a>, yes: &OwnYes<'_>) -> Result<Option<Proposal<'a>>> {
    for made in proposal.branch_commits.iter().rev() {
        if let Some(then) = confirmed(proposal, yes, &made.commit)? {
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
fn confirmed<'a>(proposal: &Proposal<'a>, yes: &OwnYes<'_>, commit: &Commit) -> Result<Option<Proposal<'a>>> {
    let repo = proposal.repo;
    if !matches!(trailers::event(&commit.message), Some(Ok((id, _))) if id == yes.id) {
        return Ok(None);
    }
    let Some(base) = repo.merge_bases(commit.id, &[proposal.base])?.first().copied() else { return Ok(None) };
    let then = Proposal::of_tree(repo, base, commit.tree)?;
    if work::is_signed(repo, yes.seal, then.base_tree, then.work_tree()?)? {
        return Ok(Some(then));
    }
    Ok(None)
}

fn signed_events(then: &Proposal<'_>, yes: &OwnYes<'_>) -> HashSet<EventId> {
    if then.events_digest(Some(yes.id)) != yes.seal.events {
        return HashSet::new();
    }
    // The digest leaves out events that only sign, so the links have to vouch for those.
    let signed = then.events().filter(|(_, id, event)| event.action != Action::Sign || yes.past.contains(id));
    signed.map(|(_, id, _)| id).collect()
}

/// Signed work, on a newer base.
struct CarriedWork {
    /// The base's tree with as much of the work as merges cleanly.
    tree: ObjectId,
    /// The paths that don't.
    conflicted: HashSet<String>,
}

/// Merges the signed work into the tree `base`. There is no answer where even the rest of it conflicts.
fn carried_forward(then: &Proposal<'_>, base: ObjectId) -> Result<Option<CarriedWork>> {
    let repo = then.repo;
    let signed = then.work_tree()?;
    if then.base_tree == base {
        return Ok(Some(CarriedWork { tree: signed, conflicted: HashSet::new() }));
    }
    if let Some(merged) = repo.merge_trees(then.base_tree, base, signed)? {
        return Ok(Some(CarriedWork { tree: merged, conflicted: HashSet::new() }));
    }
    let conflicting = conflicting(repo, then, base)?;
    let undone: Vec<Edit> = conflicting.iter().map(|change| (change.path.clone(), change.old)).collect();
    let the_rest = repo.imagine_tree(signed, &undone)?;
    let Some(tree) = repo.merge_trees(then.base_tree, base, the_rest)? else { return Ok(None) };
    let conflicted = conflicting.iter().map(|change| change.path.clone()).collect();
    Ok(Some(CarriedWork { tree, conflicted }))
}

/// The signed changes that conflict with the tree `base`, each tried alone.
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
