use std::path::PathBuf;

use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::engine::words;
use git_aidlc::ops::amend;
use git_aidlc::store::Workspace;
use git_aidlc::store::waiting_prompts::Inbox;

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
        let named = self.which.intent.map_or_else(|| amend::other_owner(&workspace, &path), |name| Ok(Some(name)))?;
        let (mut workspace, mut intent) = Which { intent: named }.load(workspace)?;
        let amendment = amend::prepare(&workspace, &intent, &path)?;
        amendment.changes.iter().try_for_each(|change| patch::show(&workspace.repo, change))?;
        // The artifact may be an old intent's, so the person's words may have come with none current.
        let phrases = decide::phrases(&workspace, &intent, &amendment.draft.action);
        Inbox(&workspace.repo).adopt_turn(&intent, |turn| words::asks_for(turn, &phrases))?;
        self.decision.record(&mut workspace, &mut intent, amendment.draft)?;
        amendment.held_back.restore(&workspace)?;
        out::line(format!("\nAmended {path}."));
        out::next_move(&intent.next_move());
        Ok(())
    }
}
