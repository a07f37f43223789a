//! Which of a pull request's signatures prove something, and why the others don't.

use std::collections::{HashMap, HashSet};

use super::proposal::{Proposal, RecordChange};
use super::{Request, Trust};
use crate::checks::unproven::{self, Proof};
use crate::checks::{Finding, SIGN, bad_signature, work_changed};
use crate::digest::Digest;
use crate::engine::{Action, Event, EventId, Seal};
use crate::error::Result;
use crate::intent::load;
use crate::proof::{signature, work};
use crate::record::RecordPath;
use crate::record::layout::SPACES;
use crate::repo::ObjectId;
use crate::text;

#[derive(Default)]
pub struct Proofs {
    /// Of the whole pull request as it stands.
    pub fresh: Vec<Proof>,
    /// Each event that an approver signed for this target, whatever came after it.
    pub by_event: HashMap<EventId, Proof>,
    /// Why the latest signature is not fresh.
    pub stale: Vec<Finding>,
    /// Text that rides on an event which only signs, and which no approver signed.
    pub uncovered: Vec<Finding>,
    pub bad_signatures: Vec<Finding>,
}

struct Candidate<'a> {
    record: &'a RecordChange,
    id: EventId,
    event: &'a Event,
    seal: &'a Seal,
    proof: Proof,
}

struct Assessor<'a> {
    proposal: &'a Proposal<'a>,
    is_ancestor: HashMap<ObjectId, bool>,
    is_same_work: HashMap<(ObjectId, Digest), bool>,
}

pub fn assess(proposal: &Proposal<'_>, trust: &Trust, request: &Request) -> Result<Proofs> {
    let mut assessor = Assessor { proposal, is_ancestor: HashMap::new(), is_same_work: HashMap::new() };
    let mut proofs = Proofs { fresh: request.forge.proofs.clone(), ..Proofs::default() };
    let mut candidates = Vec::new();
    let signatures = signature::check_all(&proposal.events().map(|(_, _, event)| event).collect::<Vec<_>>());
    for ((record, id, event), signed) in proposal.events().zip(signatures) {
        proofs.bad_signatures.extend(
            bad_signature::check(event, signed.as_ref()).map(|finding| finding.in_file(record.path.audit_folder())),
        );
        let (Some(signed), Some(seal)) = (signed, &event.seal) else { continue };
        let other_target = request.target.as_ref().filter(|target| **target != seal.target);
        let (objection, option) = match (trust.approvers.owner(&signed.key, request.now), other_target) {
            (None, _) => (
                format!("the key {} is not among the trunk's approvers", signed.key.fingerprint(Default::default())),
                String::new(),
            ),
            (Some(person), Some(target)) => (
                format!("{} signed for the branch {}, not {target}", person.name(), seal.target),
                format!(" --target {}", text::shell_word(target)),
            ),
            (Some(person), None) if !assessor.is_on_base(seal.base)? => (
                format!(
                    "{} signed on a commit of {} that the base doesn't have; push that, or sign on the base",
                    person.name(),
                    seal.target
                ),
                format!(" --base {}", proposal.base),
            ),
            (Some(person), None) => {
                candidates.push(Candidate {
                    record,
                    id,
                    event,
                    seal,
                    proof: Proof { person, strength: signed.strength, time: Some(event.time) },
                });
                continue;
            }
        };
        proofs.stale = vec![Finding { remedy: format!("{SIGN}{option}"), ..unproven::finding(objection) }];
    }
    let fresh = assessor.fresh(&candidates)?;
    if let Some(latest) = candidates.last().filter(|_| fresh.is_empty()) {
        proofs.stale.extend(assessor.why_stale(latest)?);
    }
    proofs.by_event = candidates.iter().map(|candidate| (candidate.id, candidate.proof.clone())).collect();
    for (record, id, event) in
        proposal.events().filter(|(_, id, event)| event.action == Action::Sign && !proofs.by_event.contains_key(id))
    {
        let is_vouched = !proofs.fresh.is_empty() || fresh.iter().any(|later| record.history.follows(later.id, id));
        if !is_vouched && (event.prose.is_some() || !event.notes.is_empty()) {
            proofs.uncovered.push(
                unproven::finding("no approver signed the entries that came with a later signature")
                    .in_file(record.path.audit_folder()),
            );
        }
    }
    proofs.fresh.extend(fresh.into_iter().map(|candidate| candidate.proof.clone()));
    Ok(proofs)
}

