//! The verifier's own verdict on a branch, as it will be once an event is signed.

use ssh_key::public::KeyData;

use crate::engine::{Event, Seal};
use crate::error::{Error, Result};
use crate::intent::prepared::Prepared;
use crate::names::ObjectId;
use crate::policy::Strength;
use crate::proof::signature::{self, Signed};
use crate::record::fields;
use crate::repo::Repo;
use crate::verify::report::Report;
use crate::verify::{Proposal, Request, Trust, judge_with};

/// Takes the place of the signature that is still to be made. It is never committed.
const STAND_IN: &str = "AAAA";

/// `fork` is the branch's merge base with the request's base. `prepared` is left as it was.
pub(super) fn verdict(
    repo: &Repo,
    prepared: &mut Prepared,
    seal: &Seal,
    key: &KeyData,
    fork: ObjectId,
    trust: &Trust,
    request: Request,
) -> Result<Report> {
    prepared.event.seal = Some(Seal { signature: STAND_IN.into(), ..seal.clone() });
    let pending = fields::id(&prepared.event);
    let tree = prepared.tree(repo);
    prepared.event.seal = None;

    let merged = repo.merge_trees(repo.tree_of(fork)?, repo.tree_of(request.base)?, tree?)?;
    let merged = merged.ok_or_else(|| {
        Error::cannot_run(format!("this branch conflicts with {}", seal.target))
            .help(format!("run `git merge {}`, resolve the conflict, then `git aidlc sign`", request.base))
    })?;
    let strength = if signature::is_security_key(key) { Strength::Touch } else { Strength::Key };
    let check_signatures = |events: &[&Event]| {
        let mut checked = signature::check_all(events);
        if let Some(position) = events.iter().rposition(|event| fields::id(event) == pending) {
            checked[position] = Some(Signed { key: key.clone(), strength });
        }
        checked
    };
    let proposal = Proposal::new(repo, request.base, request.head, merged)?;
    judge_with(&proposal, trust, &request, check_signatures)
}
