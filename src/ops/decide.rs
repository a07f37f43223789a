//! Which evidence a decision has.
//!
//! An operation that needs a person is told who is there ([`Presence`]) and gives a [`Response`]: its result, or a
//! question. The front end puts the question in its own way, and answers it by a call on the question itself. Until
//! then nothing is recorded, so a question that is dropped leaves the intent as it was.

use super::replies::{self, Hearing};
use super::sign::{SigningOptions, SigningRequest};
use crate::error::{Error, Result};
use crate::model::engine::{Action, Evidence, words};
use crate::model::names::RecordPath;
use crate::store::event_commit::Prepared;
use crate::store::{Draft, Intent, LegalDraft, Workspace};

/// Who is there when an operation runs.
#[derive(Clone)]
pub enum Presence {
    /// Nobody can be asked, as when an agent calls. Only the person's latest turn in chat, or a grant, can decide.
    Nobody,
    /// A person can be asked.
    Person,
    /// Someone wants to sign the decision, and all the work so far, with an approval key.
    Signer(SigningOptions),
}

/// What an operation gives when it doesn't refuse. `T` is its result, which answering a question gives too.
#[must_use = "a question records nothing until it is answered"]
pub enum Response<'a, T> {
    /// It is recorded.
    Done(T),
    /// The person must confirm it.
    Confirm(ConfirmationRequest<'a, T>),
    /// The person must say what should change.
    Feedback(FeedbackRequest<'a, T>),
    /// The person must see what they would sign.
    Sign(SigningRequest<'a, T>),
}

/// Asks the person whether they want an action taken.
pub struct ConfirmationRequest<'a, T>(PendingEvent<'a, T>);

impl<T> ConfirmationRequest<'_, T> {
    /// What they would decide.
    pub fn action(&self) -> &Action {
        self.0.subject.action()
    }

    /// The intent whose gate they should see first, if the action closes one.
    pub fn gate_to_show(&self) -> Option<&Intent> {
        gate_closed_by(self.action(), self.0.subject.intent())
    }

    /// Records the decision with the person's `reply`, or refuses if that is no yes.
    pub fn answer(self, reply: String) -> Result<T> {
        require_agreement(&reply)?;
        self.0.on(Evidence::Terminal).decided_with(reply).record()
    }
}

/// Asks the person what should change in the work at a gate.
pub struct FeedbackRequest<'a, T>(pub(super) PendingEvent<'a, T>);

impl<T> FeedbackRequest<'_, T> {
    /// The intent whose gate they should see first.
    pub fn gate_to_show(&self) -> Option<&Intent> {
        self.0.subject.intent()
    }

    /// Records the rejection with the person's `feedback`, which may be empty.
    pub fn answer(self, feedback: String) -> Result<T> {
        self.0.on(Evidence::Terminal).decided_with(feedback).record()
    }
}

/// Refuses unless `reply` is a yes to a question that the person has just been asked directly.
pub fn require_agreement(reply: &str) -> Result<()> {
    if words::says_yes(reply) {
        return Ok(());
    }
    Err(Error::refused("not confirmed, so nothing was changed"))
}

/// Takes `draft` as far as it goes with whoever is present. This is all that most operations need.
pub(crate) fn decide<'a, T>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    draft: Draft,
    presence: &Presence,
    result: T,
) -> Result<Response<'a, T>> {
    let legal = workspace.check(intent, draft)?;
    let grounds = Grounds::find(workspace, intent, &legal, presence)?;
    PendingEvent::in_intent(workspace, intent, legal, result).proceed(grounds)
}

/// Records a draft whose evidence had to be found before its intent existed, or has it signed if a signer is present.
pub fn record_as_drafted<'a>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    draft: Draft,
    presence: &Presence,
) -> Result<Response<'a, ()>> {
    let legal = workspace.check(intent, draft)?;
    let grounds = match presence {
        Presence::Signer(options) => Grounds::Signature(options.clone()),
        Presence::Person | Presence::Nobody => Grounds::AsDrafted,
    };
    PendingEvent::in_intent(workspace, intent, legal, ()).proceed(grounds)
}

