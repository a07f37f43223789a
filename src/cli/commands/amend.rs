use std::path::PathBuf;

use clap::Args;

use crate::cli::decide::Decision;
use crate::cli::{Which, out, patch};
use crate::error::Result;
use crate::intent::amend;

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
        let (mut workspace, mut intent) = self.which.write()?;
        let path = workspace.repo.relative_path(&self.path)?;
        let amendment = amend::prepare(&workspace, &intent, &path)?;
        amendment.changes.iter().try_for_each(|change| patch::show(&workspace.repo, change))?;
        self.decision.record(&mut workspace, &mut intent, amendment.draft, |_| ())?;
        out::line(format!("\nAmended {path}."));
        out::next_command(intent.next_command());
        Ok(())
    }
}
