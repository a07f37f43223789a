use std::path::PathBuf;

use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::ops::amend;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::{out, patch};

/// Show a small correction to an approved artifact, and approve it in one decision
#[derive(Args)]
pub struct Amend {
    /// The artifact, already edited
    path: PathBuf,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Amend {
    pub fn run(self) -> Result<()> {
        let workspace = Workspace::open_for_writing()?;
        let path = workspace.repo.relative_path(&self.path)?;
        let owner = match self.which.intent {
            Some(name) => Some(name),
            None => amend::other_owner(&workspace, &path)?.map(|record| record.to_string()),
        };
        let (mut workspace, mut intent) = Which { intent: owner }.load(workspace)?;
        let amendment = amend::amend(&workspace, &intent, &path)?;
        for change in &amendment.changes {
            patch::show(&workspace.repo, change)?;
        }
        decide::settle(amendment.decide(&mut workspace, &mut intent, &self.decision.presence())?)?;
        out::line(format!("\nAmended {path}."));
        out::next_move(&intent.next_move());
        Ok(())
    }
}
