//! The report's tables: who decided what, when, and on what evidence.

use std::collections::BTreeSet;

use super::proofs::Proofs;
use super::proposal::Proposal;
use super::record_change::RecordChange;
use super::report::{DecisionRow, ProofRow, WaiverRow};
use crate::model::engine::{Action, Event, EventId};
use crate::model::text;

pub fn decisions(proposal: &Proposal<'_>, proofs: &Proofs) -> Vec<DecisionRow> {
    let mut rows = Vec::new();
    for (record, id, event) in proposal.events() {
        let is_objection = matches!(event.action, Action::Reject { .. } | Action::Abandon);
        if !record.path.is_waiver() && (event.action.is_decision() || is_objection) {
            rows.push(decision(record, id, event, proofs));
        }
    }
    rows
}

fn decision(record: &RecordChange, id: EventId, event: &Event, proofs: &Proofs) -> DecisionRow {
    let own_proof = proofs.by_event.get(&id).or(proofs.objections.get(&id));
    let void = record.void.get(&id);
    // Whoever signs the whole branch doesn't thereby make its rejections or its void decisions theirs.
    let who = match own_proof {
        Some(proof) => vec![proof.person.name().into()],
        None if event.action.is_yes() && void.is_none() => fresh_signers(proofs),
        None => Vec::new(),
    };
    let evidence = match own_proof {
        Some(proof) => proof.strength.to_string(),
        None => claimed_evidence(event),
    };
    let (words, reasons) = event.words_and_reasons();
    DecisionRow {
        event: id,
        intent: record.path.label(event.intent).into(),
        what: event.action.to_string(),
        who,
        time: event.time.to_string(),
        evidence,
        words: words.map(str::to_owned),
        reasons: reasons.map(str::to_owned),
        void: void.map(ToString::to_string),
    }
}

/// An event can claim any evidence, so a signature that proves nothing is never shown as `key`.
fn claimed_evidence(event: &Event) -> String {
    match event.evidence {
        None => "none".into(),
        Some(_) if event.seal.is_some() => "unproven key".into(),
        Some(evidence) => evidence.to_string(),
    }
}

/// `bot` is the login of the bot that policy lets make this change without a person.
pub fn proofs(proofs: &Proofs, bot: Option<&str>) -> Vec<ProofRow> {
    let mut rows = Vec::new();
    for proof in &proofs.fresh {
        let time = proof.time.map(|time| time.to_string());
        rows.push(ProofRow { who: proof.person.name().into(), evidence: proof.strength.to_string(), time });
    }
    if let Some(login) = bot {
        rows.push(ProofRow { who: login.into(), evidence: "bot".into(), time: None });
    }
    rows
}

pub fn waivers(proposal: &Proposal<'_>, proofs: &Proofs) -> Vec<WaiverRow> {
    let mut rows = Vec::new();
    for (record, id, event) in proposal.events() {
        // Whoever waives what is waived already only signs, and gives a reason of their own.
        let is_seconding = event.action == Action::Sign && event.words().is_some() && proofs.by_event.contains_key(&id);
        if !record.path.is_waiver() || !(is_seconding || matches!(event.action, Action::Waive { .. })) {
            continue;
        }
        let who = match proofs.by_event.get(&id) {
            Some(own_proof) => Some(own_proof.person.name().into()),
            None if proofs.fresh.is_empty() => None,
            None => Some(text::listed(fresh_signers(proofs))),
        };
        rows.push(WaiverRow {
            reason: event.words().unwrap_or_default().into(),
            who,
            time: event.time.to_string(),
            removes: event.action.removed_records().to_vec(),
        });
    }
    rows
}

/// The names of those who have proven the whole pull request, each once.
fn fresh_signers(proofs: &Proofs) -> Vec<String> {
    let names: BTreeSet<_> = proofs.fresh.iter().map(|proof| proof.person.name().to_owned()).collect();
    names.into_iter().collect()
}
