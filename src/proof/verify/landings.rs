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

pub struct Landing {
    /// The trunk just before it.
    pub base: Commit,
    pub tip: Commit,
}

impl Landing {
    /// Git has no clock of the forge's. Backdating gets no further back than the landing before.
    pub fn time(&self) -> DateTime<Utc> {
        let claimed = DateTime::from_timestamp(self.base.time.max(self.tip.time), 0);
        claimed.map_or(Utc::now(), |then| then.min(Utc::now()))
    }
}

/// The trunk just before the landing that ends at `tip`; none for a first commit.
pub fn base_of(repo: &Repo, tip: &Commit) -> Result<Option<Commit>> {
    let Some(parent) = repo.first_parent(tip)? else { return Ok(None) };
    let added = Added::by(repo, tip)?;
    let mut fallback = None;
    for (id, seal) in added.signatures.iter().rev() {
        match signed_base(repo, tip, *id, seal)? {
            Match::Whole(base) => return Ok(Some(base)),
            Match::Events(base) => fallback = fallback.or(Some(base)),
            Match::Nothing => {}
        }
    }
    if let [_, trunk] = tip.parents[..]
        && is_signed_on(repo, tip, trunk)?
    {
        return repo.commit(trunk).map(Some);
    }
    Ok(Some(fallback.or(unsigned_base(repo, tip)?).unwrap_or(parent)))
}

/// The events that a commit adds to its first parent.
#[derive(Default)]
struct Added {
    /// Without those that only sign.
    events: Vec<EventId>,
    signatures: Vec<(EventId, Seal)>,
}

impl Added {
    fn by(repo: &Repo, commit: &Commit) -> Result<Self> {
        let parents = commit.parents.iter().copied().take(1).collect();
        let diff = CommitDiff::of_commit(repo, &Commit { parents, ..commit.clone() })?;
        let mut added = Self::default();
        for record in diff.records() {
            for (id, event) in diff.additions_to(&record)?.entries.iter().filter_map(|(_, filed)| filed.event()) {
                added.events.extend((event.action != Action::Sign).then_some(id));
                added.signatures.extend(event.seal.clone().map(|seal| (id, seal)));
            }
        }
        Ok(added)
    }
}

/// How much of a signature fits what came after some commit.
enum Match {
    Whole(Commit),
    /// The work differs, which the verdict on this landing will say.
    Events(Commit),
    Nothing,
}

fn signed_base(repo: &Repo, tip: &Commit, signed: EventId, seal: &Seal) -> Result<Match> {
    let follows_signed_base = |commit| work::is_based_on(repo, seal.base, commit);
    let is_whole = |base| is_whole(repo, tip, base, signed, seal);
    let (mut at, mut covered, mut found) = (tip.clone(), HashSet::new(), Match::Nothing);
    while let Some(parent) = repo.first_parent(&at)?.filter(|_| at.id != seal.base) {
        // A branch that merged the trunk in, and then landed by a fast-forward.
        if let [_, trunk] = at.parents[..]
            && at.id != tip.id
            && follows_signed_base(trunk)?
            && is_whole(trunk)?
        {
            return Ok(Match::Whole(repo.commit(trunk)?));
        }
        // Along a plain line, the answer stays the same until the signed base itself.
        if (at.id == tip.id || at.parents.len() > 1) && !follows_signed_base(parent.id)? {
            break;
        }
        covered.extend(Added::by(repo, &at)?.events.into_iter().filter(|id| *id != signed));
        match (work::events_digest(covered.iter().copied()) == seal.events, &found) {
            (true, _) if is_whole(parent.id)? => return Ok(Match::Whole(parent)),
            (true, Match::Nothing) => found = Match::Events(parent.clone()),
            (false, Match::Events(_)) => break,
            _ => {}
        }
        at = parent;
    }
    Ok(found)
}

/// Whether the merge `tip` is a signed branch that took in `trunk` last, and landed by a fast-forward.
fn is_signed_on(repo: &Repo, tip: &Commit, trunk: ObjectId) -> Result<bool> {
    for (id, seal) in Added::by(repo, &Commit { parents: vec![trunk], ..tip.clone() })?.signatures.iter().rev() {
        if work::is_based_on(repo, seal.base, trunk)? && is_whole(repo, tip, trunk, *id, seal)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `tip` adds to `base` exactly the events and the work that were signed.
fn is_whole(repo: &Repo, tip: &Commit, base: ObjectId, signed: EventId, seal: &Seal) -> Result<bool> {
    let proposal = Proposal::new(repo, base, base, tip.tree)?;
    Ok(proposal.events_digest(Some(signed)) == seal.events
        && work::is_signed(repo, seal, proposal.base_tree, proposal.work_tree()?)?)
}

/// Keeps the commits of an intent that landed unsigned together, so that it is reported once.
fn unsigned_base(repo: &Repo, tip: &Commit) -> Result<Option<Commit>> {
    let intent_of = |commit: &Commit| {
        let trailer = trailers::parse(&commit.message).into_iter().find(|trailer| trailer.is(trailers::INTENT));
        trailer.filter(|_| commit.parents.len() == 1).map(|trailer| trailer.value)
    };
    let (intent, mut at, mut base) = (intent_of(tip), tip.clone(), None);
    while let Some(parent) = repo.first_parent(&at)?.filter(|_| intent.is_some() && intent_of(&at) == intent) {
        let added = Added::by(repo, &at)?;
        if at.id != tip.id && !added.signatures.is_empty() {
            break;
        }
        // Trailers are anyone's to write, but a landing that adds an event can't pass without a proof.
        if !added.events.is_empty() {
            base = Some(parent.clone());
        }
        at = parent;
    }
    Ok(base)
}
