//! Signatures: on a decision, on a branch as it stands, and on a change that needs no intent.

use std::path::PathBuf;

use super::decide::{self, Grounds, PendingEvent, PreparedEvent, Response};
use super::keys::KeyPrompts;
use crate::error::{Error, Result};
pub use crate::format::{Note, NoteKind};
use crate::model::approvers::Person;
use crate::model::engine::{Action, Evidence};
use crate::model::finding::Rule;
use crate::model::names::{Branch, RecordPath};
use crate::model::policy::Strength;
use crate::model::remedy::{Help, Remedy};
use crate::model::text;
use crate::proof::keys::{DEFAULT_KEY, Key};
use crate::proof::signing::{self, Terms};
pub use crate::proof::signing::{
    EarlierSignature, Enrolment, Extent, FileKind, SignedBefore, SignedFile, Signer, Signing, UnseenEntry,
};
use crate::store::{Draft, Intent, Workspace};

/// How someone wants to sign.
#[derive(Clone)]
pub struct SigningOptions {
    /// The file of their key, if it isn't this clone's default.
    pub key: Option<PathBuf>,
    /// The branch that the work merges into, if it isn't the one last signed for or that the intent was cut from.
    pub target: Option<String>,
    /// The commit of the target to sign the work against, if it isn't the latest that the branch has.
    pub base: Option<String>,
    /// How much they want to see first.
    pub extent: Extent,
    /// Whether the signing program has a terminal at which to ask for the passphrase.
    pub prompts: KeyPrompts,
}

/// Asks an approver to look at what they would sign.
pub struct SigningRequest<'a, T> {
    event: PreparedEvent<'a, T>,
    options: SigningOptions,
}

/// All that a person is shown before they sign.
pub struct Preview<'a> {
    /// The repository that holds the work.
    pub workspace: &'a Workspace,
    /// What the signature will vouch for.
    pub signing: &'a Signing<'a>,
    /// The name under which the key is enrolled.
    pub signer: &'a str,
    /// Whether the trunk knows the key yet.
    pub enrolment: Enrolment,
}

/// A request to sign, for which an approver's key has been found.
pub struct ReadyToSign<'a, T> {
    request: SigningRequest<'a, T>,
    key: Key,
    signer: Person,
    enrolment: Enrolment,
}

impl<'a, T> SigningRequest<'a, T> {
    pub(super) fn new(event: PendingEvent<'a, T>, options: SigningOptions) -> Result<Self> {
        Ok(Self { event: event.on(Evidence::Key).prepare()?, options })
    }

    /// The intent whose gate they should see first, if the signed action closes one.
    pub fn gate_to_show(&self) -> Option<&Intent> {
        decide::gate_closed_by(&self.event.prepared.event.action, self.event.intent.as_deref())
    }

    /// Finds the key, and refuses one that is no approver's.
    pub fn with_key(self) -> Result<ReadyToSign<'a, T>> {
        let workspace = &*self.event.workspace;
        let key = Key::choose(&workspace.repo, self.options.key.as_deref())?;
        let (signer, enrolment) = signing::owner(workspace, &key)?;
        Ok(ReadyToSign { request: self, key, signer, enrolment })
    }

    fn terms(&self) -> Result<Terms> {
        let workspace = &*self.event.workspace;
        let base = match &self.options.base {
            Some(revision) => Some(workspace.repo.require(revision)?),
            None => None,
        };
        let target = match &self.options.target {
            Some(name) => workspace.repo.branch_named_by(name)?.unwrap_or_else(|| Branch::new(name)),
            None => workspace.target(self.event.intent.as_deref())?,
        };
        Ok(Terms { target, base, extent: self.options.extent })
    }
}

impl<T> ReadyToSign<'_, T> {
    /// Hands `show` what would be signed. Unless that fails, as it should when the person declines, the key signs
    /// exactly what was shown and the event is recorded.
    pub fn answer(self, show: impl FnOnce(&Preview<'_>) -> Result<()>) -> Result<T> {
        let terms = self.request.terms()?;
        let SigningRequest { mut event, options } = self.request;
        let workspace = &*event.workspace;
        let signing = Signing::new(workspace, &mut event.prepared, &self.key, terms)?;
        show(&Preview { workspace, signing: &signing, signer: self.signer.name(), enrolment: self.enrolment })?;
        signing.seal(&mut event.prepared, &self.key, options.prompts)?;
        event.publish()
    }
}

/// Signs the branch's decisions and work, in the record of `intent` or else in the branch's waiver.
pub fn sign<'a>(
    workspace: &'a mut Workspace,
    intent: Option<&'a mut Intent>,
    options: SigningOptions,
) -> Result<SigningRequest<'a, ()>> {
    let draft = Draft::new(Action::Sign);
    let event = match intent {
        Some(intent) => {
            let legal = workspace.check(intent, draft)?;
            PendingEvent::in_intent(workspace, intent, legal, ())
        }
        None if workspace.changed_records()?.iter().any(RecordPath::is_waiver) => {
            PendingEvent::in_waiver(workspace, None, draft, ())
        }
        None => {
            let error = Error::refused("this branch has no intent and no waiver to sign");
            return Err(error.by_rule(Rule::NoIntent).help(Remedy::Waive));
        }
    };
    SigningRequest::new(event, options)
}

/// What makes a recorded waiver count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WaiverProof {
    /// It is signed.
    Signature,
    /// It counts once a reviewer approves the pull request.
    AwaitedReview,
}

/// Lets a change merge without an intent. It also removes the records in `removes`, and permits that.
pub fn waive<'a>(
    workspace: &'a mut Workspace,
    reason: &str,
    removes: Vec<RecordPath>,
    options: SigningOptions,
) -> Result<Response<'a, WaiverProof>> {
    let reason = if !reason.trim().is_empty() {
        reason.to_owned()
    } else if !removes.is_empty() {
        format!("Remove {}", text::listed(&removes))
    } else {
        return Err(Error::refused("a waiver needs a reason").help(Help::GiveWaiverReason));
    };
    let carried_files = removes.iter().map(|record| (record.to_string(), None)).collect();
    let draft = Draft { carried_files, ..Draft::new(Action::Waive { removes }) }.saying(Some(reason));

    let has_key = options.key.is_some() || workspace.repo.config(DEFAULT_KEY).is_some();
    if workspace.policy().least_proof() == Strength::Review && !has_key {
        return PendingEvent::in_waiver(workspace, None, draft, WaiverProof::AwaitedReview).proceed(Grounds::Grant);
    }
    PendingEvent::in_waiver(workspace, None, draft, WaiverProof::Signature).proceed(Grounds::Signature(options))
}