/// What an action will rest on.
pub(crate) enum Grounds {
    /// The action passes and removes no gate, or its draft has its evidence already.
    AsDrafted,
    /// The person's latest turn asks for it in these words.
    Turn(String),
    /// A grant of autonomy, or the stage's own condition, stands in for a person.
    Grant,
    /// The person who is present has yet to confirm it.
    Confirmation,
    /// A signature has yet to be made.
    Signature(SigningOptions),
}

impl Grounds {
    /// Looks for a signer, the person's latest turn, a grant and someone to ask, in that order. It records no event.
    pub(crate) fn find(
        workspace: &Workspace,
        intent: &Intent,
        legal: &LegalDraft,
        presence: &Presence,
    ) -> Result<Self> {
        let action = &legal.draft().action;
        if let Presence::Signer(options) = presence {
            return Ok(Self::Signature(options.clone()));
        }
        if !action.is_decision() {
            return Ok(Self::AsDrafted);
        }
        let shortfall = match replies::hear(workspace, intent, action)? {
            Hearing::Decided(turn) => return Ok(Self::Turn(turn)),
            Hearing::Undecided(shortfall) => shortfall,
        };
        // A gate that autonomy passes is passed when it is submitted. One that is still open waits for a person.
        if action.passed_gate().is_none() && intent.state.needs_nobody(action) {
            return Ok(Self::Grant);
        }
        if matches!(presence, Presence::Person) {
            return Ok(Self::Confirmation);
        }
        // The agent takes the refusal to the person, and that is how a proposal is put in chat.
        replies::propose(workspace, intent, action)?;
        Err(shortfall.refusal(action, &replies::wording(workspace, intent, action)))
    }
}

/// The intent, if `action` closes its gate.
pub(super) fn gate_closed_by<'a>(action: &Action, intent: Option<&'a Intent>) -> Option<&'a Intent> {
    let closes_gate = action.passed_gate().is_some() || action.withdrawn_gate().is_some();
    if closes_gate || matches!(action, Action::Keep { .. }) { intent } else { None }
}

/// A draft, with the record that it is for.
enum Addressed<'a> {
    ToIntent(&'a mut Intent, LegalDraft),
    /// Without a record, it is for the waiver that this branch already has, or else a new one.
    ToWaiver(Option<RecordPath>, Draft),
}

impl Addressed<'_> {
    fn intent(&self) -> Option<&Intent> {
        match self {
            Self::ToIntent(intent, _) => Some(intent),
            Self::ToWaiver(..) => None,
        }
    }

    fn action(&self) -> &Action {
        match self {
            Self::ToIntent(_, legal) => &legal.draft().action,
            Self::ToWaiver(_, draft) => &draft.action,
        }
    }
}

/// More that an operation does to its intent, just before or after the event that it asks about.
type SideEffect<'a> = Box<dyn FnOnce(&mut Workspace, &mut Intent) -> Result<()> + 'a>;

/// An event that waits for its evidence. It holds the workspace and the intent, so that neither can change between
/// the check that the action is legal and the person's answer.
pub(crate) struct PendingEvent<'a, T> {
    workspace: &'a mut Workspace,
    subject: Box<Addressed<'a>>,
    before: Option<SideEffect<'a>>,
    afterwards: Option<SideEffect<'a>>,
    result: T,
}

impl<'a, T> PendingEvent<'a, T> {
    pub(crate) fn in_intent(
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        legal: LegalDraft,
        result: T,
    ) -> Self {
        let subject = Box::new(Addressed::ToIntent(intent, legal));
        Self { workspace, subject, before: None, afterwards: None, result }
    }

