use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::pause;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::out;

/// Give the intent up; its record stays, and its source can't merge
#[derive(Args)]
pub struct Abandon {
    /// Why
    #[arg(value_name = "REASON")]
    reason: Vec<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Abandon {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let reason = self.reason.join(" ");
        decide::settle(pause::abandon(&mut workspace, &mut intent, reason, &self.decision.presence())?)?;
        out::line(format!("Abandoned {}. `git aidlc resume` would take it up again.", intent.state.route.label));
        Ok(())
    }
}
