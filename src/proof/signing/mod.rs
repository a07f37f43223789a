//! What a signature is about to vouch for. The same data is shown and then signed.

mod delivery;
mod documents;
mod earlier;
mod entries;
mod rehearsal;

use std::collections::HashSet;

pub use self::earlier::Earlier;
pub use self::entries::{Signer, Unseen};
use super::keys::{Key, KeyPrompts};
use super::verify::{Proposal, Trust, VerifyRequest, authors};
use super::{signature, work};
use crate::error::{Error, Result};
use crate::format::fields;
use crate::git::{Change, Repo};
use crate::model::approvers::{Approvers, Person};
use crate::model::engine::{EventId, Evidence, Seal};
use crate::model::finding::Finding;
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{self, APPROVERS};
use crate::model::names::{Branch, ObjectId, paths};
use crate::model::policy::{Policy, Strength};
use crate::model::remedy::Help;
use crate::store::Workspace;
use crate::store::event_commit::Prepared;

/// How much of what a signature covers the person wants to see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Not what this key has signed before, nor the documents that a person passed at a gate.
    New,
    Full,
}

/// What the person asked to sign.
pub struct Terms {
    pub target: Branch,
    /// Stands in for the target's tip.
    pub base: Option<ObjectId>,
    pub extent: Extent,
}

pub struct Signing<'a> {
    pub proposal: Proposal<'a>,
    pub target: Branch,
    pub earlier: Earlier,
    /// All of the work, or else what changed since this key last signed it; in reading order.
    pub files: Vec<SignedFile>,
    /// The audit entries that this key has not signed yet. Someone else's signature is no reason to hide one.
    pub unseen: Vec<Unseen>,
    pub slips: Vec<Finding>,
    /// What `verify` will find once this is signed, or why it will reach no verdict.
    pub forecast: Result<Vec<Finding>>,
    seal: Seal,
}

pub struct SignedFile {
    pub change: Change,
    pub kind: FileKind,
}

/// In reading order: source first, and policy last, where it is nearest to the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Source,
    /// Anything else that is to be read line by line.
    Other,
    Policy,
    /// A document that is as a person passed it at its gate.
    PassedDocument,
    /// A new route of a built-in workflow, which its summary describes.
    BuiltInRoute,
    /// A file of a record that a waiver removes whole.
    OfRemovedRecord,
}

impl<'a> Signing<'a> {
    pub fn new(workspace: &'a Workspace, prepared: &mut Prepared, key: &Key, terms: Terms) -> Result<Self> {
        let Terms { target, base, extent } = terms;
        let repo = &workspace.repo;
        let key = key.public.key_data();
        super::verify::require_whole_history(repo)?;
        let fork = merge_base(workspace, &target, base)?;
        let tip = match base {
            Some(base) => base,
            None => repo.newest_tip(&target)?.unwrap_or(fork),
        };
        let (proposal, mut seal) = subject(repo, prepared, &target, fork, tip)?;
        let earlier = match extent {
            Extent::New => Earlier::find(&proposal, key, &target, tip)?,
            Extent::Full => Earlier::Nothing,
        };
        let pending = fields::id(&prepared.event);
        let files = files(&proposal, workspace.policy(), &earlier, pending, extent)?;
        let trust = workspace.trunk_tip().and_then(|commit| Trust::at(repo, commit, &workspace.trunk));
        let approvers = trust.as_ref().map(|trust| trust.approvers.clone()).unwrap_or_default();
        if let Ok(trust) = &trust
            && let Some(signer) = trust.approvers.owner(key, chrono::Utc::now())
        {
            seal.is_by_author = authors::include(&proposal, trust, &signer)?;
        }
        let unseen = entries::unseen(&proposal, &earlier, &approvers);
        // On the target itself, what is judged is what a push would add.
        let judged_base = if tip == prepared.parent.id { fork } else { tip };
        let request = VerifyRequest::new(judged_base, prepared.parent.id, Some(target.clone()));
        let report = trust.and_then(|trust| rehearsal::verdict(repo, prepared, &seal, key, fork, &trust, request));
        let slips = match &report {
            Ok(report) => report.notes.clone(),
            Err(_) => proposal.slips(workspace.policy())?,
        };
        let forecast = report.map(|report| report.findings);
        Ok(Self { proposal, target, earlier, files, unseen, slips, forecast, seal })
    }

    /// Has the key sign the event, together with everything that was shown.
    pub fn seal(self, prepared: &mut Prepared, key: &Key, prompts: KeyPrompts) -> Result<()> {
        let event = &mut prepared.event;
        let expects_touch = signature::is_security_key(key.public.key_data());
        let attempts: &[Evidence] = if expects_touch { &[Evidence::Touch, Evidence::Key] } else { &[Evidence::Key] };
        for evidence in attempts {
            event.evidence = Some(*evidence);
            event.seal = Some(self.seal.clone());
            let signature = key.sign(self.proposal.repo, &signature::message(event), prompts)?;
            event.seal = Some(Seal { signature, ..self.seal.clone() });
            let signed = signature::check(event).filter(|signed| signed.key == *key.public.key_data());
            let signed = signed.ok_or_else(|| {
                Error::cannot_run("the signer returned a signature that doesn't match").help(Help::CheckSigningProgram)
            })?;
            // A security key that asked for no touch signs again, as the plain key that it is.
            if signed.strength == Strength::Touch {
                break;
            }
        }
        Ok(())
    }
}