    /// Without a `record`, it goes into the waiver that this branch already has, or else a new one.
    pub(super) fn in_waiver(workspace: &'a mut Workspace, record: Option<RecordPath>, draft: Draft, result: T) -> Self {
        let subject = Box::new(Addressed::ToWaiver(record, draft));
        Self { workspace, subject, before: None, afterwards: None, result }
    }

    /// Has `effect` run once the grounds are there, so that a refusal leaves it undone.
    pub(crate) fn preceded_by(self, effect: impl FnOnce(&mut Workspace, &mut Intent) -> Result<()> + 'a) -> Self {
        Self { before: Some(Box::new(effect)), ..self }
    }

    /// Has `effect` run once the event is recorded.
    pub(crate) fn followed_by(self, effect: impl FnOnce(&mut Workspace, &mut Intent) -> Result<()> + 'a) -> Self {
        Self { afterwards: Some(Box::new(effect)), ..self }
    }

    /// Records the event if `grounds` are enough, and otherwise gives the question that is still to be answered.
    pub(crate) fn proceed(self, grounds: Grounds) -> Result<Response<'a, T>> {
        let settled = match grounds {
            Grounds::AsDrafted => self,
            Grounds::Turn(turn) => self.on(Evidence::Chat).decided_with(turn),
            Grounds::Grant => self.on(Evidence::Auto),
            Grounds::Confirmation => return Ok(Response::Confirm(ConfirmationRequest(self))),
            Grounds::Signature(options) => return Ok(Response::Sign(SigningRequest::new(self, options)?)),
        };
        Ok(Response::Done(settled.record()?))
    }

    pub(super) fn on(self, evidence: Evidence) -> Self {
        let subject = match *self.subject {
            Addressed::ToIntent(intent, legal) => Addressed::ToIntent(intent, legal.on(evidence)),
            Addressed::ToWaiver(record, draft) => Addressed::ToWaiver(record, draft.on(evidence)),
        };
        Self { subject: Box::new(subject), ..self }
    }

    fn decided_with(self, words: String) -> Self {
        let subject = match *self.subject {
            Addressed::ToIntent(intent, legal) => Addressed::ToIntent(intent, legal.decided_with(words)),
            Addressed::ToWaiver(record, draft) => Addressed::ToWaiver(record, draft.decided_with(words)),
        };
        Self { subject: Box::new(subject), ..self }
    }

    fn record(self) -> Result<T> {
        self.prepare()?.publish()
    }

    pub(super) fn prepare(self) -> Result<PreparedEvent<'a, T>> {
        let Self { workspace, subject, before, afterwards, result } = self;
        let mut own_intent = None;
        let prepared = match *subject {
            Addressed::ToIntent(intent, legal) => {
                if let Some(effect) = before {
                    effect(workspace, intent)?;
                }
                workspace.prepare(own_intent.insert(intent), legal)?
            }
            Addressed::ToWaiver(Some(record), draft) => workspace.prepare_in_waiver(&record, draft)?,
            Addressed::ToWaiver(None, draft) => workspace.prepare_waiver(draft)?,
        };
        Ok(PreparedEvent { workspace, intent: own_intent, prepared: Box::new(prepared), afterwards, result })
    }
}

/// An event that lacks nothing but, perhaps, its signature.
pub(super) struct PreparedEvent<'a, T> {
    pub(super) workspace: &'a mut Workspace,
    /// A waiver's event has no intent.
    pub(super) intent: Option<&'a mut Intent>,
    pub(super) prepared: Box<Prepared>,
    afterwards: Option<SideEffect<'a>>,
    result: T,
}

impl<T> PreparedEvent<'_, T> {
    pub(super) fn publish(self) -> Result<T> {
        let Some(intent) = self.intent else {
            self.workspace.publish(&self.prepared)?;
            return Ok(self.result);
        };
        self.workspace.advance(intent, &self.prepared)?;
        if let Some(effect) = self.afterwards {
            effect(self.workspace, intent)?;
        }
        Ok(self.result)
    }
}
