//! What a signature is about to vouch for. The same data is shown and then signed.

mod documents;
mod earlier;
mod entries;
mod files;
mod rehearsal;
mod subject;

use chrono::Utc;

pub use self::earlier::{EarlierSignature, SignedBefore};
pub use self::entries::{Signer, UnseenEntry};
pub use self::files::{FileKind, SignedFile};
use self::subject::Subject;
use super::keys::{Key, KeyPrompts};
use super::signature;
use super::verify::{self, Proposal, Trust, VerifyRequest, authors};
use crate::error::{Error, Result};
use crate::format::fields;
use crate::model::approvers::{Approvers, Person};
use crate::model::engine::{Evidence, Seal, State};
use crate::model::finding::Finding;
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::APPROVERS;
use crate::model::names::{Branch, ObjectId, RecordPath};
use crate::model::policy::Strength;
use crate::model::remedy::Help;
use crate::store::Workspace;
use crate::store::event_commit::Prepared;

/// How much of what a signature covers the person wants to see.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Not what this key has signed before, nor the documents that a person passed at a gate.
    New,
    /// All of it.
    Full,
}

/// What the person asked to sign.
pub struct Terms {
    /// The branch that the work is to merge into.
    pub target: Branch,
    /// A commit that stands in for the target's tip.
    pub base: Option<ObjectId>,
    /// How much of it they want to see.
    pub extent: Extent,
}

/// A signature that is about to be made, with all that its signer should see first.
pub struct Signing<'a> {
    proposal: Proposal<'a>,
    /// The branch that the work is to merge into.
    pub target: Branch,
    /// What this key has already signed on the branch.
    pub earlier: EarlierSignature,
    /// All of the work, or else what changed since this key last signed it; in reading order.
    pub files: Vec<SignedFile>,
    /// The audit entries that this key has not signed yet. Someone else's signature is no reason to hide one.
    pub unseen: Vec<UnseenEntry>,
    /// The rules that a commit on the way broke, which the signature signs off.
    pub slips: Vec<Finding>,
    /// What `verify` will find once this is signed, or why it will reach no verdict.
    pub forecast: Result<Vec<Finding>>,
    /// All that will be signed besides the event, with the signature itself still empty.
    seal: Seal,
}

impl<'a> Signing<'a> {
    /// Works out what `key` would vouch for by signing the prepared event, which is left as it was.
    pub fn new(workspace: &'a Workspace, prepared: &mut Prepared, key: &Key, terms: Terms) -> Result<Self> {
        let Terms { target, base, extent } = terms;
        let repo = &workspace.repo;
        let key = key.public.key_data();
        verify::require_whole_history(repo)?;
        let fork = subject::fork_point(workspace, &target, base)?;
        let tip = match base {
            Some(base) => base,
            None => repo.newest_tip(&target)?.unwrap_or(fork),
        };
        let Subject { proposal, mut seal } = Subject::choose(repo, prepared, &target, fork, tip)?;

        let earlier = match extent {
            Extent::New => EarlierSignature::find(&proposal, key, &target, tip)?,
            Extent::Full => EarlierSignature::Nothing,
        };
        let pending = fields::id(&prepared.event);
        let files = files::in_reading_order(&proposal, workspace.policy(), &earlier, pending, extent)?;

        // A trunk whose settings can't be read doesn't stop a signature. The forecast gives that error.
        let trust = workspace.trunk_tip().and_then(|commit| Trust::at(repo, commit, &workspace.trunk));
        let unseen = match &trust {
            Ok(trust) => entries::unseen(&proposal, &earlier, &trust.approvers),
            Err(_) => entries::unseen(&proposal, &earlier, &Approvers::default()),
        };
        if let Ok(trust) = &trust
            && let Some(signer) = trust.approvers.owner(key, Utc::now())
        {
            seal.is_by_author = authors::to_attest(&proposal, trust, &signer)?;
        }

        // On the target itself, what is judged is what a push would add.
        let head = prepared.parent.id;
        let judged_base = if tip == head { fork } else { tip };
        let request = VerifyRequest::new(judged_base, head, Some(target.clone()));
        let report = trust.and_then(|trust| rehearsal::verdict(repo, prepared, &seal, key, fork, &trust, request));
        let slips = match &report {
            Ok(report) => report.notes.clone(),
            Err(_) => proposal.slips(workspace.policy())?,
        };
        let forecast = report.map(|report| report.findings);
        Ok(Self { proposal, target, earlier, files, unseen, slips, forecast, seal })
    }

    /// The intents that the branch works on, each as it will be once this is signed.
    pub fn intents(&self) -> impl Iterator<Item = &State> {
        self.proposal.intents().map(|(_, state)| state)
    }

    /// The records that the branch's waivers remove whole.
    pub fn removed_records(&self) -> impl Iterator<Item = &RecordPath> {
        self.proposal.waivers().flat_map(|(_, event)| event.action.removed_records())
    }

    /// Has the key sign the event, together with everything that was shown.
    pub fn seal(self, prepared: &mut Prepared, key: &Key, prompts: KeyPrompts) -> Result<()> {
        // The evidence is part of what is signed, so it must be claimed before the key shows whether it
        // was touched. A security key that asked for no touch signs again, as the plain key that it is.
        if key.is_security_key() && self.sign_as(Evidence::Touch, prepared, key, prompts)? == Strength::Touch {
            return Ok(());
        }
        self.sign_as(Evidence::Key, prepared, key, prompts)?;
        Ok(())
    }

    /// Signs the event with a claim to `evidence`, and says how strong the signature really is.
    fn sign_as(&self, evidence: Evidence, prepared: &mut Prepared, key: &Key, prompts: KeyPrompts) -> Result<Strength> {
        let event = &mut prepared.event;
        event.evidence = Some(evidence);
        event.seal = Some(self.seal.clone());
        let signature = key.sign(self.proposal.repo, &signature::message(event), prompts)?;
        event.seal = Some(Seal { signature, ..self.seal.clone() });
        match signature::check(event) {
            Some(valid) if valid.key == *key.public.key_data() => Ok(valid.strength),
            _ => {
                let error = Error::cannot_run("the signer returned a signature that doesn't match");
                Err(error.help(Help::CheckSigningProgram))
            }
        }
    }
}

/// Which copy of the approvers lists a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enrolment {
    /// The trunk's does, so the key counts.
    OnTrunk,
    /// Only this working tree's does, so the key proves nothing yet.
    OnlyHere,
}

/// Who the key belongs to, by the trunk's approvers or else this working tree's, and whether it
/// was the trunk's: only those count in `verify`.
pub fn owner(workspace: &Workspace, key: &Key) -> Result<(Person, Enrolment)> {
    let repo = &workspace.repo;
    // A damaged line must not stop the others from signing its repair.
    let owner_in = |listed: Option<Vec<u8>>| Approvers::sound_lines(&listed?).owner(key.public.key_data(), Utc::now());
    for tip in workspace.trunk_tips()? {
        if let Some(person) = owner_in(repo.snapshot_at(*tip)?.read(APPROVERS, CONFIGURATION)?) {
            return Ok((person, Enrolment::OnTrunk));
        }
    }
    if let Some(person) = owner_in(repo.read_file(APPROVERS, CONFIGURATION)?) {
        return Ok((person, Enrolment::OnlyHere));
    }
    Err(Error::refused(format!("{} is not an approver's key", key.path.display())).help(Help::ListOrEnrolKeys))
}
