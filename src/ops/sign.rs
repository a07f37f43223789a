//! Signatures: on a decision, on a branch as it stands, and on a change that needs no intent.

use std::collections::HashSet;
use std::path::PathBuf;

use super::decide::{self, Grounds, PendingEvent, PreparedEvent, Response};
use super::keys::KeyPrompts;
use super::submit;
use crate::error::{Error, ErrorKind, Result};
pub use crate::format::{Note, NoteKind};
use crate::model::approvers::Person;
use crate::model::engine::{Action, Evidence, Next};
use crate::model::finding::Rule;
use crate::model::names::{Branch, Place, RecordPath};
use crate::model::policy::Strength;
use crate::model::remedy::{Help, Remedy};
use crate::model::text;
use crate::model::workflow::Part;
use crate::proof::keys::{DEFAULT_KEY, Key};
use crate::proof::signing::{self, Terms};
pub use crate::proof::signing::{
    EarlierSignature, Enrolment, Extent, FileKind, SignedBefore, SignedFile, Signer, Signing, UnseenEntry,
};
use crate::store::{Draft, Intent, Workspace, record_files};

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
    last_gate: Option<LastGate>,
}

/// What [`sign`] does about the open last gate of a one-page route. The person is told before they are asked.
pub enum LastGate {
    /// The signature passes the gate at this place too.
    Passes(Place),
    /// The gate stays open, since what it showed has changed. This is how an approval would be refused.
    StaysOpen(Error),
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
    /// What becomes of the route's last gate, where that is the signature's business.
    pub last_gate: Option<&'a LastGate>,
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
        Ok(Self { event: event.on(Evidence::Key).prepare()?, options, last_gate: None })
    }

    /// The intent whose gate they should see first, if the signed action closes one.
    pub fn gate_to_show(&self) -> Option<&Intent> {
        if self.last_gate.is_some() {
            // The work that they are about to see is all that this gate has to show.
            return None;
        }
        decide::gate_closed_by(&self.event.prepared.event.action, self.event.intent.as_deref())
    }

    /// Finds the key, and refuses one that is no approver's.
    pub fn with_key(self) -> Result<ReadyToSign<'a, T>> {
        let workspace = &*self.event.workspace;
        let key = Key::choose(&workspace.repo, self.options.key.as_deref())?;
        let (signer, enrolment) = signing::owner(workspace, &key)?;
        Ok(ReadyToSign { request: self, key, signer, enrolment })
    }
}

impl SigningOptions {
    fn terms(&self, workspace: &Workspace, intent: Option<&Intent>) -> Result<Terms> {
        let base = match &self.base {
            Some(revision) => Some(workspace.repo.require(revision)?),
            None => None,
        };
        let target = match &self.target {
            Some(name) => workspace.repo.branch_named_by(name)?.unwrap_or_else(|| Branch::new(name)),
            None => workspace.target(intent)?,
        };
        Ok(Terms { target, base, extent: self.extent })
    }
}

impl<T> ReadyToSign<'_, T> {
    /// Hands `show` what would be signed. Unless that fails, as it should when the person declines, the key signs
    /// exactly what was shown and the event is recorded.
    pub fn answer(self, show: impl FnOnce(&Preview<'_>) -> Result<()>) -> Result<T> {
        let request = &self.request;
        let terms = request.options.terms(request.event.workspace, request.event.intent.as_deref())?;
        let SigningRequest { mut event, options, last_gate } = self.request;
        let workspace = &*event.workspace;
        let signing = Signing::new(workspace, &mut event.prepared, &self.key, terms)?;
        show(&Preview {
            workspace,
            signing: &signing,
            signer: self.signer.name(),
            enrolment: self.enrolment,
            last_gate: last_gate.as_ref(),
        })?;
        signing.seal(&mut event.prepared, &self.key, options.prompts)?;
        event.publish()
    }
}

