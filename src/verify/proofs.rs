//! Which of a pull request's signatures prove something, and why the others don't.

use std::collections::HashMap;

use super::freshness::{Assessor, Signature};
use super::proposal::Proposal;
use super::{Request, Trust};
use crate::checks::unproven::{self, Proof};
use crate::checks::{Finding, SIGN, bad_signature};
use crate::engine::{Action, EventId, Seal};
use crate::error::Result;
use crate::proof::approvers::Person;
use crate::proof::signature::Signed;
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

/// `checked` has the outcome for each of the proposal's events.
pub fn assess(
    proposal: &Proposal<'_>,
    checked: Vec<Option<Signed>>,
    trust: &Trust,
    request: &Request,
) -> Result<Proofs> {
    let mut assessor = Assessor::new(proposal);
    let mut proofs = Proofs { fresh: request.forge.proofs.clone(), ..Proofs::default() };
    let mut signatures = Vec::new();
    for ((record, id, event), signed) in proposal.events().zip(checked) {
        let mismatch = bad_signature::check(event, signed.as_ref());
        proofs.bad_signatures.extend(mismatch.map(|finding| finding.in_file(record.path.audit_folder())));
        let (Some(signed), Some(seal)) = (signed, &event.seal) else { continue };
        match signer(&signed, seal, trust, request, &mut assessor)? {
            Ok(person) => {
                let proof = Proof { person, strength: signed.strength, time: Some(event.time) };
                signatures.push(Signature { record, id, event, seal, proof });
            }
            Err(objection) => proofs.stale = vec![objection],
        }
    }
    let fresh = assessor.fresh(&signatures)?;
    if let Some(latest) = signatures.last().filter(|_| fresh.is_empty()) {
        proofs.stale.extend(assessor.why_stale(latest)?);
    }
    proofs.by_event = signatures.iter().map(|signature| (signature.id, signature.proof.clone())).collect();
    proofs.uncovered = uncovered(proposal, &proofs, &fresh);
    proofs.fresh.extend(fresh.into_iter().map(|signature| signature.proof.clone()));
    Ok(proofs)
}

/// The approver who made the signature, or why it is of no use to this pull request.
fn signer(
    signed: &Signed,
    seal: &Seal,
    trust: &Trust,
    request: &Request,
    assessor: &mut Assessor<'_>,
) -> Result<Result<Person, Finding>> {
    let Some(person) = trust.approvers.owner(&signed.key, request.now) else {
        let key = signed.key.fingerprint(Default::default());
        return Ok(Err(unproven::finding(format!("the key {key} is not among the trunk's approvers"))));
    };
    let (name, signed_for) = (person.name(), &seal.target);
    let (objection, option) = match request.target.as_ref().filter(|target| *target != signed_for) {
        Some(target) => (
            format!("{name} signed for the branch {signed_for}, not {target}"),
            format!("--target {}", text::shell_word(target)),
        ),
        None if assessor.is_on_base(seal.base)? => return Ok(Ok(person)),
        None => (
            format!(
                "{name} signed on a commit of {signed_for} that the base doesn't have; push that, or sign on the base"
            ),
            format!("--base {}", request.base),
        ),
    };
    Ok(Err(Finding { remedy: format!("{SIGN} {option}"), ..unproven::finding(objection) }))
}

/// `proofs.fresh` holds only the forge's reviews so far.
fn uncovered(proposal: &Proposal<'_>, proofs: &Proofs, fresh: &[&Signature<'_>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (record, id, event) in proposal.events().filter(|(_, _, event)| event.action == Action::Sign) {
        let has_text = event.prose.is_some() || !event.notes.is_empty();
        let is_signed =
            || proofs.by_event.contains_key(&id) || fresh.iter().any(|later| record.history.follows(later.id, id));
        if has_text && proofs.fresh.is_empty() && !is_signed() {
            let finding = unproven::finding("no approver signed the entries that came with a later signature");
            findings.push(finding.in_file(record.path.audit_folder()));
        }
    }
    findings
}
