//! The verifier's own verdict on a branch, as it will be once an event is signed.

use ssh_key::public::KeyData;

use crate::checks::unproven::Proof;
use crate::checks::{Finding, bad_signature};
use crate::engine::Seal;
use crate::error::{Error, Result};
use crate::intent::prepared::Prepared;
use crate::names::ObjectId;
use crate::policy::Strength;
use crate::proof::signature;
use crate::repo::Repo;
use crate::verify::report::Report;
use crate::verify::{Proposal, Request, Trust, judge};

/// `fork` is the branch's merge base with the request's base.
pub(super) fn verdict(
    repo: &Repo,
    prepared: &mut Prepared,
    seal: &Seal,
    key: &KeyData,
    fork: ObjectId,
    trust: &Trust,
    mut request: Request,
) -> Result<Report> {
    let merged = repo.merge_trees(repo.tree_of(fork)?, repo.tree_of(request.base)?, prepared.tree(repo)?)?;
    let merged = merged.ok_or_else(|| {
        Error::cannot_run(format!("this branch conflicts with {}", seal.target))
            .help(format!("run `git merge {}`, resolve the conflict, then `git aidlc sign`", request.base))
    })?;
    let event = &prepared.event;
    if let Some(person) = trust.approvers.owner(key, request.now)
        && event.action.is_yes()
    {
        let strength = if signature::is_security_key(key) { Strength::Touch } else { Strength::Key };
        request.forge.proofs.push(Proof { person, strength, time: Some(event.time) });
    }
    let mut report = judge(&Proposal::new(repo, request.base, request.head, merged)?, trust, &request)?;
    let not_yet_signed =
        bad_signature::check(event, None).map(|finding| finding.in_file(prepared.record.audit_folder()));
    let is_about_it = |finding: &Finding| Some(finding) == not_yet_signed.as_ref();
    for findings in [&mut report.notes, &mut report.findings] {
        if let Some(position) = findings.iter().rposition(is_about_it) {
            findings.remove(position);
        }
    }
    Ok(report)
}
