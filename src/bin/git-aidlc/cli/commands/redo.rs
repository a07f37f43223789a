use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::steer;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::progress;

/// Begin the current stage again, plan and all; its files stay
#[derive(Args)]
pub struct Redo {
    /// An earlier stage instead
    stage: Option<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Redo {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let jump = steer::redo(&intent, self.stage.as_deref())?;
        progress::jump(&jump);
        decide::settle(jump.decide(&mut workspace, &mut intent, &self.decision.presence())?)?;
        progress::after(&intent, None);
        Ok(())
    }
}
