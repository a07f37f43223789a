//! Tells an operation who is present, and puts its questions to the person at the terminal.

use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::text;
use git_aidlc::ops::decide::{Presence, Response};

use super::signing::{self, Consent, KeyChoice};
use super::terminal::Terminal;
use crate::screens::progress;

// The options that every decision takes.
#[derive(Args, Default, Clone)]
pub struct Decision {
    /// Sign the decision, and all the work so far, with an approval key
    #[arg(long)]
    pub sign: bool,
    #[command(flatten)]
    pub key: KeyChoice,
}

impl Decision {
    pub fn presence(&self) -> Presence {
        if self.sign {
            Presence::Signer(self.key.options())
        } else if Terminal::attended().is_some() {
            Presence::Person
        } else {
            Presence::Nobody
        }
    }
}

/// Gives a decision's result, after putting its question to the person if it has one.
pub fn settle<T>(response: Response<'_, T>) -> Result<T> {
    settle_with(response, Consent::AskIfAttended)
}

/// The same for a command that has its own rule about asking before a signature.
pub fn settle_with<T>(response: Response<'_, T>, consent: Consent) -> Result<T> {
    match response {
        Response::Done(result) => Ok(result),
        Response::Confirm(request) => {
            if let Some(intent) = request.gate_to_show() {
                progress::gate(intent);
            }
            let reply = terminal()?.ask_yes_or_no(&format!("{}?", text::capitalized(request.action())))?;
            request.answer(reply)
        }
        Response::Feedback(request) => {
            if let Some(intent) = request.gate_to_show() {
                progress::gate(intent);
            }
            let feedback = terminal()?.ask("What should change?")?;
            request.answer(feedback)
        }
        Response::Sign(request) => signing::answer(request, consent),
    }
}

fn terminal() -> Result<Terminal> {
    Terminal::attended().ok_or_else(|| Error::refused("there is no terminal to ask at, so nothing was changed"))
}
