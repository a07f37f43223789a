//! Shows a person what they are about to sign, and has their key sign exactly that.

use std::path::PathBuf;

use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::names::Branch;
use git_aidlc::proof::keys::{DEFAULT_KEY, Key};
use git_aidlc::proof::signing::{self, Enrolment, Extent, Signing, Terms};
use git_aidlc::store::event_commit::Prepared;
use git_aidlc::store::{Intent, Workspace};

use super::terminal::{self, Terminal};
use crate::screens::out;
use crate::screens::signing::Screen;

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Confirmation {
    Required,
    IfAttended,
    Given,
}

#[derive(Args)]
pub struct Yes {
    /// Don't ask before signing; the key still asks for its passphrase
    #[arg(long, short)]
    yes: bool,
}

impl Yes {
    pub fn confirmation(&self) -> Confirmation {
        if self.yes { Confirmation::Given } else { Confirmation::Required }
    }
}

impl KeyChoice {
    pub fn has_key(&self, workspace: &Workspace) -> bool {
        self.key.is_some() || workspace.repo.config(DEFAULT_KEY).is_some()
    }

    pub fn seal(
        &self,
        workspace: &Workspace,
        prepared: &mut Prepared,
        intent: Option<&Intent>,
        confirmation: Confirmation,
    ) -> Result<()> {
        let key = Key::choose(&workspace.repo, self.key.as_deref())?;
        let (person, enrolment) = signing::owner(workspace, &key)?;
        let terminal = if confirmation == Confirmation::Given { None } else { Terminal::attended() };
        if terminal.is_none() && confirmation == Confirmation::Required {
            return Err(Error::refused("signing is for a person, and there is no terminal to ask at")
                .help("they run this in their own terminal; a script of theirs can pass --yes"));
        }
        let base = self.base.as_ref().map(|base| workspace.repo.require(base)).transpose()?;
        let extent = if self.full { Extent::Full } else { Extent::New };
        let terms = Terms { target: self.target(workspace, intent)?, base, extent };
        let signing = Signing::new(workspace, prepared, &key, terms)?;
        let screen = Screen::show(workspace, &signing)?;
        if enrolment == Enrolment::OnlyHere {
            out::warn(format!("this key proves nothing until its line in .aidlc/approvers is on {}", workspace.trunk));
        }
        if let Some(terminal) = terminal {
            ask(&terminal, &screen, &format!("Sign this for {}, as {}?", signing.target, person.name()))?;
        }
        signing.seal(prepared, &key, terminal::key_prompts())
    }

    fn target(&self, workspace: &Workspace, intent: Option<&Intent>) -> Result<Branch> {
        match &self.target {
            Some(named) => Ok(workspace.repo.branch_named_by(named)?.unwrap_or_else(|| Branch::new(named))),
            None => workspace.target(intent),
        }
    }
}

/// Opens documents for as long as the person asks for them. Fails unless they then agree.
fn ask(terminal: &Terminal, screen: &Screen<'_>, question: &str) -> Result<()> {
    loop {
        if screen.has_documents_to_open() {
            out::line("To read the named documents first, answer `show`, or `show NAME` for some.");
        }
        let answer = terminal.ask(&format!("{question} [y/N]"))?;
        match answer.strip_prefix("show") {
            Some(part) => screen.open_documents(part.trim())?,
            None => return Terminal::require_agreement(&answer),
        }
    }
}
