use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::ops::repair;

use crate::screens::out;

/// Restore audit files, routes and views from history, and finish an interrupted event
#[derive(Args)]
pub struct Repair {}

impl Repair {
    pub fn run(self) -> Result<()> {
        let repaired = repair::repair(&Workspace::open_for_writing()?)?;
        for path in &repaired.committed {
            out::line(format!("Repaired and committed {path}"));
        }
        for path in &repaired.restored {
            out::line(format!("Restored {path}"));
        }
        for path in &repaired.uncommitted {
            out::line(format!("{path} holds events that aren't committed yet. They are staged for your next commit."));
        }
        if repaired.committed.is_empty() && repaired.restored.is_empty() {
            out::line("Nothing needs repair.");
        }
        Ok(())
    }
}
