//! Lets a command end with the brief for what comes next, which saves the agent a call.

use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::{Intent, Workspace};

use super::commands::next;
use crate::screens::out;

// The option of every command after which an agent would go straight on.
#[derive(Args, Default, Clone)]
pub struct ThenNext {
    /// Then print the brief for what comes next, as `next` does
    #[arg(long = "next")]
    pub is_wanted: bool,
}

impl ThenNext {
    /// Prints the brief if it was asked for. Call it last, once the command has said what it did.
    pub fn print(&self, workspace: &Workspace, intent: &Intent) -> Result<()> {
        if self.is_wanted {
            let brief = next::brief(workspace, intent, None)?;
            out::line(format!("\n{}", brief.text.trim_end()));
        }
        Ok(())
    }
}
