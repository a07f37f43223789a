//! The verifier's own verdict on a branch, as it will be once an event is signed.

use ssh_key::public::KeyData;

use crate::error::{Error, Result};
use crate::format::fields;
use crate::git::Repo;
use crate::model::engine::{Event, Seal};
use crate::model::names::ObjectId;
use crate::model::policy::Strength;
use crate::model::remedy::Help;
use crate::proof::signature::{self, ValidSignature};
use crate::proof::verify::report::Report;
use crate::proof::verify::{Proposal, Trust, VerifyRequest, judge};
use crate::store::event_commit::Prepared;

/// Takes the place of the signature that is still to be made. It is never committed.
const STAND_IN: &str = "AAAA";

/// Judges the branch as if `key` had signed `seal` into the prepared event.
///
/// `fork` is the branch's merge base with the request's base. `prepared` is left as it was.
pub(super) fn verdict(
    repo: &Repo,
    prepared: &mut Prepared,
    seal: &Seal,
    key: &KeyData,
    fork: ObjectId,
    trust: &Trust,
    request: VerifyRequest,
) -> Result<Report> {
    prepared.event.seal = Some(Seal { signature: STAND_IN.into(), ..seal.clone() });
    let pending = fields::id(&prepared.event);
    let tree = prepared.tree(repo);
    // The stand-in must go even where the tree could not be made.
    prepared.event.seal = None;
    let tree = tree?;

    let merged = repo.merge_trees(repo.tree_of(fork)?, repo.tree_of(request.base)?, tree)?;
    let merged = merged.ok_or_else(|| {
        Error::cannot_run(format!("this branch conflicts with {}", seal.target)).help(Help::MergeThenSign(request.base))
    })?;
    let strength = if signature::is_security_key(key) { Strength::Touch } else { Strength::Key };
    let check_signatures = |events: &[&Event]| {
        let mut checked = signature::check_all(events);
        if let Some(position) = events.iter().rposition(|event| fields::id(event) == pending) {
            checked[position] = Some(ValidSignature { key: key.clone(), strength });
        }
        checked
    };
    let proposal = Proposal::new(repo, request.base, request.head, merged)?;
    judge(&proposal, trust, &request, check_signatures)
}
