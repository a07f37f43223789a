//! Shows a person what they are about to sign, and asks them.

use std::path::PathBuf;

use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::remedy::Help;
use git_aidlc::ops::decide::require_agreement;
use git_aidlc::ops::sign::{Enrolment, Extent, LastGate, Preview, SigningOptions, SigningRequest};

use super::terminal::{self, Terminal};
use crate::screens::pager::Pager;
use crate::screens::signing::Screen;
use crate::screens::{out, progress, remedies};

#[derive(Args, Default, Clone)]
pub struct KeyChoice {
    /// The key to sign with; by default the one from `keys add`
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// The branch that the work merges into; by default the one last signed for, or that `start` cut from
    #[arg(long, value_name = "BRANCH")]
    target: Option<String>,
    /// Sign the work against this commit of the target; by default the latest that the branch has
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Before signing, also show the approved documents, and what you have signed already
    #[arg(long)]
    full: bool,
}

impl KeyChoice {
    pub fn options(&self) -> SigningOptions {
        SigningOptions {
            key: self.key.clone(),
            target: self.target.clone(),
            base: self.base.clone(),
            extent: if self.full { Extent::Full } else { Extent::New },
            prompts: terminal::key_prompts(),
        }
    }
}

/// Whether the person is asked before their key signs. The key asks for its passphrase in any case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    MustAsk,
    AskIfAttended,
    AlreadyGiven,
}

#[derive(Args)]
pub struct Yes {
    /// Don't ask before signing; the key still asks for its passphrase
    #[arg(long, short)]
    yes: bool,
}

impl Yes {
    pub fn consent(&self) -> Consent {
        if self.yes { Consent::AlreadyGiven } else { Consent::MustAsk }
    }
}

pub fn answer<T>(request: SigningRequest<'_, T>, consent: Consent) -> Result<T> {
    if let Some(intent) = request.gate_to_show() {
        progress::gate(intent);
    }
    let request = request.with_key()?;
    let terminal = if consent == Consent::AlreadyGiven { None } else { Terminal::attended() };
    if terminal.is_none() && consent == Consent::MustAsk {
        return Err(Error::refused("signing is for a person, and there is no terminal to ask at")
            .help("they run this in their own terminal; a script of theirs can pass --yes"));
    }
    request.answer(|preview| show_and_ask(preview, terminal.as_ref()))
}

fn show_and_ask(preview: &Preview<'_>, terminal: Option<&Terminal>) -> Result<()> {
    // With nobody to ask, nobody is there to close a pager either.
    let pager = if terminal.is_some() { Pager::for_signing(&preview.workspace.repo)? } else { Pager::Off };
    let screen = Screen::show(preview.workspace, preview.signing, pager)?;
    if preview.enrolment == Enrolment::OnlyHere {
        let trunk = &preview.workspace.trunk;
        out::warn(format!("this key proves nothing until its line in .aidlc/approvers is on {trunk}"));
    }
    match preview.last_gate {
        Some(LastGate::Passes(at)) => {
            out::row(&[(out::NOTICE, &format!("Signing also approves {at}, the route's last gate."))]);
        }
        Some(LastGate::StaysOpen(refusal)) => {
            let submit = remedies::help(&Help::SubmitAgain);
            out::row(&[(out::NOTICE, &format!("Signing leaves the last gate open, since {refusal}; {submit}."))]);
        }
        None => {}
    }
    let Some(terminal) = terminal else { return Ok(()) };
    let question = format!("Sign this for {}, as {}?", preview.signing.target, preview.signer);
    // The person may open documents for as long as they like before they answer.
    loop {
        if screen.has_documents_to_open() {
            out::line("To read the named documents first, answer `show`, or `show NAME` for some.");
        }
        let reply = terminal.ask_yes_or_no(&question)?;
        match reply.strip_prefix("show") {
            Some(part) => screen.open_documents(part.trim())?,
            None => return require_agreement(&reply),
        }
    }
}
