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

/// A signed yes that matches its event, by an approver, for this target.
pub struct Signature<'a> {
    pub record: &'a RecordChange,
    pub id: EventId,
    pub event: &'a Event,
    pub seal: &'a Seal,
    pub proof: Proof,
}

/// Remembers its answers, since the signatures of one branch mostly ask the same.
pub struct Assessor<'a> {
    proposal: &'a Proposal<'a>,
    is_ancestor: HashMap<ObjectId, bool>,
    is_same_work: HashMap<(ObjectId, Digest), bool>,
}

impl Proposal<'_> {
    /// A digest of the signatures on the events that a signature on `signed` covers, and on those that
    /// only sign and came before it. There is none where there are no such signatures.
    pub fn signatures_digest(&self, signed: EventId) -> Option<Digest> {
        let mut covered = BTreeMap::new();
        for (record, id, event) in self.events() {
            let is_covered = id != signed && (event.action != Action::Sign || record.history.follows(signed, id));
            if let Some(seal) = &event.seal
                && is_covered
            {
                covered.insert(id, &seal.signature);
            }
        }
        if covered.is_empty() { None } else { Some(Digest::of_parts(covered.into_values())) }
    }
}

impl<'a> Assessor<'a> {
    pub fn new(proposal: &'a Proposal<'a>) -> Self {
        Self { proposal, is_ancestor: HashMap::new(), is_same_work: HashMap::new() }
    }

    pub fn is_on_base(&mut self, signed_base: ObjectId) -> Result<bool> {
        if let Some(known) = self.is_ancestor.get(&signed_base) {
            return Ok(*known);
        }
        let answer = work::is_based_on(self.proposal.repo, signed_base, self.proposal.base)?;
        Ok(*self.is_ancestor.entry(signed_base).or_insert(answer))
    }

    fn is_same_work(&mut self, seal: &Seal) -> Result<bool> {
        if let Some(known) = self.is_same_work.get(&(seal.base, seal.work)) {
            return Ok(*known);
        }
        let proposal = self.proposal;
        let answer = match seal.base == proposal.base {
            true => crate::store::work_digest::of(proposal.work()) == seal.work,
            false => work::is_signed(proposal.repo, seal, proposal.base_tree, proposal.work_tree()?)?,
        };
        Ok(*self.is_same_work.entry((seal.base, seal.work)).or_insert(answer))
    }

    /// Otherwise an earlier signature could be swapped for any text, once the last one is made.
    fn are_signatures_as_seen(&self, signature: &Signature<'_>) -> bool {
        signature.event.format == FormatVersion::One
            || signature.seal.signatures == self.proposal.signatures_digest(signature.id)
    }

    fn was_merged(&self, signature: &Signature<'_>) -> Result<bool> {
        self.proposal.was_merged(signature.seal.base, self.proposal.base)
    }

    /// Only a record's last real event, or one that just signs after it, can cover all the others.
    pub fn fresh<'c>(&mut self, signatures: &'c [Signature<'c>]) -> Result<Vec<&'c Signature<'c>>> {
        let (all, mut fresh) = (self.proposal.events_digest(None), Vec::new());
        for group in signatures.chunk_by(|a, b| a.record.path == b.record.path) {
            let last = group[0].record.added().rfind(|(_, event)| event.action != Action::Sign).map(|(id, _)| id);
            let mut other_work: Vec<EventId> = Vec::new();
            for signature in group.iter().rev() {
                let covers = match signature.event.action {
                    Action::Sign => signature.seal.events == all,
                    _ => {
                        Some(signature.id) == last
                            && !signature.record.void.contains_key(&signature.id)
                            && signature.seal.events == self.proposal.events_digest(Some(signature.id))
                    }
                };
                let covers = covers && self.are_signatures_as_seen(signature);
                if covers && !self.is_same_work(signature.seal)? {
                    other_work.push(signature.id);
                } else if covers {
                    // Going back to earlier work takes a new signature: the later one may have been a fix.
                    let is_superseded =
                        other_work.iter().any(|later| signature.record.history.follows(*later, signature.id));
                    fresh.extend((!is_superseded && !self.was_merged(signature)?).then_some(signature));
                }
            }
        }
        fresh.reverse();
        Ok(fresh)
    }

    pub fn why_stale(&mut self, latest: &Signature<'_>) -> Result<Vec<Finding>> {
        let name = latest.proof.person.name();
        let mut findings =
            Vec::from_iter((!self.is_same_work(latest.seal)?).then(|| work_changed::since_signature(name)));
        if latest.seal.events != self.proposal.events_digest(Some(latest.id)) || !self.are_signatures_as_seen(latest) {
            findings.push(unproven::finding(format!("the branch's events are not the ones that {name} signed")));
        } else if self.was_merged(latest)? {
            findings.push(unproven::finding(format!(
                "what {name} signed was merged before, and the signature can't be used again"
            )));
        }
        Ok(findings)
    }
}