/// Signs the branch's decisions and work, in the record of `intent` or else in the branch's waiver. On a
/// one-page route it passes the last gate too, if that is open and unchanged.
pub fn sign<'a>(
    workspace: &'a mut Workspace,
    intent: Option<&'a mut Intent>,
    options: SigningOptions,
) -> Result<SigningRequest<'a, ()>> {
    let mut last_gate = None;
    let event = match intent {
        Some(intent) => {
            let mut action = Action::Sign;
            if let Next::Gate { stage, at, gate } = intent.next()
                && gate.part == Part::Result
                && has_only_its_page_left(intent)
            {
                match submit::require_unchanged(workspace, intent, stage, &at, gate) {
                    Ok(()) => {
                        action = gate.approval(at.clone());
                        last_gate = Some(LastGate::Passes(at));
                    }
                    Err(refusal) if refusal.kind() == ErrorKind::Refused => {
                        last_gate = Some(LastGate::StaysOpen(refusal));
                    }
                    Err(failure) => return Err(failure),
                }
            }
            let legal = workspace.check(intent, Draft::new(action))?;
            PendingEvent::in_intent(workspace, intent, legal, ())
        }
        None if workspace.changed_records()?.iter().any(RecordPath::is_waiver) => {
            PendingEvent::in_waiver(workspace, None, Draft::new(Action::Sign), ())
        }
        None => {
            let error = Error::refused("this branch has no intent and no waiver to sign");
            return Err(error.by_rule(Rule::NoIntent).help(Remedy::Waive));
        }
    };
    Ok(SigningRequest { last_gate, ..SigningRequest::new(event, options)? })
}

/// Whether the one stage that is left has a single page and no other artifact. Its last gate is then about the work
/// alone, which is just what a signer sees.
fn has_only_its_page_left(intent: &Intent) -> bool {
    let state = &intent.state;
    let mut unfinished = state.places().filter(|(stage, place)| !state.is_finished(stage, place));
    unfinished.next().is_some_and(|(stage, _)| stage.only_page().is_some()) && unfinished.next().is_none()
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
    let has_key = options.key.is_some() || workspace.repo.config(DEFAULT_KEY).is_some();
    let awaits_review = workspace.policy().least_proof() == Strength::Review && !has_key;
    // A second waiver would be an event that the first one's signature doesn't cover.
    if !awaits_review && is_already_waived(workspace, &removes, &options)? {
        let draft = Draft::new(Action::Sign).saying(Some(reason));
        let event = PendingEvent::in_waiver(workspace, None, draft, WaiverProof::Signature);
        return event.proceed(Grounds::Signature(options));
    }

    let carried_files = removes.iter().map(|record| (record.to_string(), None)).collect();
    let draft = Draft { carried_files, ..Draft::new(Action::Waive { removes }) }.saying(Some(reason));
    if awaits_review {
        return PendingEvent::in_waiver(workspace, None, draft, WaiverProof::AwaitedReview).proceed(Grounds::Grant);
    }
    PendingEvent::in_waiver(workspace, None, draft, WaiverProof::Signature).proceed(Grounds::Signature(options))
}

/// Whether the branch brings its target a waiver, and `removes` asks for nothing that it hasn't done.
fn is_already_waived(workspace: &Workspace, removes: &[RecordPath], options: &SigningOptions) -> Result<bool> {
    let Some(record) = workspace.changed_records()?.into_iter().rfind(RecordPath::is_waiver) else { return Ok(false) };
    let repo = &workspace.repo;
    let terms = options.terms(workspace, None)?;
    let mut tips = match terms.base {
        Some(base) => vec![base],
        None => repo.tips(&terms.target)?,
    };
    // On the target itself, what counts is what a push would add.
    if workspace.is_on(&terms.target) {
        tips.retain(|tip| *tip != workspace.head.id);
    }
    let mut settled = HashSet::new();
    for tip in tips {
        settled.extend(record_files::ledger(repo.snapshot_at(tip)?, &record)?.events().map(|(id, _)| id));
    }
    let history = record_files::ledger(workspace.committed(), &record)?.history();
    let added = history.iter().filter(|(id, _)| !settled.contains(id)).map(|(_, event)| &event.action);
    let waivers: Vec<_> = added.filter(|action| matches!(action, Action::Waive { .. })).collect();
    for removed in removes {
        let is_permitted = waivers.iter().any(|waiver| waiver.removed_records().contains(removed));
        if !is_permitted || workspace.committed().folder(removed.as_str())?.is_some() {
            return Ok(false);
        }
    }
    Ok(!waivers.is_empty())
}
