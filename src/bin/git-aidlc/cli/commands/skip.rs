use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::steer;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::{out, progress};

/// Skip the current stage; unless it is conditional, that takes a person
#[derive(Args)]
pub struct Skip {
    /// Why the stage doesn't apply
    #[arg(value_name = "REASON", required = true)]
    reason: Vec<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Skip {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let reason = self.reason.join(" ");
        let skipped = decide::settle(steer::skip(&mut workspace, &mut intent, reason, &self.decision.presence())?)?;
        out::line(format!("Skipped {}.", skipped.at));
        progress::lost_inputs(&skipped.lost_inputs);
        progress::after(&intent, Some(&skipped.stage));
        Ok(())
    }
}
