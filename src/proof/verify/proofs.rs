//! Which of a pull request's signatures prove something, and why the others don't.

use std::collections::{HashMap, HashSet};

use super::freshness::{FreshnessCheck, SignedYes};
use super::proposal::Proposal;
use super::{Trust, VerifyRequest};
use crate::enforce::rules::bad_signature;
use crate::enforce::rules::unproven::{self, Proof};
use crate::error::Result;
use crate::model::approvers::Person;
use crate::model::engine::{Action, EventId, Seal};
use crate::model::finding::Finding;
use crate::model::remedy::Remedy;
use crate::proof::signature::ValidSignature;

/// What the signatures and reviews of a pull request come to.
#[derive(Default)]
pub struct Proofs {
    /// Each says yes to the whole pull request as it stands.
    pub fresh: Vec<Proof>,
    /// The events whose signatures are among those.
    pub fresh_events: HashSet<EventId>,
    /// The other yeses for this target.
    pub outdated: Vec<Proof>,
    /// Each yes that an approver signed for this target, whatever came after it.
    pub by_event: HashMap<EventId, Proof>,
    /// Each rejection or abandonment that an approver signed. It shows who objected, and proves nothing.
    pub objections: HashMap<EventId, Proof>,
    /// Why the latest signature is not fresh.
    pub stale: Vec<Finding>,
    /// Events that only sign, which no approver made or has signed after.
    pub uncovered: Vec<Finding>,
    /// Events that claim a signature, and have none that matches them.
    pub bad_signatures: Vec<Finding>,
}

/// Sorts the proposal's signatures into those that prove it and those that don't. `signatures` has one
/// answer for each of its events, in order.
pub fn assess(
    proposal: &Proposal<'_>,
    signatures: Vec<Option<ValidSignature>>,
    trust: &Trust,
    request: &VerifyRequest,
) -> Result<Proofs> {
    let mut freshness = FreshnessCheck::new(proposal);
    let mut proofs = Proofs { fresh: request.forge.proofs.clone(), ..Proofs::default() };
    let mut yeses = Vec::new();
    let mut by_approvers = HashSet::new();
    for ((record, id, event), signature) in proposal.events().zip(signatures) {
        let Some(signature) = signature else {
            if let Some(finding) = bad_signature::check(event) {
                proofs.bad_signatures.push(finding.in_file(record.path.audit_folder()));
            }
            continue;
        };
        let Some(seal) = &event.seal else { continue };
        let Some(person) = trust.approvers.owner(&signature.key, request.now) else {
            if event.action.is_yes() {
                let key = signature.fingerprint();
                proofs.stale = vec![unproven::finding(format!("the key {key} is not among the trunk's approvers"))];
            }
            continue;
        };
        by_approvers.insert(id);
        let proof = Proof { person, strength: signature.strength, time: Some(event.time) };
        if !event.action.is_yes() {
            proofs.objections.insert(id, proof);
        } else if !proposal.is_yes(id, event) {
            let name = proof.person.name();
            proofs.stale = vec![unproven::finding(format!(
                "{name} signed a redaction while an intent stood rejected or abandoned, which is no yes"
            ))];
            proofs.objections.insert(id, proof);
        } else if let Some(misfit) = check_destination(&proof.person, seal, request, &mut freshness)? {
            proofs.stale = vec![misfit];
        } else {
            yeses.push(SignedYes { record, id, event, seal, proof });
        }
    }

    let fresh = freshness.fresh_among(&yeses)?;
    if fresh.is_empty()
        && let Some(latest) = yeses.last()
    {
        proofs.stale.extend(freshness.why_stale(latest)?);
    }
    // A review is of the very tree that merges, audit files and all, so it leaves nothing uncovered.
    if request.forge.proofs.is_empty() && !fresh.is_empty() {
        proofs.uncovered = uncovered(proposal, &by_approvers, &fresh);
    }
    proofs.fresh_events = fresh.iter().map(|yes| yes.id).collect();
    let outdated = yeses.iter().filter(|yes| !proofs.fresh_events.contains(&yes.id));
    proofs.outdated = outdated.map(|yes| yes.proof.clone()).collect();
    proofs.by_event = yeses.iter().map(|yes| (yes.id, yes.proof.clone())).collect();
    proofs.fresh.extend(fresh.into_iter().map(|yes| yes.proof.clone()));
    Ok(proofs)
}

/// Why a signature is of no use to this pull request, if it was made for another target or base.
fn check_destination(
    signer: &Person,
    seal: &Seal,
    request: &VerifyRequest,
    freshness: &mut FreshnessCheck<'_>,
) -> Result<Option<Finding>> {
    let name = signer.name();
    let signed_for = &seal.target;
    if let Some(target) = &request.target
        && target != signed_for
    {
        let finding = unproven::finding(format!("{name} signed for the branch {signed_for}, not {target}"));
        return Ok(Some(Finding { remedy: Remedy::SignForTarget(target.clone()), ..finding }));
    }
    if freshness.base_has(seal.base)? {
        return Ok(None);
    }
    let finding = unproven::finding(format!(
        "{name} signed on a commit of {signed_for} that the base doesn't have; push that, or sign on the base"
    ));
    Ok(Some(Finding { remedy: Remedy::SignOnBase(request.base), ..finding }))
}

/// An event that only signs needs no cover, so that a second signature never voids the first. That
/// holds for an approver's alone: anyone else's is text that nobody has vouched for.
fn uncovered(proposal: &Proposal<'_>, by_approvers: &HashSet<EventId>, fresh: &[&SignedYes<'_>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for record in &proposal.records {
        let is_vouched_for =
            |id: EventId| by_approvers.contains(&id) || fresh.iter().any(|later| record.history.follows(later.id, id));
        if record.added().any(|(id, event)| event.action == Action::Sign && !is_vouched_for(id)) {
            let finding = unproven::finding("a signature that is no approver's came after the last proof");
            let remedy = match &record.state {
                Some(_) => Remedy::SignIntent(record.path.clone()),
                None => Remedy::Sign,
            };
            findings.push(Finding { remedy, ..finding }.in_file(record.path.audit_folder()));
        }
    }
    findings
}
