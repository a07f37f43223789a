//! Whether a signature covers the pull request as it now stands.

use std::collections::{BTreeMap, HashMap};

use super::Proposal;
use super::record_change::RecordChange;
use crate::enforce::rules::unproven::{self, Proof};
use crate::enforce::rules::work_changed;
use crate::error::Result;
use crate::model::digest::Digest;
use crate::model::engine::{Action, Event, EventId, Seal};
use crate::model::finding::Finding;
use crate::model::names::{FormatVersion, ObjectId};
use crate::proof::work;
use crate::store::work_digest;

/// A yes that an approver signed for this target. Its signature matches its event, but the branch may
/// have moved on since.
pub struct SignedYes<'a> {
    pub record: &'a RecordChange,
    pub id: EventId,
    pub event: &'a Event,
    pub seal: &'a Seal,
    pub proof: Proof,
}

impl Proposal<'_> {
    /// A digest of the signatures on the events that a signature on `signed` covers, and on those that
    /// only sign and came before it. There is none where there are no such signatures.
    pub fn signatures_digest(&self, signed: EventId) -> Option<Digest> {
        let mut covered = BTreeMap::new();
        for (record, id, event) in self.events() {
            let is_covered = id != signed && (event.action != Action::Sign || record.history.follows(signed, id));
            if is_covered && let Some(seal) = &event.seal {
                covered.insert(id, &seal.signature);
            }
        }
        if covered.is_empty() {
            return None;
        }
        Some(Digest::of_parts(covered.into_values()))
    }
}

/// Compares signatures with one proposal. It remembers the answers that cost a merge or a walk of
/// history, since the signatures of one branch mostly ask the same.
pub struct FreshnessCheck<'a> {
    proposal: &'a Proposal<'a>,
    /// For each signed base, whether the proposal's base has it.
    known_bases: HashMap<ObjectId, bool>,
    /// For each signed base and digest of work, whether that is the proposal's work.
    known_work: HashMap<(ObjectId, Digest), bool>,
}

impl<'a> FreshnessCheck<'a> {
    pub fn new(proposal: &'a Proposal<'a>) -> Self {
        Self { proposal, known_bases: HashMap::new(), known_work: HashMap::new() }
    }

    /// Whether the commit that a signature was made on is in the history of the proposal's base.
    pub fn base_has(&mut self, signed_base: ObjectId) -> Result<bool> {
        if let Some(known) = self.known_bases.get(&signed_base) {
            return Ok(*known);
        }
        let answer = work::is_based_on(self.proposal.repo, signed_base, self.proposal.base)?;
        self.known_bases.insert(signed_base, answer);
        Ok(answer)
    }

    /// Picks those that are fresh. `signed` must be in the order of the proposal's events.
    pub fn fresh_among<'s>(&mut self, signed: &'s [SignedYes<'s>]) -> Result<Vec<&'s SignedYes<'s>>> {
        let all_events = self.proposal.events_digest(None);
        let mut fresh = Vec::new();
        for of_one_record in signed.chunk_by(|a, b| a.record.path == b.record.path) {
            let record = of_one_record[0].record;
            let last_transition = last_transition_of(record);
            let mut later_for_other_work: Vec<EventId> = Vec::new();
            for yes in of_one_record.iter().rev() {
                if !self.covers_every_event(yes, all_events, last_transition) || !self.are_signatures_as_seen(yes) {
                    continue;
                }
                if !self.is_same_work(yes.seal)? {
                    later_for_other_work.push(yes.id);
                    continue;
                }
                // Going back to earlier work takes a new signature: the later one may have been a fix.
                let is_superseded = later_for_other_work.iter().any(|later| record.history.follows(*later, yes.id));
                if !is_superseded && !self.was_merged(yes)? {
                    fresh.push(yes);
                }
            }
        }
        fresh.reverse();
        Ok(fresh)
    }

    /// Explains why the latest signature is not fresh.
    pub fn why_stale(&mut self, latest: &SignedYes<'_>) -> Result<Vec<Finding>> {
        let name = latest.proof.person.name();
        let mut findings = Vec::new();
        if !self.is_same_work(latest.seal)? {
            findings.push(work_changed::since_signature(name));
        }
        let has_same_events = latest.seal.events == self.proposal.events_digest(Some(latest.id));
        if !has_same_events || !self.are_signatures_as_seen(latest) {
            findings.push(unproven::finding(format!("the branch's events are not the ones that {name} signed")));
        } else if self.was_merged(latest)? {
            let message = format!("what {name} signed was merged before, and the signature can't be used again");
            findings.push(unproven::finding(message));
        }
        Ok(findings)
    }

    /// Only an event that just signs, or else its record's last transition, can cover all the others.
    fn covers_every_event(&self, yes: &SignedYes<'_>, all_events: Digest, last_transition: Option<EventId>) -> bool {
        if yes.event.action == Action::Sign {
            return yes.seal.events == all_events;
        }
        let is_last = last_transition == Some(yes.id);
        let is_void = yes.record.void.contains_key(&yes.id);
        is_last && !is_void && yes.seal.events == self.proposal.events_digest(Some(yes.id))
    }

    /// Without this, an earlier signature could be swapped for any text once the last one is made.
    /// A signature in format 1 says nothing of the others.
    fn are_signatures_as_seen(&self, yes: &SignedYes<'_>) -> bool {
        yes.event.format == FormatVersion::One || yes.seal.signatures == self.proposal.signatures_digest(yes.id)
    }

    fn is_same_work(&mut self, seal: &Seal) -> Result<bool> {
        if let Some(known) = self.known_work.get(&(seal.base, seal.work)) {
            return Ok(*known);
        }
        let proposal = self.proposal;
        let answer = if seal.base == proposal.base {
            work_digest::of(proposal.work()) == seal.work
        } else {
            work::is_signed(proposal.repo, seal, proposal.base_tree, proposal.work_tree()?)?
        };
        self.known_work.insert((seal.base, seal.work), answer);
        Ok(answer)
    }

    fn was_merged(&self, yes: &SignedYes<'_>) -> Result<bool> {
        self.proposal.was_merged(yes.seal.base, self.proposal.base)
    }
}

/// The last event that the branch adds to the record and that does more than sign.
fn last_transition_of(record: &RecordChange) -> Option<EventId> {
    let (id, _) = record.added().rfind(|(_, event)| event.action != Action::Sign)?;
    Some(id)
}
