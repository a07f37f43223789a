//! The report's tables: who decided what, when, and on what evidence.

use std::collections::BTreeSet;

use super::proofs::Proofs;
use super::proposal::Proposal;
use super::report::{DecisionRow, ProofRow, WaiverRow};
use crate::model::engine::Action;
use crate::model::text;

fn covering(proofs: &Proofs) -> Vec<String> {
    let names: BTreeSet<_> = proofs.fresh.iter().map(|proof| proof.person.name().to_owned()).collect();
    names.into_iter().collect()
}

pub fn decisions(proposal: &Proposal<'_>, proofs: &Proofs) -> Vec<DecisionRow> {
    let covering = covering(proofs);
    let is_shown = |action: &Action| action.is_decision() || matches!(action, Action::Reject { .. } | Action::Abandon);
    let events = proposal.events().filter(|(record, _, event)| !record.path.is_waiver() && is_shown(&event.action));
    let rows = events.map(|(record, id, event)| {
        let own = proofs.by_event.get(&id).or(proofs.objections.get(&id));
        let void = record.void.get(&id);
        // Whoever signs the whole branch doesn't thereby make its rejections or its void decisions theirs.
        let who = match own {
            Some(proof) => vec![proof.person.name().into()],
            None if event.action.is_yes() && void.is_none() => covering.clone(),
            None => Vec::new(),
        };
        let claimed = match (event.evidence, &event.seal) {
            (None, _) => "none".into(),
            (Some(_), Some(_)) => "unproven key".into(),
            (Some(evidence), None) => evidence.to_string(),
        };
        let (words, reasons) = event.words_and_reasons();
        DecisionRow {
            event: id,
            intent: record.path.label(event.intent).into(),
            what: event.action.to_string(),
            who,
            time: event.time.to_string(),
            evidence: own.map_or(claimed, |proof| proof.strength.to_string()),
            words: words.map(str::to_owned),
            reasons: reasons.map(str::to_owned),
            void: void.map(ToString::to_string),
        }
    });
    rows.collect()
}

pub fn proofs(proofs: &Proofs) -> Vec<ProofRow> {
    let rows = proofs.fresh.iter().map(|proof| ProofRow {
        who: proof.person.name().into(),
        evidence: proof.strength.to_string(),
        time: proof.time.map(|time| time.to_string()),
    });
    rows.collect()
}

pub fn waivers(proposal: &Proposal<'_>, proofs: &Proofs) -> Vec<WaiverRow> {
    let rows = proposal.waivers().map(|(id, event)| WaiverRow {
        reason: event.words().unwrap_or_default().into(),
        who: proofs
            .by_event
            .get(&id)
            .map(|proof| proof.person.name().into())
            .or_else(|| Some(text::listed(covering(proofs))).filter(|names| !names.is_empty())),
        time: event.time.to_string(),
        removes: event.action.removed_records().to_vec(),
    });
    rows.collect()
}
