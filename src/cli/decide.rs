//! Finds the evidence for a decision, and records it.

use clap::Args;
use itertools::Itertools;

use super::person::Terminal;
use super::progress;
use super::sealing::{Confirmation, KeyChoice};
use crate::engine::{Action, Evidence, words};
use crate::error::{Error, Result};
use crate::intent::inbox::Inbox;
use crate::intent::{Draft, Intent, Workspace};
use crate::text;

#[derive(Args, Default, Clone)]
pub struct Decision {
    /// Sign the decision, and all the work so far, with an approval key
    #[arg(long)]
    pub sign: bool,
    #[command(flatten)]
    pub key: KeyChoice,
}

impl Decision {
    pub fn record(&self, workspace: &mut Workspace, intent: &mut Intent, draft: Draft) -> Result<()> {
        let draft = self.obtain(workspace, intent, draft)?;
        self.commit(workspace, intent, draft)
    }

    /// Puts `draft` on a signature still to be made, the person's latest turn, a grant or their answer at the
    /// terminal, in that order. Writes nothing.
    pub fn obtain(&self, workspace: &Workspace, intent: &Intent, draft: Draft) -> Result<Draft> {
        workspace.require_legal(intent, &draft.action, Some(Evidence::Terminal))?;
        if self.sign {
            return Ok(draft.on(Evidence::Key));
        }
        if !draft.action.is_decision() {
            return Ok(draft);
        }
        let (phrases, turn) = (phrases(workspace, intent, &draft.action), Inbox(&workspace.repo).turn(intent)?);
        let (evidence, said) =
            match (turn.as_ref().filter(|turn| words::asks_for(turn, &phrases)), Terminal::attended()) {
                (Some(turn), _) => (Evidence::Chat, Some(turn.clone())),
                _ if draft.action.passed_gate().is_none() && intent.state.needs_nobody(&draft.action) => {
                    (Evidence::Auto, None)
                }
                (None, Some(terminal)) => {
                    show_gate(intent, &draft.action);
                    (Evidence::Terminal, Some(terminal.confirm(&format!("{}?", text::capitalized(&draft.action)))?))
                }
                (None, None) => return Err(nobody_decided(&draft, turn.as_deref(), &phrases)),
            };
        let words = said.iter().chain(&draft.words).join("\n\n");
        Ok(draft.on(evidence).saying(Some(words)))
    }

    /// Records what [`Decision::obtain`] gave.
    pub fn commit(&self, workspace: &mut Workspace, intent: &mut Intent, draft: Draft) -> Result<()> {
        let mut prepared = workspace.prepare(intent, draft)?;
        if self.sign {
            show_gate(intent, &prepared.event.action);
            self.key.seal(workspace, &mut prepared, Some(intent), Confirmation::IfAttended)?;
        }
        workspace.advance(intent, &prepared)
    }
}

fn nobody_decided(draft: &Draft, turn: Option<&str>, phrases: &[String]) -> Error {
    let cause = match turn {
        Some(turn) => {
            format!("their latest message, \"{}\", doesn't say just that", text::printable(&text::shortened(turn, 80)))
        }
        None => "they have said nothing since the last event".into(),
    };
    // Someone who writes Japanese is offered the Japanese word.
    let in_their_script = phrases.iter().find(|phrase| turn.is_some_and(is_japanese) && is_japanese(phrase));
    let in_chat = in_their_script
        .or(phrases.first())
        .map(|phrase| format!("ask them, and once their whole answer is \"{phrase}\", run this again; or "))
        .unwrap_or_default();
    let or_reject = match turn.and(draft.action.passed_gate()) {
        Some(_) => "if they want a change, run `git aidlc reject`. Otherwise ",
        None => "",
    };
    Error::refused(format!("[unproven] only a person can {}, and {cause}", draft.action))
        .help(format!("{or_reject}{in_chat}they can run it in their own terminal"))
}

fn is_japanese(text: &str) -> bool {
    text.contains(|c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}'))
}

/// The messages that ask for `action`.
pub fn phrases(workspace: &Workspace, intent: &Intent, action: &Action) -> Vec<String> {
    words::phrases(&intent.state, &intent.next(), action, &workspace.policy().approving_phrases())
}

fn show_gate(intent: &Intent, action: &Action) {
    if action.passed_gate().or(action.withdrawn_gate()).is_some() || matches!(action, Action::Keep { .. }) {
        progress::gate(intent);
    }
}
