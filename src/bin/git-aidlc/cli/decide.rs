//! Finds the evidence for a decision, and records it.

use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, Evidence, words};
use git_aidlc::model::finding::Rule;
use git_aidlc::model::names::RecordPath;
use git_aidlc::model::text;
use git_aidlc::store::recording::disclosure::Disclosed;
use git_aidlc::store::waiting_prompts::Inbox;
use git_aidlc::store::{Draft, Intent, LegalDraft, Workspace};

use super::signing::{Confirmation, KeyChoice};
use super::terminal::Terminal;
use crate::screens::{out, progress};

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
    pub fn obtain(&self, workspace: &Workspace, intent: &Intent, draft: Draft) -> Result<LegalDraft> {
        let legal = workspace.check(intent, draft)?;
        let draft = legal.draft();
        if self.sign {
            return Ok(legal.on(Evidence::Key));
        }
        if !draft.action.is_decision() {
            return Ok(legal);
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
                (None, None) => return Err(nobody_decided(draft, turn.as_deref(), &phrases)),
            };
        Ok(legal.on(evidence).decided_with(said.unwrap_or_default()))
    }

    /// Records a decision in a waiver's record. There is no intent for a turn to belong to, so it
    /// takes a signature or a terminal.
    pub fn record_in_waiver(&self, workspace: &mut Workspace, record: &RecordPath, draft: Draft) -> Result<()> {
        if self.sign {
            let mut prepared = workspace.prepare_in_waiver(record, draft.on(Evidence::Key))?;
            self.key.seal(workspace, &mut prepared, None, Confirmation::IfAttended)?;
            return workspace.publish(&prepared);
        }
        let Some(terminal) = Terminal::attended() else {
            let error =
                Error::refused(format!("only a person can {} in a waiver", draft.action)).by_rule(Rule::Unproven);
            return Err(error.help("they run this in their own terminal, or with --sign"));
        };
        let said = terminal.confirm(&format!("{}?", text::capitalized(&draft.action)))?;
        let prepared = workspace.prepare_in_waiver(record, draft.on(Evidence::Terminal).decided_with(said))?;
        workspace.publish(&prepared)
    }

    /// Records what [`Decision::obtain`] gave.
    pub fn commit(&self, workspace: &mut Workspace, intent: &mut Intent, draft: LegalDraft) -> Result<()> {
        let mut prepared = workspace.prepare(intent, draft)?;
        if self.sign {
            show_gate(intent, &prepared.event.action);
            self.key.seal(workspace, &mut prepared, Some(intent), Confirmation::IfAttended)?;
        }
        workspace.advance(intent, &prepared)
    }
}

/// Prints words that have just been committed.
pub fn show_disclosed(disclosed: &Disclosed) {
    match disclosed {
        Disclosed::Prompt(prompt) => out::field("Recorded", format!("the prompt \"{prompt}\"")),
        Disclosed::Words(words) => out::field("Recorded", format!("\"{words}\"")),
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
    Error::refused(format!("only a person can {}, and {cause}", draft.action))
        .by_rule(Rule::Unproven)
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