impl Assessor<'_> {
    fn is_on_base(&mut self, signed_base: ObjectId) -> Result<bool> {
        if let Some(known) = self.is_ancestor.get(&signed_base) {
            return Ok(*known);
        }
        let repo = self.proposal.repo;
        let answer = repo.has_commit(signed_base) && repo.is_ancestor(signed_base, self.proposal.base)?;
        Ok(*self.is_ancestor.entry(signed_base).or_insert(answer))
    }

    fn is_same_work(&mut self, seal: &Seal) -> Result<bool> {
        if let Some(known) = self.is_same_work.get(&(seal.base, seal.work)) {
            return Ok(*known);
        }
        let proposal = self.proposal;
        let answer = match seal.base == proposal.base {
            true => work::digest(proposal.work()) == seal.work,
            false => work::is_signed(proposal.repo, seal, proposal.base_tree, proposal.work_tree()?)?,
        };
        Ok(*self.is_same_work.entry((seal.base, seal.work)).or_insert(answer))
    }

    /// Whether the base has held any of these events since the signature was made. A reverted change
    /// could otherwise come back on its old signature, or on a spare one that was held back.
    fn was_merged(&self, candidate: &Candidate<'_>) -> Result<bool> {
        let proposal = self.proposal;
        if candidate.seal.base == proposal.base {
            return Ok(false);
        }
        let added: HashSet<_> = proposal.events().map(|(_, id, _)| id).collect();
        let (mut spaces_seen, mut audits_seen) = (HashSet::new(), HashSet::new());
        for commit in proposal.repo.commits_between(&[candidate.seal.base], proposal.base)? {
            if !spaces_seen.insert(proposal.repo.subtree(commit.tree, SPACES)?) {
                continue;
            }
            for record in self.namesakes(commit.tree)? {
                if audits_seen.insert(proposal.repo.subtree(commit.tree, &record.audit_folder())?)
                    && load::ledger(proposal.repo.snapshot(commit.tree), &record)?
                        .events()
                        .any(|(id, _)| added.contains(&id))
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The pull request's records in each space of `tree`: nothing ties a waiver to one space.
    fn namesakes(&self, tree: ObjectId) -> Result<Vec<RecordPath>> {
        let spaces = self.proposal.repo.folders(tree, SPACES)?;
        let records = self.proposal.records.iter();
        Ok(records.flat_map(|record| spaces.iter().filter_map(|(space, _)| record.path.in_space(space))).collect())
    }

    /// Only a record's last real event, or one that just signs after it, can cover all the others.
    fn fresh<'c>(&mut self, candidates: &'c [Candidate<'c>]) -> Result<Vec<&'c Candidate<'c>>> {
        let mut fresh = Vec::new();
        for group in candidates.chunk_by(|a, b| a.record.path == b.record.path) {
            let last = group[0].record.added().rfind(|(_, event)| event.action != Action::Sign).map(|(id, _)| id);
            let all = self.proposal.events_digest(EventId(Digest::of([])));
            let mut other_work: Vec<EventId> = Vec::new();
            for candidate in group.iter().rev() {
                let covers = match candidate.event.action {
                    Action::Sign => candidate.seal.events == all,
                    _ => {
                        Some(candidate.id) == last && candidate.seal.events == self.proposal.events_digest(candidate.id)
                    }
                };
                if covers && !self.is_same_work(candidate.seal)? {
                    other_work.push(candidate.id);
                } else if covers {
                    // Going back to work that was signed before takes a new signature: the later one may have been a fix.
                    let is_superseded =
                        other_work.iter().any(|later| candidate.record.history.follows(*later, candidate.id));
                    fresh.extend((!is_superseded && !self.was_merged(candidate)?).then_some(candidate));
                }
            }
        }
        fresh.reverse();
        Ok(fresh)
    }

    fn why_stale(&mut self, latest: &Candidate<'_>) -> Result<Vec<Finding>> {
        let name = latest.proof.person.name();
        let mut findings =
            Vec::from_iter((!self.is_same_work(latest.seal)?).then(|| work_changed::since_signature(name)));
        if latest.seal.events != self.proposal.events_digest(latest.id) {
            findings.push(unproven::finding(format!("the branch's events are not the ones that {name} signed")));
        } else if self.was_merged(latest)? {
            findings.push(unproven::finding(format!(
                "what {name} signed was merged before, and the signature can't be used again"
            )));
        }
        Ok(findings)
    }
}
