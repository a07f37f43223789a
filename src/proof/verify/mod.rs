//! The pull-request check: a change outside `exempt` needs a fresh proof that covers all of its
//! events and all of its work.

pub mod attested;
pub mod authors;
pub mod ci;
pub mod faults;
pub mod freshness;
pub mod landings;
pub mod loosening;
pub mod merged;
pub mod named;
pub mod proofs;
pub mod proposal;
pub mod record_change;
pub mod replay;
pub mod report;
pub mod requirements;
pub mod rows;
pub mod stage_signers;
pub mod trust;

use chrono::{DateTime, Utc};

pub use self::attested::Attested;
pub use self::named::Named;
pub use self::proposal::Proposal;
use self::report::{ProofRow, Report};
pub use self::trust::Trust;
use super::signature::{self, Signed};
use crate::enforce::rules::unproven::Standard;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::engine::Event;
use crate::model::names::{Branch, ObjectId, layout};
use crate::model::policy::{Edition, Policy};
use crate::model::remedy::Help;
use crate::store::folder_clash;

pub struct VerifyRequest {
    pub base: ObjectId,
    pub head: ObjectId,
    /// The name of the branch that is merged into, where it is known.
    pub target: Option<Branch>,
    /// Decides which keys are within their dates.
    pub now: DateTime<Utc>,
    pub forge: Attested,
    /// The rules that the policy is read by.
    pub edition: Edition,
}

impl VerifyRequest {
    /// As of now, and with nothing from a forge.
    pub fn new(base: ObjectId, head: ObjectId, target: Option<Branch>) -> Self {
        Self { base, head, target, now: Utc::now(), forge: Attested::default(), edition: Edition::Current }
    }
}

/// Findings are data. An error means that no verdict could be reached.
pub fn verify(repo: &Repo, trust: &Trust, request: &VerifyRequest) -> Result<Report> {
    let merged = merged_tree(repo, request.base, request.head)?;
    let proposal = Proposal::new(repo, request.base, request.head, merged)?;
    judge(&proposal, trust, request)
}

fn merged_tree(repo: &Repo, base: ObjectId, head: ObjectId) -> Result<ObjectId> {
    require_whole_history(repo)?;
    match repo.merge_bases(head, &[base])?[..] {
        [] => Err(Error::cannot_run("the base and the head share no history").help(Help::NameBase)),
        [common] if common == head => {
            Err(Error::cannot_run("the base already holds the head, so there is nothing to judge")
                .help(Help::NameHeadOrBase))
        }
        [common] if common == base => repo.tree_of(head),
        _ => match repo.merge_commits(base, head)? {
            Some(merged) => Ok(merged),
            None => Err(folder_clash::between(repo, base, head)?.unwrap_or_else(|| {
                Error::cannot_run("the head conflicts with the base").help(Help::MergeThenSign(base))
            })),
        },
    }
}

pub fn require_whole_history(repo: &Repo) -> Result<()> {
    match repo.is_shallow() {
        true => {
            Err(Error::cannot_run("this clone is shallow, and a verdict needs the whole history").help(Help::Unshallow))
        }
        false => Ok(()),
    }
}

/// Such a pull request gets a verdict even under a broken policy, since it may be the repair.
fn only_changes_settings(proposal: &Proposal<'_>) -> bool {
    let mut work = proposal.work().peekable();
    work.peek().is_some() && work.all(|change| layout::is_setting(&change.path))
}

fn judge(proposal: &Proposal<'_>, trust: &Trust, request: &VerifyRequest) -> Result<Report> {
    judge_with(proposal, trust, request, signature::check_all)
}

/// `sign` asks what the verdict will be, and so has its own `check_signatures`, which knows of one still to be made.
pub(crate) fn judge_with(
    proposal: &Proposal<'_>,
    trust: &Trust,
    request: &VerifyRequest,
    check_signatures: impl Fn(&[&Event]) -> Vec<Option<Signed>> + Sync,
) -> Result<Report> {
    let policy = &Policy { edition: request.edition, ..trust.policy.clone() };
    if !only_changes_settings(proposal) {
        trust.require_sound(request.edition)?;
    }
    // Signatures need no repository, so the other cores check them while this one reads it.
    let (events, mut signed) = (proposal.events().map(|(_, _, event)| event).collect::<Vec<_>>(), Vec::new());
    let (findings, slips) = rayon::in_place_scope(|scope| {
        scope.spawn(|_| signed = check_signatures(&events));
        (proposal.faults(policy, request.target.as_ref()), proposal.slips(policy))
    });
    let (mut findings, mut slips) = (findings?, slips?);
    let proofs = proofs::assess(proposal, signed, trust, request)?;
    let mut authors = authors::among_signers(proposal, trust, policy, &proofs)?;
    authors.extend(request.forge.authors.iter().cloned());
    let standard = Standard { policy, authors: &authors };
    slips.extend(proofs.bad_signatures.iter().cloned());
    let guarded = proposal.guarded_paths(policy);
    let bot = request.forge.bot.as_ref().filter(|bot| proposal.is_left_to_bot(policy, bot));
    if !guarded.is_empty() && bot.is_none() {
        findings.extend(requirements::check(proposal, &guarded, &standard, &proofs, request));
        if request.edition > Edition::First {
            findings.extend(loosening::check(proposal, trust, &standard, &proofs.fresh)?);
        }
    }
    let bot = bot.map(|bot| ProofRow { who: bot.clone(), evidence: "bot".into(), time: None });
    if !standard.is_met_by(&proofs.fresh) {
        findings.append(&mut slips);
    }
    findings.sort_by_key(|finding| finding.rule);
    Ok(Report {
        ok: findings.is_empty(),
        report_only: policy.report_only,
        findings,
        notes: slips,
        decisions: rows::decisions(proposal, &proofs),
        proofs: rows::proofs(&proofs).into_iter().chain(bot).collect(),
        waivers: rows::waivers(proposal, &proofs),
        ..Report::new(request.base, request.head)
    })
}
