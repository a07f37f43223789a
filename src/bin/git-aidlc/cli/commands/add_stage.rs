use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::steer;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::{out, progress};

/// Put a stage that was left out or skipped on the route
#[derive(Args)]
pub struct AddStage {
    /// A slug or a number
    stage: String,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl AddStage {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let presence = self.decision.presence();
        let stage = decide::settle(steer::add_stage(&mut workspace, &mut intent, &self.stage, &presence)?)?;
        out::line(format!("Added {}.", stage.name));
        progress::after(&intent, None);
        Ok(())
    }
}
