//! The pull-request check: a change outside `exempt` needs a fresh proof that covers all of its
//! events and all of its work.
//!
//! Start reading at [`verify`]. It works out what would be merged (a [`Proposal`]) and judges that by
//! the trunk's settings (a [`Trust`]), with three questions:
//!
//! 1. Is anything wrong with the result, whoever signs it? See `faults`.
//! 2. Which signatures and reviews prove something about it? See `proofs` and `freshness`.
//! 3. Are those the proofs that policy asks for? See `requirements`, `stage_signers` and `loosening`.
//!
//! [`merged`] puts the same questions to each change that has already landed.

mod attested;
pub(crate) mod authors;
pub mod ci;
mod faults;
mod freshness;
mod landings;
mod loosening;
pub mod merged;
mod own_history;
pub(crate) mod prefetch;
mod proofs;
mod proposal;
pub(crate) mod record_change;
mod replay;
pub mod report;
mod requirements;
mod rows;
mod stage_signers;
mod trust;

use chrono::{DateTime, Utc};

pub use self::attested::Attested;
pub use self::proposal::Proposal;
use self::report::Report;
pub use self::trust::Trust;
pub(crate) use self::trust::trunk_name;
use super::signature::{self, ValidSignature};
use crate::enforce::rules::unproven::Standard;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::engine::Event;
use crate::model::names::{Branch, ObjectId, layout};
use crate::model::policy::Edition;
use crate::model::remedy::Help;
use crate::store::folder_clash;

/// The merge that is to be judged, and its circumstances.
pub struct VerifyRequest {
    /// The commit that is merged into.
    pub base: ObjectId,
    /// The commit that is merged.
    pub head: ObjectId,
    /// The name of the branch that is merged into, where it is known.
    pub target: Option<Branch>,
    /// This time decides which keys are within their dates.
    pub now: DateTime<Utc>,
    /// What the forge says of the pull request, if it was asked.
    pub forge: Attested,
    /// The rules that the policy is read by.
    pub edition: Edition,
}

impl VerifyRequest {
    /// Asks for a verdict as of now, by today's rules, and with nothing from a forge.
    pub fn new(base: ObjectId, head: ObjectId, target: Option<Branch>) -> Self {
        Self { base, head, target, now: Utc::now(), forge: Attested::default(), edition: Edition::Current }
    }
}

/// Judges a merge. What is wrong with it is in the report; an error means that no verdict could be reached.
pub fn verify(repo: &Repo, trust: &Trust, request: &VerifyRequest) -> Result<Report> {
    let merged = merged_tree(repo, request.base, request.head)?;
    let proposal = Proposal::new(repo, request.base, request.head, merged)?;
    judge(&proposal, trust, request, signature::check_all)
}

/// Fails in a shallow clone, which can't tell whether a signature has been used before.
pub fn require_whole_history(repo: &Repo) -> Result<()> {
    if repo.is_shallow() {
        let error = Error::cannot_run("this clone is shallow, and a verdict needs the whole history");
        return Err(error.help(Help::Unshallow));
    }
    Ok(())
}

/// The tree that git makes when it merges `head` into `base`.
fn merged_tree(repo: &Repo, base: ObjectId, head: ObjectId) -> Result<ObjectId> {
    require_whole_history(repo)?;
    let merge_bases = repo.merge_bases(head, &[base])?;
    if merge_bases.is_empty() {
        return Err(Error::cannot_run("the base and the head share no history").help(Help::NameBase));
    }
    if merge_bases == [head] {
        let error = Error::cannot_run("the base already holds the head, so there is nothing to judge");
        return Err(error.help(Help::NameHeadOrBase));
    }
    if merge_bases == [base] {
        return repo.tree_of(head);
    }
    if let Some(merged) = repo.merge_commits(base, head)? {
        return Ok(merged);
    }
    if let Some(clash) = folder_clash::between(repo, base, head)? {
        return Err(clash);
    }
    Err(Error::cannot_run("the head conflicts with the base").help(Help::MergeThenSign(base)))
}

/// Reaches the verdict on a proposal.
///
/// `check_signatures` gives one answer for each event, in order. It is a parameter because `sign`
/// asks what the verdict will be, and so knows of a signature that is still to be made.
pub(crate) fn judge(
    proposal: &Proposal<'_>,
    trust: &Trust,
    request: &VerifyRequest,
    check_signatures: impl Fn(&[&Event]) -> Vec<Option<ValidSignature>> + Sync,
) -> Result<Report> {
    let policy = &trust.policy_for(proposal, request.edition)?;
    // A change to the settings alone gets a verdict even under a broken policy, since it may be the repair.
    if !only_changes_settings(proposal) {
        trust.require_sound(request.edition)?;
    }

    // Signatures need no repository, so the other cores check them while this one reads it.
    let events: Vec<&Event> = proposal.events().map(|(_, _, event)| event).collect();
    let mut signatures = Vec::new();
    let mut findings = Vec::new();
    let mut slips = Vec::new();
    rayon::in_place_scope(|scope| -> Result<()> {
        scope.spawn(|_| signatures = check_signatures(&events));
        findings = proposal.faults(policy, request.target.as_ref())?;
        slips = proposal.slips(policy)?;
        Ok(())
    })?;

    let proofs = proofs::assess(proposal, signatures, trust, request)?;
    slips.extend(proofs.bad_signatures.iter().cloned());
    let mut authors = authors::among_signers(proposal, trust, policy, &proofs)?;
    authors.extend(request.forge.authors.iter().cloned());
    let standard = Standard { policy, authors: &authors, outdated: &proofs.outdated };

    let paths_needing_proof = proposal.paths_needing_proof(policy);
    let trusted_bot = request.forge.bot.as_deref().filter(|login| proposal.is_left_to_bot(policy, login));
    if !paths_needing_proof.is_empty() && trusted_bot.is_none() {
        findings.extend(requirements::check(proposal, &paths_needing_proof, &standard, &proofs, request));
        if request.edition > Edition::First {
            findings.extend(loosening::check(proposal, trust, &standard, &proofs.fresh)?);
        }
    }

    // A slip is a finding until a fresh proof covers the branch, and a note from then on.
    let mut notes = Vec::new();
    if standard.is_met_by(&proofs.fresh) {
        notes = slips;
    } else {
        findings.extend(slips);
    }
    findings.sort_by_key(|finding| finding.rule);

    Ok(Report {
        ok: findings.is_empty(),
        report_only: policy.report_only,
        findings,
        notes,
        decisions: rows::decisions(proposal, &proofs),
        proofs: rows::proofs(&proofs, trusted_bot),
        waivers: rows::waivers(proposal, &proofs),
        ..Report::new(request.base, request.head)
    })
}

fn only_changes_settings(proposal: &Proposal<'_>) -> bool {
    let has_work = proposal.work().next().is_some();
    has_work && proposal.work().all(|change| layout::is_setting(&change.path))
}
