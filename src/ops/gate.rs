//! A person's answer at an open gate, or about stale stages.

use super::decide::{self, FeedbackRequest, Grounds, PendingEvent, Presence, Response};
use super::{replies, submit};
use crate::error::{Error, Result};
use crate::model::engine::{Action, Evidence, Next, State, Status, words};
use crate::model::finding::Rule;
use crate::model::names::Place;
use crate::model::remedy::{Help, Remedy};
use crate::model::text;
use crate::model::workflow::{Part, Stage};
use crate::store::waiting_prompts::{Inbox, Waiting};
use crate::store::{Draft, Intent, Workspace};

/// The ways to say yes.
pub enum ApprovalKind {
    /// Passes the open gate, or keeps every stale stage.
    Plain,
    /// Accepts the work as it is, which a gate offers from its stage's third rejection on.
    AsIs,
    /// Keeps the stale stages before the stage or unit of this name, and redoes that one.
    KeepUntil(String),
}

/// What an approval passed.
pub struct Approved {
    /// The gate's stage, or the first of the stale ones.
    pub stage: Stage,
    /// Whether that was the stage's plan, which is now to be carried out, or its result.
    pub part: Part,
}

/// Passes the open gate, or keeps stale stages.
pub fn approve<'a>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    kind: &ApprovalKind,
    presence: &Presence,
) -> Result<Response<'a, Approved>> {
    workspace.require_writable(intent)?;
    let ApprovalPlan { action, approved, redone } = plan_approval(workspace, intent, kind)?;
    let legal = workspace.check(intent, Draft::new(action))?;
    let grounds = Grounds::find(workspace, intent, &legal, presence)?;
    let event = PendingEvent::in_intent(workspace, intent, legal, approved);
    event.followed_by(move |workspace, intent| redo_if_reached(workspace, intent, redone)).proceed(grounds)
}

struct ApprovalPlan {
    action: Action,
    approved: Approved,
    /// The stale place at which the person stopped keeping.
    redone: Option<Place>,
}

fn plan_approval(workspace: &Workspace, intent: &Intent, kind: &ApprovalKind) -> Result<ApprovalPlan> {
    match intent.next() {
        Next::Gate { stage, at, gate } => {
            let action = match kind {
                ApprovalKind::Plain => gate.approval(at.clone()),
                ApprovalKind::AsIs => gate.acceptance_as_is(at.clone()),
                ApprovalKind::KeepUntil(_) => {
                    return Err(intent.refusal("only stale stages can be kept in part, and this is an open gate"));
                }
            };
            submit::require_unchanged(workspace, intent, stage, &at, gate)?;
            Ok(ApprovalPlan { action, approved: Approved { stage: stage.clone(), part: gate.part }, redone: None })
        }
        Next::Stale { stage, mut places, .. } => {
            let mut redone = None;
            if let ApprovalKind::KeepUntil(name) = kind {
                let position = position_among_stale(&intent.state, &places, name)?;
                redone = Some(places[position].clone());
                places.truncate(position);
            }
            let approved = Approved { stage: stage.clone(), part: Part::Result };
            Ok(ApprovalPlan { action: Action::Keep { places }, approved, redone })
        }
        _ => Err(no_gate(intent)),
    }
}

/// Refuses the first stale place, since there would be nothing to keep before it.
fn position_among_stale(state: &State, stale: &[Place], name: &str) -> Result<usize> {
    match stale.iter().position(|place| words::says(name, words::names_of_place(state, place))) {
        Some(0) => Err(Error::refused(format!("{} is the first stale stage", stale[0])).help(Remedy::Redo)),
        Some(position) => Ok(position),
        None => {
            Err(Error::refused(format!("{name} is not stale")).help(format!("name one of {}", text::listed(stale))))
        }
    }
}

/// A place that waits for an unfinished unit stays stale until its turn.
fn redo_if_reached(workspace: &mut Workspace, intent: &mut Intent, place: Option<Place>) -> Result<()> {
    match place {
        Some(to) if intent.state.is_reached(&to) => workspace.record(intent, Draft::new(Action::JumpBack { to })),
        _ => Ok(()),
    }
}

/// What a rejection sent back.
pub struct Rejected {
    /// The stage that is to be revised, or redone if it was stale.
    pub stage: Stage,
}

/// Requests changes at the open gate, or has the first stale stage redone. Where `feedback` is empty, it is the
/// person's latest turn, unless that approves, or else they are asked for it.
pub fn reject<'a>(
    workspace: &'a mut Workspace,
    intent: &'a mut Intent,
    feedback: String,
    presence: &Presence,
) -> Result<Response<'a, Rejected>> {
    let (stage, action) = match intent.next() {
        Next::Gate { stage, at, gate } => (stage, Action::Reject { at, gate: gate.id }),
        Next::Stale { stage, at, .. } => (stage, Action::JumpBack { to: at }),
        _ => return Err(no_gate(intent)),
    };
    let rejected = Rejected { stage: stage.clone() };
    let draft = Draft::new(action);
    let mut turn = Inbox(&workspace.repo).turn(intent)?;
    let approving_turn = turn.take_if(|turn| !replies::can_be_feedback(workspace, intent, turn, &feedback));
    let draft = match (presence, turn.map(|turn| turn.text)) {
        (Presence::Signer(_), _) => draft.saying(Some(feedback)),
        (Presence::Person, _) if !feedback.is_empty() => draft.on(Evidence::Terminal).saying(Some(feedback)),
        (_, Some(turn)) if turn.contains(&feedback) => draft.on(Evidence::Chat).saying(Some(turn)),
        (_, Some(turn)) => draft.on(Evidence::Chat).saying(Some(feedback)).decided_with(turn),
        (Presence::Person, None) => {
            let legal = workspace.check(intent, draft)?;
            let event = PendingEvent::in_intent(workspace, intent, legal, rejected);
            return Ok(Response::Feedback(FeedbackRequest(event)));
        }
        (Presence::Nobody, None) => return Err(nobody_objected(approving_turn)),
    };
    decide::decide(workspace, intent, draft, presence, rejected)
}

fn nobody_objected(approving_turn: Option<Waiting>) -> Error {
    let refusal =
        |cause: &str| Error::refused(format!("only a person can request changes, and {cause}")).by_rule(Rule::Unproven);
    match approving_turn {
        Some(turn) => {
            let cause = format!("their latest message, {}, asks for none", replies::quoted(&turn.text));
            refusal(&cause).help(Help::ApproveOrAskWhatToChange)
        }
        None => refusal("they have said nothing since the gate opened").help(Help::PutGateOrRevise),
    }
}

fn no_gate(intent: &Intent) -> Error {
    let cause = match (intent.state.status(), intent.next()) {
        (_, Next::Work { stage, .. }) => format!("no gate is open: {} has not been submitted", stage.name),
        (Status::Running, _) => "no gate is open".into(),
        (status, _) => format!("no gate is open: the intent is {status}"),
    };
    intent.refusal(cause).by_rule(Rule::Event)
}
