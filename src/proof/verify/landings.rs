//! Cuts a trunk's history into landings: what one merge commit, squash or rebase brought in.
//!
//! Git doesn't record where a rebased branch began, but the branch's last signature does: it began
//! at the nearest commit since which the trunk gained exactly the signed events and work.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::Proposal;
use crate::enforce::CommitDiff;
use crate::error::Result;
use crate::format::trailers;
use crate::git::{Commit, Repo};
use crate::model::engine::{Action, EventId, Seal};
use crate::model::names::ObjectId;
use crate::proof::work;

/// One change that reached a branch, as one commit or as a row of them.
pub struct Landing {
    /// The branch just before it.
    pub base: Commit,
    /// The branch just after it.
    pub tip: Commit,
}

impl Landing {
    /// When it landed, as far as git can tell. Commits only claim their dates, so this is never earlier
    /// than the base's date, nor later than now.
    pub fn time(&self) -> DateTime<Utc> {
        let now = Utc::now();
        match DateTime::from_timestamp(self.base.time.max(self.tip.time), 0) {
            Some(claimed) => claimed.min(now),
            None => now,
        }
    }
}

/// Finds the trunk as it was just before the landing that ends at `tip`. A first commit has no such base.
pub fn base_of(repo: &Repo, tip: &Commit) -> Result<Option<Commit>> {
    let Some(parent) = repo.first_parent(tip)? else { return Ok(None) };
    let mut base_by_events = None;
    for signed in AddedEvents::between(repo, Some(parent.id), tip)?.signed.iter().rev() {
        match search_for_base(repo, tip, signed)? {
            SignedBase::FitsEventsAndWork(base) => return Ok(Some(base)),
            SignedBase::FitsEventsOnly(base) => base_by_events = base_by_events.or(Some(base)),
            SignedBase::NotFound => {}
        }
    }
    if let [_, trunk] = tip.parents[..]
        && is_signed_on_second_parent(repo, tip, trunk)?
    {
        return Ok(Some(repo.commit(trunk)?));
    }
    let base_by_intent = base_of_unsigned_intent(repo, tip)?;
    Ok(Some(base_by_events.or(base_by_intent).unwrap_or(parent)))
}

/// An event with a seal. Nobody has checked its signature: here it only suggests where to cut, and the
/// verdict on the landing checks it.
struct SealedEvent {
    id: EventId,
    seal: Seal,
}

/// The events that a commit adds to one of its parents.
#[derive(Default)]
struct AddedEvents {
    /// Those that do more than sign.
    transitions: Vec<EventId>,
    signed: Vec<SealedEvent>,
}

impl AddedEvents {
    fn to_first_parent(repo: &Repo, commit: &Commit) -> Result<Self> {
        Self::between(repo, commit.parents.first().copied(), commit)
    }

    fn between(repo: &Repo, parent: Option<ObjectId>, commit: &Commit) -> Result<Self> {
        let with_one_parent = Commit { parents: parent.into_iter().collect(), ..commit.clone() };
        let diff = CommitDiff::of_commit(repo, &with_one_parent)?;
        let mut added = Self::default();
        for record in diff.records() {
            for (id, event) in diff.additions_to(&record)?.entries.iter().filter_map(|(_, entry)| entry.event()) {
                if event.action != Action::Sign {
                    added.transitions.push(id);
                }
                if let Some(seal) = &event.seal {
                    added.signed.push(SealedEvent { id, seal: seal.clone() });
                }
            }
        }
        Ok(added)
    }
}

/// The commit after which the trunk gained what a signature covers.
enum SignedBase {
    FitsEventsAndWork(Commit),
    /// The work differs, which the verdict on this landing will say.
    FitsEventsOnly(Commit),
    NotFound,
}

/// Walks back from `tip` along first parents, no further than the commit that the signature was made on.
fn search_for_base(repo: &Repo, tip: &Commit, signed: &SealedEvent) -> Result<SignedBase> {
    let seal = &signed.seal;
    let mut events_passed = HashSet::new();
    let mut found = SignedBase::NotFound;
    let mut at = tip.clone();
    while at.id != seal.base
        && let Some(parent) = repo.first_parent(&at)?
    {
        // The branch may have merged the trunk in, and then landed by a fast-forward.
        if let [_, trunk] = at.parents[..]
            && at.id != tip.id
            && work::is_based_on(repo, seal.base, trunk)?
            && adds_just_what_was_signed(repo, trunk, tip, signed)?
        {
            return Ok(SignedBase::FitsEventsAndWork(repo.commit(trunk)?));
        }
        // Between merges, a parent has the signed base if its child does, so there is no need to ask.
        let may_leave_signed_base = at.id == tip.id || at.parents.len() > 1;
        if may_leave_signed_base && !work::is_based_on(repo, seal.base, parent.id)? {
            break;
        }

        let transitions = AddedEvents::to_first_parent(repo, &at)?.transitions;
        events_passed.extend(transitions.into_iter().filter(|id| *id != signed.id));
        let events_fit = work::events_digest(events_passed.iter().copied()) == seal.events;
        let events_fitted_before = matches!(found, SignedBase::FitsEventsOnly(_));
        if events_fit {
            if adds_just_what_was_signed(repo, parent.id, tip, signed)? {
                return Ok(SignedBase::FitsEventsAndWork(parent));
            }
            if !events_fitted_before {
                found = SignedBase::FitsEventsOnly(parent.clone());
            }
        } else if events_fitted_before {
            // The walk has reached the events of an earlier landing.
            break;
        }
        at = parent;
    }
    Ok(found)
}

/// Whether the merge `tip` is a signed branch that took in `trunk` last, and landed by a fast-forward.
fn is_signed_on_second_parent(repo: &Repo, tip: &Commit, trunk: ObjectId) -> Result<bool> {
    for signed in AddedEvents::between(repo, Some(trunk), tip)?.signed.iter().rev() {
        if work::is_based_on(repo, signed.seal.base, trunk)? && adds_just_what_was_signed(repo, trunk, tip, signed)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `tip` adds to `base` exactly the events and the work that were signed.
fn adds_just_what_was_signed(repo: &Repo, base: ObjectId, tip: &Commit, signed: &SealedEvent) -> Result<bool> {
    let proposal = Proposal::of_tree(repo, base, tip.tree)?;
    if proposal.events_digest(Some(signed.id)) != signed.seal.events {
        return Ok(false);
    }
    work::is_signed(repo, &signed.seal, proposal.base_tree, proposal.work_tree()?)
}

/// Keeps the commits of an intent that landed unsigned together, so that it is reported once.
fn base_of_unsigned_intent(repo: &Repo, tip: &Commit) -> Result<Option<Commit>> {
    let Some(intent) = intent_named_by(tip) else { return Ok(None) };
    let mut base = None;
    let mut at = tip.clone();
    while intent_named_by(&at).as_ref() == Some(&intent)
        && let Some(parent) = repo.first_parent(&at)?
    {
        let added = AddedEvents::to_first_parent(repo, &at)?;
        if at.id != tip.id && !added.signed.is_empty() {
            break;
        }
        // Trailers are anyone's to write, but a landing that adds an event can't pass without a proof.
        if !added.transitions.is_empty() {
            base = Some(parent.clone());
        }
        at = parent;
    }
    Ok(base)
}

/// The intent in a commit's trailers. A merge commit is a landing of its own, whatever it names.
fn intent_named_by(commit: &Commit) -> Option<String> {
    if commit.parents.len() != 1 {
        return None;
    }
    let trailer = trailers::parse(&commit.message).into_iter().find(|trailer| trailer.is(trailers::INTENT))?;
    Some(trailer.value)
}