fn files(
    proposal: &Proposal<'_>,
    policy: &Policy,
    earlier: &Earlier,
    pending: EventId,
    extent: Extent,
) -> Result<Vec<SignedFile>> {
    let from = match earlier {
        Earlier::Signed(since) => since.work,
        _ => proposal.base_tree,
    };
    let passed = documents::passed(proposal, pending)?;
    let summarized = documents::built_in_routes(proposal)?;
    let removed: HashSet<_> = proposal.waivers().flat_map(|(_, event)| event.action.removed_records()).collect();
    let kind = |change: &Change| {
        let may_fold = extent == Extent::New;
        let is_of_removed_record = || removed.iter().any(|record| paths::is_under(&change.path, record.as_str()));
        if layout::is_setting(&change.path) {
            FileKind::Policy
        } else if policy.is_source(&change.path, proposal.routes()) {
            FileKind::Source
        } else if may_fold && change.new.is_some_and(|file| passed.get(&change.path) == Some(&file)) {
            FileKind::PassedDocument
        } else if may_fold && change.old.is_none() && summarized.contains(&change.path) {
            FileKind::BuiltInRoute
        } else if may_fold && change.new.is_none() && is_of_removed_record() {
            FileKind::OfRemovedRecord
        } else {
            FileKind::Other
        }
    };
    let changes = proposal.repo.diff(from, proposal.work_tree()?)?;
    let mut files: Vec<_> = changes.into_iter().map(|change| SignedFile { kind: kind(&change), change }).collect();
    files.sort_by_key(|file| file.kind);
    Ok(files)
}

/// What is signed: the branch against `fork`, its merge base with the target. Where the target has since
/// made some of the same changes, that signature could never verify, so it is the result of the
/// merge against the target's tip instead.
fn subject<'a>(
    repo: &'a Repo,
    prepared: &Prepared,
    target: &Branch,
    fork: ObjectId,
    tip: ObjectId,
) -> Result<(Proposal<'a>, Seal)> {
    let tree = prepared.tree(repo)?;
    let against = |base, tree| -> Result<_> {
        let proposal = Proposal::new(repo, base, prepared.parent.id, tree)?;
        let events = proposal.events_digest(Some(fields::id(&prepared.event)));
        let seal = Seal {
            target: target.clone(),
            base,
            work: crate::store::work_digest::of(proposal.work()),
            events,
            signatures: proposal.signatures_digest(fields::id(&prepared.event)),
            is_by_author: false,
            signature: String::new(),
        };
        Ok((proposal, seal))
    };
    let usual = against(fork, tree)?;
    if [fork, prepared.parent.id].contains(&tip) {
        return Ok(usual);
    }
    let Some(merged) = repo.merge_trees(usual.0.base_tree, repo.tree_of(tip)?, tree)? else { return Ok(usual) };
    let on_tip = against(tip, merged)?;
    let holds = usual.1.events == on_tip.1.events
        && work::is_signed(repo, &usual.1, on_tip.0.base_tree, on_tip.0.work_tree()?)?;
    Ok(if holds { usual } else { on_tip })
}

/// `tip` stands in for the target's own tips.
fn merge_base(workspace: &Workspace, target: &Branch, tip: Option<ObjectId>) -> Result<ObjectId> {
    let (repo, head) = (&workspace.repo, workspace.head.id);
    let mut tips = tip.map_or_else(|| repo.tips(target), |tip| Ok(vec![tip]))?;
    if workspace.is_on(target) {
        tips.retain(|tip| *tip != head);
        if tips.is_empty() {
            return Err(Error::refused(format!(
                "this is {target} itself, and a signature is for a branch that merges into it"
            ))
            .help(Help::ChangeOnNewBranch));
        }
    }
    repo.merge_bases(head, &tips)?.first().copied().ok_or_else(|| repo.no_such_branch(target))
}

/// Who the key belongs to, by the trunk's approvers or else this working tree's, and whether it
/// was the trunk's: only those count in `verify`.
pub fn owner(workspace: &Workspace, key: &Key) -> Result<(Person, Enrolment)> {
    let (repo, now) = (&workspace.repo, chrono::Utc::now());
    // A damaged line must not stop the others from signing its repair.
    let owner_in = |content: Option<Vec<u8>>| {
        Approvers::sound_lines(&content.unwrap_or_default()).owner(key.public.key_data(), now)
    };
    for tip in workspace.trunk_tips()? {
        if let Some(person) = owner_in(repo.snapshot_at(*tip)?.read(APPROVERS, CONFIGURATION)?) {
            return Ok((person, Enrolment::OnTrunk));
        }
    }
    let stranger =
        || Error::refused(format!("{} is not an approver's key", key.path.display())).help(Help::ListOrEnrolKeys);
    owner_in(repo.read_file(APPROVERS, CONFIGURATION)?).map(|person| (person, Enrolment::OnlyHere)).ok_or_else(stranger)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enrolment {
    OnTrunk,
    OnlyHere,
}
