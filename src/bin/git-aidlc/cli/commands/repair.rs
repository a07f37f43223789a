use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::repair;
use git_aidlc::store::Workspace;

use crate::screens::out;

/// Restore audit files, routes and views from history, and finish an interrupted event
#[derive(Args)]
pub struct Repair {}

impl Repair {
    pub fn run(self) -> Result<()> {
        let repaired = repair::repair(&Workspace::open_for_writing()?)?;
        repaired.committed.iter().for_each(|path| out::line(format!("Repaired and committed {path}")));
        repaired.restored.iter().for_each(|path| out::line(format!("Restored {path}")));
        for path in &repaired.uncommitted {
            out::line(format!("{path} holds events that aren't committed yet. They are staged for your next commit."));
        }
        if repaired.committed.is_empty() && repaired.restored.is_empty() {
            out::line("Nothing needs repair.");
        }
        Ok(())
    }
}
