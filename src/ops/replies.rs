//! What the person's latest turn in chat decides.

use crate::error::{Error, Result};
use crate::model::engine::words::{self, Agreement, Wording};
use crate::model::engine::{Action, Evidence, Next};
use crate::model::finding::Rule;
use crate::model::names::Slug;
use crate::model::remedy::Help;
use crate::model::text;
use crate::store::put_question::{self, Topic};
use crate::store::waiting_prompts::{Inbox, Waiting};
use crate::store::{Intent, Workspace};

/// Whether the latest turn decides an action.
pub(super) enum Hearing {
    /// It does, in these words.
    Decided(String),
    Undecided(Shortfall),
}

/// Why no turn decides an action.
pub(super) enum Shortfall {
    Silence,
    /// These words say something else.
    OtherMatter(String),
    /// This bare assent wasn't the first turn after the question.
    OutOfTurn(String),
    /// This bare assent may have been typed for the decision before, which was made outside chat.
    AfterDecisionElsewhere(String),
}

pub(super) fn wording(workspace: &Workspace, intent: &Intent, action: &Action) -> Wording {
    Wording::of(&intent.state, &intent.next(), action, &workspace.policy().approving_phrases)
}

pub(super) fn hear(workspace: &Workspace, intent: &Intent, action: &Action) -> Result<Hearing> {
    let Some(turn) = Inbox(&workspace.repo).turn(intent)? else { return Ok(Hearing::Undecided(Shortfall::Silence)) };
    let topic = Topic::of(action);
    let shortfall = match wording(workspace, intent, action).agreement(&turn.text) {
        Agreement::None => Shortfall::OtherMatter(turn.text),
        Agreement::Bare if turn.answers.as_ref() != Some(&topic) => Shortfall::OutOfTurn(turn.text),
        Agreement::Bare if topic == Topic::Gate && follows_decision_elsewhere(workspace, intent)? => {
            Shortfall::AfterDecisionElsewhere(turn.text)
        }
        Agreement::Bare | Agreement::Explicit => return Ok(Hearing::Decided(turn.text)),
    };
    Ok(Hearing::Undecided(shortfall))
}

/// Whether a person's latest decision or rejection, in any clone, was made outside chat.
fn follows_decision_elsewhere(workspace: &Workspace, intent: &Intent) -> Result<bool> {
    let (_, history) = workspace.load_history(&workspace.repo.commit(intent.commit)?, &intent.record)?;
    let mut in_chat = Vec::new();
    for (id, event) in history.iter().rev() {
        let is_persons_answer = event.evidence.is_some_and(Evidence::is_persons) && event.action != Action::Sign;
        if event.evidence == Some(Evidence::Chat) {
            in_chat.push(id);
        } else if is_persons_answer && !in_chat.iter().any(|later| history.follows(*later, id)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Notes that `action` is being proposed to the person, so that a yes in their next turn is about it and nothing else.
pub(super) fn propose(workspace: &Workspace, intent: &Intent, action: &Action) -> Result<()> {
    match Topic::of(action) {
        // A gate is put when it opens. Once talk has moved on, only words that approve will pass it.
        Topic::Gate => Ok(()),
        topic => put_question::put(&workspace.repo, Some(intent), topic),
    }
}

impl Shortfall {
    pub(super) fn refusal(&self, action: &Action, wording: &Wording) -> Error {
        let turn = match self {
            Self::Silence => None,
            Self::OtherMatter(turn) | Self::OutOfTurn(turn) | Self::AfterDecisionElsewhere(turn) => Some(turn.as_str()),
        };
        let message = format!("their latest message, {}", quoted(turn.unwrap_or_default()));
        let cause = match self {
            Self::Silence => "they have said nothing since the last event".into(),
            Self::OtherMatter(_) => format!("{message}, doesn't say just that"),
            Self::OutOfTurn(_) => format!("{message}, didn't come straight after this question"),
            Self::AfterDecisionElsewhere(_) => {
                format!("{message}, may be meant for their last decision, which they made outside chat")
            }
        };
        let phrase = wording.suggestion(turn).map(str::to_owned);
        let help = match phrase {
            Some(phrase) if wording.takes_bare_assent() && Topic::of(action) != Topic::Gate => {
                Help::PutProposal { phrase }
            }
            _ => {
                let may_be_feedback = matches!(self, Self::OtherMatter(_)) && action.passed_gate().is_some();
                Help::AskThePerson { phrase, may_be_feedback }
            }
        };
        Error::refused(format!("only a person can {action}, and {cause}")).by_rule(Rule::Unproven).help(help)
    }
}

pub(super) fn quoted(turn: &str) -> String {
    format!("\"{}\"", text::printable(&text::shortened(turn, 80)))
}

/// Whether `turn` can stand behind a request for changes, which any turn but an approval can. A yes to a question of
/// the agent's own, such as "Shall I rename it?", is no approval, but needs `feedback` that says what should change.
pub(super) fn can_be_feedback(workspace: &Workspace, intent: &Intent, turn: &Waiting, feedback: &str) -> bool {
    let approvals = match intent.next() {
        Next::Gate { at, gate, .. } => vec![gate.approval(at.clone()), gate.acceptance_as_is(at)],
        Next::Stale { places, .. } => vec![Action::Keep { places }],
        _ => Vec::new(),
    };
    let says_what_to_change = !feedback.trim().is_empty() && !words::only_agrees(feedback);
    approvals.iter().all(|approval| match wording(workspace, intent, approval).agreement(&turn.text) {
        Agreement::Explicit => false,
        Agreement::Bare => turn.answers.is_none() && says_what_to_change,
        Agreement::None => true,
    })
}

/// Notes that the scope `proposed` is being put to the person in chat, so that their next turn is read as the answer.
/// The turn with their request is kept beside it.
pub fn put_scope_question(workspace: &Workspace, proposed: &Slug) -> Result<()> {
    Inbox(&workspace.repo).pin_latest()?;
    // A turn belongs to no intent where the branch's is too damaged to load, and so does the question.
    let current = workspace.find_intent(None).unwrap_or_default();
    put_question::put(&workspace.repo, current.as_ref(), Topic::Scope(proposed.clone()))
}

/// The scope among those `offered` that the person has chosen since [`put_scope_question`]: the one that their latest
/// turn names, or the proposed one if that turn is their first since the question and agrees.
pub fn chosen_scope<'a>(workspace: &Workspace, offered: impl IntoIterator<Item = &'a Slug>) -> Result<Option<Slug>> {
    let turns = Inbox(&workspace.repo).leading_to_start()?;
    let Some((answer, earlier)) = turns.split_last() else { return Ok(None) };
    let proposed = match &answer.answers {
        Some(Topic::Scope(proposed)) => Some(proposed),
        _ if earlier.is_empty() => return Ok(None),
        _ => None,
    };
    let mut agreed = None;
    for scope in offered {
        let wording = Wording::of_scope(scope, &workspace.policy().approving_phrases);
        if wording.is_named_by(&answer.text) {
            return Ok(Some(scope.clone()));
        }
        if proposed == Some(scope) && wording.agreement(&answer.text) != Agreement::None {
            agreed = Some(scope.clone());
        }
    }
    Ok(agreed)
}
