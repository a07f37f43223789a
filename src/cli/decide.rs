//! Finds the evidence for a decision, and records it.

use clap::Args;

use super::person::Terminal;
use super::sealing::{Confirmation, KeyChoice};
use crate::engine::{Evidence, words};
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
    /// The person's words, where this same command has already recorded an event that used them up.
    #[arg(skip)]
    pub turn: Option<String>,
}

impl Decision {
    /// Records `draft` on a signature, a grant, the person's latest turn or their answer at the
    /// terminal, in that order. `show` tells a person at the terminal what they are deciding.
    pub fn record(
        &self,
        workspace: &mut Workspace,
        intent: &mut Intent,
        draft: Draft,
        show: impl FnOnce(&Intent),
    ) -> Result<()> {
        workspace.require_legal(intent, &draft.action, Some(Evidence::Terminal))?;
        if self.sign {
            let mut prepared = workspace.prepare(intent, draft.on(Evidence::Key))?;
            show(intent);
            self.key.seal(workspace, &mut prepared, Some(intent), Confirmation::IfAttended)?;
            return workspace.advance(intent, &prepared);
        }
        if !draft.action.is_decision() {
            return workspace.record(intent, draft);
        }
        let phrases =
            words::phrases(&intent.state, &intent.next(), &draft.action, &workspace.policy().approving_phrases());
        let turn = self.turn.clone().or_else(|| Inbox(&workspace.repo).turn(intent));
        let (evidence, said) =
            match (turn.as_ref().filter(|turn| words::asks_for(turn, &phrases)), Terminal::attended()) {
                (Some(turn), _) => (Evidence::Chat, Some(turn.clone())),
                _ if draft.action.passed_gate().is_none() && intent.state.needs_nobody(&draft.action) => {
                    (Evidence::Auto, None)
                }
                (None, Some(terminal)) => {
                    show(intent);
                    (Evidence::Terminal, Some(terminal.confirm(&format!("{}?", text::capitalized(&draft.action)))?))
                }
                (None, None) => return Err(nobody_decided(&draft, turn.as_deref(), &phrases)),
            };
        let words = said.into_iter().chain(draft.words.clone()).collect::<Vec<_>>().join("\n\n");
        workspace.record(intent, draft.on(evidence).saying(Some(words)))
    }
}

fn nobody_decided(draft: &Draft, turn: Option<&str>, phrases: &[String]) -> Error {
    let cause = match turn {
        Some(turn) => {
            format!("their latest message, \"{}\", doesn't say so", text::printable(&text::shortened(turn, 80)))
        }
        None => "they have said nothing since the last event".into(),
    };
    let in_chat = phrases
        .first()
        .map(|phrase| format!("ask them, and once their whole answer is \"{phrase}\", run this again; or "))
        .unwrap_or_default();
    Error::refused(format!("[unproven] only a person can {}, and {cause}", draft.action))
        .help(format!("{in_chat}they can run it in their own terminal"))
}
