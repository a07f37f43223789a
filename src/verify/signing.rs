//! What a signature is about to vouch for. The same data is shown and then signed.

use std::collections::HashSet;

use ssh_key::public::KeyData;

use super::Proposal;
use crate::checks::{Finding, Rule, bad_signature};
use crate::engine::{Event, EventId, Evidence, Seal};
use crate::error::{Error, Result};
use crate::intent::Workspace;
use crate::intent::prepared::Prepared;
use crate::limits::CONFIGURATION;
use crate::names::layout::APPROVERS;
use crate::names::{Branch, ObjectId};
use crate::policy::Strength;
use crate::proof::approvers::{Approvers, Person};
use crate::proof::keys::Key;
use crate::proof::{signature, work};
use crate::record::{fields, trailers};
use crate::repo::{Change, Repo};

pub struct Signing<'a> {
    pub proposal: Proposal<'a>,
    pub target: Branch,
    pub slips: Vec<Finding>,
    /// What `verify` will find even once this is signed.
    pub faults: Vec<Finding>,
    /// All of the work, or else what changed since this key last signed it.
    pub shown: Vec<Change>,
    pub is_increment: bool,
    /// The target once had what this key signed last, so that signature is spent.
    pub was_merged: bool,
    /// The events that this key has not signed yet. Someone else's signature is no reason to hide one.
    pub unseen: Vec<Event>,
    seal: Seal,
}

impl<'a> Signing<'a> {
    pub fn new(
        workspace: &'a Workspace,
        prepared: &Prepared,
        key: &Key,
        target: Branch,
        base: Option<ObjectId>,
    ) -> Result<Self> {
        let repo = &workspace.repo;
        super::require_whole_history(repo)?;
        let fork = merge_base(workspace, &target, base)?;
        let tip = base.map_or_else(|| repo.newest_tip(&target), |base| Ok(Some(base)))?.unwrap_or(fork);
        let (proposal, seal) = subject(repo, prepared, &target, fork, tip)?;
        let last = last_signed(&proposal, key.public.key_data())?;
        let was_merged = last.as_ref().map_or(Ok(false), |last| proposal.was_merged(last.base, tip))?;
        let (seen, earlier) = last.filter(|_| !was_merged).map(|last| (last.event, last.work)).unzip();
        let seen: HashSet<_> =
            proposal.records.iter().flat_map(|record| seen.map(|id| record.history.up_to(id))).flatten().collect();
        let unseen: Vec<_> =
            proposal.events().filter(|(_, id, _)| !seen.contains(id)).map(|(_, _, event)| event.clone()).collect();
        let mut slips = proposal.slips(workspace.policy())?;
        let recorded = unseen.iter().filter(|event| **event != prepared.event);
        slips.extend(recorded.filter_map(|event| bad_signature::check(event, signature::check(event).as_ref())));
        let mut faults = proposal.faults(workspace.policy(), Some(&target))?;
        faults.extend(proposal.lacks_intent(&proposal.guarded_paths(workspace.policy())));
        Ok(Self {
            slips,
            unseen,
            // Signing one gate of many is no fault.
            faults: faults
                .into_iter()
                .filter(|fault| fault.rule != Rule::Incomplete || !prepared.event.action.is_decision())
                .collect(),
            shown: repo.diff(earlier.unwrap_or(proposal.base_tree), proposal.work_tree()?)?,
            is_increment: earlier.is_some(),
            was_merged,
            proposal,
            target,
            seal,
        })
    }

    /// Has the key sign the event, together with everything that was shown.
    pub fn seal(self, prepared: &mut Prepared, key: &Key) -> Result<()> {
        let event = &mut prepared.event;
        let expects_touch = signature::is_security_key(key.public.key_data());
        for evidence in [Evidence::Touch, Evidence::Key].into_iter().skip(usize::from(!expects_touch)) {
            (event.evidence, event.seal) = (Some(evidence), Some(self.seal.clone()));
            let signature = key.sign(self.proposal.repo, &signature::message(event))?;
            event.seal = Some(Seal { signature, ..self.seal.clone() });
            let signed = signature::check(event).filter(|signed| signed.key == *key.public.key_data());
            let signed = signed.ok_or_else(|| {
                Error::cannot_run("the signer returned a signature that doesn't match")
                    .help("check `git config --global gpg.ssh.program`")
            })?;
            // A security key that asked for no touch signs again, as the plain key that it is.
            if evidence == Evidence::Key || signed.strength == Strength::Touch {
                break;
            }
        }
        Ok(())
    }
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
            work: work::digest(proposal.work()),
            events,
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
            .help("run `git switch -c NAME`, and make the change there"));
        }
    }
    repo.merge_bases(head, &tips)?.first().copied().ok_or_else(|| repo.no_such_branch(target))
}

struct LastSigned {
    event: EventId,
    base: ObjectId,
    /// The tree of the work as it was then.
    work: ObjectId,
}

/// This key's last signature, if that still holds on the present base.
fn last_signed(proposal: &Proposal<'_>, key: &KeyData) -> Result<Option<LastSigned>> {
    let repo = proposal.repo;
    for step in proposal.trail.steps.iter().rev() {
        let Some(Ok((id, event))) = trailers::event(&step.commit.message) else { continue };
        let Some(seal) =
            event.seal.as_ref().filter(|_| signature::check(&event).is_some_and(|signed| signed.key == *key))
        else {
            continue;
        };
        if !repo.has_commit(seal.base) || !repo.is_ancestor(proposal.base, step.commit.id)? {
            break;
        }
        let then = Proposal::new(repo, proposal.base, proposal.base, step.commit.tree)?.work_tree()?;
        return Ok(work::is_signed(repo, seal, proposal.base_tree, then)?.then_some(LastSigned {
            event: id,
            base: seal.base,
            work: then,
        }));
    }
    Ok(None)
}

/// Who the key belongs to, by the trunk's approvers or else this working tree's, and whether it
/// was the trunk's: only those count in `verify`.
pub fn owner(workspace: &Workspace, key: &Key) -> Result<(Person, Enrolment)> {
    let (repo, now) = (&workspace.repo, chrono::Utc::now());
    let owner_in = |content: Option<Vec<u8>>| {
        Approvers::parse(&content.unwrap_or_default()).map(|approvers| approvers.owner(key.public.key_data(), now))
    };
    for tip in workspace.trunk_tips()? {
        if let Some(person) = owner_in(repo.snapshot_at(*tip)?.read(APPROVERS, CONFIGURATION)?)? {
            return Ok((person, Enrolment::OnTrunk));
        }
    }
    let stranger = || {
        Error::refused(format!("{} is not an approver's key", key.path.display()))
            .help("`git aidlc keys list` shows the approvers; `git aidlc keys add` enrols a key")
    };
    owner_in(repo.read_file(APPROVERS, CONFIGURATION)?)?
        .map(|person| (person, Enrolment::OnlyHere))
        .ok_or_else(stranger)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enrolment {
    OnTrunk,
    OnlyHere,
}
