//! What a pull request that changes anything outside `exempt` must have.

use super::proofs::Proofs;
use super::proposal::Proposal;
use super::stage_signers::{self, NamedStage};
use super::{Attested, VerifyRequest};
use crate::enforce::rules::incomplete;
use crate::enforce::rules::unproven::{self, Standard};
use crate::model::engine::Status;
use crate::model::finding::Finding;
use crate::model::names::layout;
use crate::model::policy::{Edition, PathRule, Strength};
use crate::model::remedy::Remedy;
use crate::model::text;

pub fn check(
    proposal: &Proposal<'_>,
    guarded: &[&str],
    standard: &Standard<'_>,
    proofs: &Proofs,
    request: &VerifyRequest,
) -> Vec<Finding> {
    let policy = standard.policy;
    let mut findings = proofs.uncovered.clone();
    findings.extend(proposal.lacks_intent(guarded));
    if !standard.is_met_by(&proofs.fresh) {
        findings.extend(why_unproven(proposal, standard, proofs, findings.is_empty()));
        findings.extend(why_unreviewed(standard, &request.forge));
    }
    if let Some(needed) = &policy.policy_changes
        && let Some(path) = guarded.iter().find(|path| layout::is_setting(path))
    {
        let unsigned = standard.check("a change to .aidlc/", needed, &proofs.fresh);
        findings.extend(unsigned.map(|finding| finding.in_file(path)));
    }
    findings.extend(stage_signers::check(proposal, standard, proofs, request.target.as_ref()));
    findings.extend(policy.paths.iter().flat_map(|rule| check_path_rule(proposal, standard, proofs, rule)));
    findings
}

fn check_path_rule(proposal: &Proposal<'_>, standard: &Standard<'_>, proofs: &Proofs, rule: &PathRule) -> Vec<Finding> {
    let policy = standard.policy;
    let Some(path) = proposal.first_path_under(policy, rule) else { return Vec::new() };
    let intents: Vec<_> = proposal.intents().filter(|(_, state)| state.status() != Status::Abandoned).collect();
    // One intent that has the stage approved is enough.
    let lacking: Option<Vec<_>> =
        intents.iter().map(|(_, state)| incomplete::check_required_stage(state, rule, path)).collect();
    let mut with_gates: Vec<_> = proofs.fresh.iter().collect();
    if let Some(slug) = &rule.stage {
        for (record, state) in intents {
            with_gates.extend(NamedStage { policy, record, state, slug }.gate_proofs(proofs));
        }
    }
    // A signature at a gate says nothing of the files that merge, which may not have been written yet.
    let of_files = match policy.edition {
        Edition::First => with_gates.clone(),
        Edition::Current => proofs.fresh.iter().collect(),
    };
    let subject = format!("a change to {}", rule.paths);
    // A waiver, or an intent that merged long ago, gets past the stage without deciding it.
    let of_stage = rule.stage.as_ref().and_then(|slug| policy.stages.get(slug));
    let unsigned =
        standard.check(&subject, &rule.signers(), of_files).or_else(|| standard.check(&subject, of_stage?, with_gates));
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
    vec![if has_record { finding } else { Finding { remedy: Remedy::Waive, ..finding } }]
}
