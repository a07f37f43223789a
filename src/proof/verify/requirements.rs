//! What a pull request that changes anything outside `exempt` must have.

use super::proofs::Proofs;
use super::proposal::Proposal;
use super::stage_signers::{self, NamedStage};
use super::{Attested, VerifyRequest};
use crate::enforce::rules::incomplete;
use crate::enforce::rules::unproven::{self, Standard};
use crate::model::finding::Finding;
use crate::model::names::layout;
use crate::model::policy::{Edition, PathRule, Policy, Strength};
use crate::model::remedy::Remedy;
use crate::model::text;

/// Finds what it lacks: an intent or a waiver, a fresh proof, or the signers and stages that policy names.
pub fn check(
    proposal: &Proposal<'_>,
    paths_needing_proof: &[&str],
    standard: &Standard<'_>,
    proofs: &Proofs,
    request: &VerifyRequest,
) -> Vec<Finding> {
    let policy = standard.policy;
    let mut findings = proofs.uncovered.clone();
    findings.extend(proposal.lacks_intent(paths_needing_proof));
    if !standard.is_met_by(&proofs.fresh) {
        // A finding so far means that there is no sound record for a signature to go into.
        let remedy = if findings.is_empty() { Remedy::Sign } else { Remedy::Waive };
        findings.extend(why_unproven(proposal, standard, proofs, remedy));
        findings.extend(why_unreviewed(standard, &request.forge));
    }
    if let Some(needed) = &policy.policy_changes
        && let Some(path) = paths_needing_proof.iter().find(|path| layout::is_setting(path))
        && let Some(finding) = standard.check("a change to .aidlc/", needed, &proofs.fresh)
    {
        findings.push(finding.in_file(path));
    }
    findings.extend(stage_signers::check(proposal, standard, proofs, request.target.as_ref()));
    for rule in &policy.paths {
        if let Some(path) = proposal.first_path_under(policy, rule) {
            findings.extend(check_stage_of_path_rule(proposal, policy, rule, path));
            if let Some(finding) = check_signers_of_path_rule(proposal, standard, proofs, rule) {
                findings.push(finding.in_file(path));
            }
        }
    }
    findings
}

/// One intent that has the rule's stage approved is enough.
fn check_stage_of_path_rule(proposal: &Proposal<'_>, policy: &Policy, rule: &PathRule, path: &str) -> Option<Finding> {
    let check = |state| incomplete::check_required_stage(state, policy, rule, path);
    if proposal.live_intents().any(|(_, state)| check(state).is_none()) {
        return None;
    }
    let (_, first) = proposal.live_intents().next()?;
    check(first)
}

fn check_signers_of_path_rule(
    proposal: &Proposal<'_>,
    standard: &Standard<'_>,
    proofs: &Proofs,
    rule: &PathRule,
) -> Option<Finding> {
    let policy = standard.policy;
    let mut fresh_or_at_gate: Vec<_> = proofs.fresh.iter().collect();
    if let Some(slug) = &rule.stage {
        for (record, state) in proposal.live_intents() {
            fresh_or_at_gate.extend(NamedStage { policy, record, state, slug }.gate_proofs(proofs));
        }
    }
    // A signature at a gate says nothing of the files that merge, which may not have been written yet.
    let proofs_of_files = match policy.edition {
        Edition::First => fresh_or_at_gate.clone(),
        Edition::Current => proofs.fresh.iter().collect(),
    };
    let subject = format!("a change to {}", rule.paths);
    if let Some(finding) = standard.check(&subject, &rule.signers(), proofs_of_files) {
        return Some(finding);
    }
    // A waiver, or an intent that merged long ago, gets past the stage without deciding it. So the
    // stage's own signers are needed too.
    let signers_of_stage = policy.stages.get(rule.stage.as_ref()?)?;
    standard.check(&subject, signers_of_stage, fresh_or_at_gate)
}

/// Explains why no signature is enough. `if_unsigned` is the way out where nobody has signed at all.
fn why_unproven(
    proposal: &Proposal<'_>,
    standard: &Standard<'_>,
    proofs: &Proofs,
    if_unsigned: Remedy,
) -> Vec<Finding> {
    let objections: Vec<_> =
        proofs.fresh.iter().filter_map(|proof| standard.objection(proof)).map(unproven::finding).collect();
    if !objections.is_empty() {
        return objections;
    }
    if !proofs.stale.is_empty() {
        return proofs.stale.clone();
    }
    let mut message = String::from("no approver has signed this work");
    let decisions = proposal.events().filter(|(_, _, event)| event.action.is_decision()).count();
    if decisions > 0 {
        message += &format!(" and its {}", text::counted(decisions, "decision"));
    }
    vec![Finding { remedy: if_unsigned, ..unproven::finding(message) }]
}

/// Explains why no review or bot stands in for a signature, where policy would let one.
fn why_unreviewed(standard: &Standard<'_>, forge: &Attested) -> Option<Finding> {
    let policy = standard.policy;
    let mut reasons = Vec::new();
    if policy.least_proof() == Strength::Review && !policy.reviewers.is_empty() {
        let reviewers = text::listed(policy.reviewers.keys());
        reasons.push(format!("in CI, an approving review by one of {reviewers} is proof too"));
    }
    if let Some(bot) = &forge.bot {
        reasons.push(format!("{bot} changed more than the policy lets it"));
    }
    reasons.extend(forge.set_aside.iter().cloned());
    if reasons.is_empty() {
        return None;
    }
    Some(unproven::finding(reasons.join("; ")))
}
