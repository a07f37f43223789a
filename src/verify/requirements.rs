//! What a pull request that changes anything outside `exempt` must have.

use super::Attested;
use super::proofs::Proofs;
use super::proposal::Proposal;
use super::record_change::RecordChange;
use crate::checks::unproven::{self, Proof, Standard};
use crate::checks::{Finding, incomplete};
use crate::engine::{State, Status};
use crate::names::{Slug, layout};
use crate::policy::{PathRule, Strength};
use crate::text;

pub fn check(
    proposal: &Proposal<'_>,
    guarded: &[&str],
    standard: &Standard<'_>,
    proofs: &Proofs,
    forge: &Attested,
) -> Vec<Finding> {
    let policy = standard.policy;
    let mut findings = proofs.uncovered.clone();
    findings.extend(proposal.lacks_intent(guarded));
    if !standard.is_met_by(&proofs.fresh) {
        findings.extend(why_unproven(proposal, standard, proofs, findings.is_empty()));
        findings.extend(why_unreviewed(standard, forge));
    }
    let mut signers = Vec::new();
    if let (Some(needed), Some(path)) = (&policy.policy_changes, guarded.iter().find(|path| layout::is_setting(path))) {
        signers
            .extend(standard.check("a change to .aidlc/", needed, &proofs.fresh).map(|finding| finding.in_file(path)));
    }
    for (record, state) in proposal.intents() {
        for (slug, needed) in policy.stages.iter().filter(|(slug, _)| decides(record, state, slug)) {
            let counted = proofs.fresh.iter().chain(gate_proofs(state, slug, proofs));
            signers.extend(standard.check(&format!("the stage {slug}"), needed, counted));
        }
    }
    findings.extend(signers);
    findings.extend(policy.paths.iter().flat_map(|rule| check_path_rule(proposal, standard, proofs, rule)));
    findings
}

fn check_path_rule(proposal: &Proposal<'_>, standard: &Standard<'_>, proofs: &Proofs, rule: &PathRule) -> Vec<Finding> {
    let Some(path) = proposal.work().map(|change| &change.path).find(|path| rule.paths.matches_in_any_case(path))
    else {
        return Vec::new();
    };
    let states: Vec<_> =
        proposal.intents().map(|(_, state)| state).filter(|state| state.status() != Status::Abandoned).collect();
    let lacking: Option<Vec<_>> =
        states.iter().map(|state| incomplete::check_required_stage(state, rule, path)).collect();
    let at_gates = states.iter().flat_map(|state| rule.stage.iter().flat_map(|slug| gate_proofs(state, slug, proofs)));
    let counted: Vec<_> = proofs.fresh.iter().chain(at_gates).collect();
    // A waiver, or an intent that merged long ago, gets past the stage without deciding it.
    let of_stage = rule.stage.as_ref().and_then(|slug| standard.policy.stages.get(slug));
    let subject = format!("a change to {}", rule.paths);
    let unsigned = [&rule.signers()]
        .into_iter()
        .chain(of_stage)
        .find_map(|signers| standard.check(&subject, signers, counted.iter().copied()));
    lacking.into_iter().flatten().take(1).chain(unsigned.map(|finding| finding.in_file(path))).collect()
}

fn why_unreviewed(standard: &Standard<'_>, forge: &Attested) -> Option<Finding> {
    let policy = standard.policy;
    let reviewers = (policy.least_proof() == Strength::Review && !policy.reviewers.is_empty()).then(|| {
        format!("in CI, an approving review by one of {} is proof too", text::listed(policy.reviewers.keys()))
    });
    let outside = forge.bot.as_ref().map(|bot| format!("{bot} changed more than the policy lets it"));
    let reasons: Vec<_> = reviewers.into_iter().chain(outside).chain(forge.set_aside.iter().cloned()).collect();
    (!reasons.is_empty()).then(|| unproven::finding(reasons.join("; ")))
}

fn why_unproven(proposal: &Proposal<'_>, standard: &Standard<'_>, proofs: &Proofs, has_record: bool) -> Vec<Finding> {
    let objections: Vec<_> =
        proofs.fresh.iter().filter_map(|proof| standard.objection(proof)).map(unproven::finding).collect();
    if !objections.is_empty() || !proofs.stale.is_empty() {
        return if objections.is_empty() { proofs.stale.clone() } else { objections };
    }
    let finding = match proposal.events().filter(|(_, _, event)| event.action.is_decision()).count() {
        0 => unproven::finding("no approver has signed this work"),
        decisions => unproven::finding(format!(
            "no approver has signed this work and its {}",
            text::counted(decisions, "decision")
        )),
    };
    vec![if has_record { finding } else { Finding { remedy: "git aidlc waive \"REASON\"".into(), ..finding } }]
}

/// Whether this pull request approves the stage, or gets past it in some other way.
fn decides(record: &RecordChange, state: &State, slug: &Slug) -> bool {
    let Some(stage) = state.route.stage(slug) else { return false };
    let is_new = |place| {
        state.progress(&place).approvals.iter().any(|approval| record.added().any(|(id, _)| id == approval.event))
    };
    let is_bypassed = match state.is_on_route(stage) {
        true => state.overall_state(stage, None).is_passed() && !incomplete::is_approved(state, slug),
        false => state.route.execute.contains(slug),
    };
    is_bypassed || state.places_of(stage).any(is_new)
}

/// Those who signed the standing approval of the stage at its gate, for every unit.
fn gate_proofs<'p>(state: &State, slug: &Slug, proofs: &'p Proofs) -> Vec<&'p Proof> {
    let Some(stage) = state.route.stage(slug) else { return Vec::new() };
    let signed_at = |place| -> Vec<&Proof> {
        state.progress(&place).approvals.iter().filter_map(|approval| proofs.by_event.get(&approval.event)).collect()
    };
    let by_place: Vec<_> = state.places_of(stage).map(signed_at).collect();
    // A person counts with the weakest evidence that they gave at any of the gates.
    let signed_everywhere = |proof: &&Proof| {
        let is_as_good = |other: &&Proof| other.person == proof.person && other.strength >= proof.strength;
        by_place.iter().all(|signed| signed.iter().any(is_as_good))
    };
    by_place.iter().flatten().copied().filter(signed_everywhere).collect()
}
