use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::names::UnitName;
use git_aidlc::ops::steer;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::screens::progress;

/// Go back to a stage to do it again, or forward to one, which takes a person
#[derive(Args)]
pub struct Jump {
    /// A slug, a number or a phase
    stage: String,
    /// For a per-unit stage; by default the current unit, or else all
    #[arg(long)]
    unit: Option<UnitName>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Jump {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let jump = steer::jump(&intent, &self.stage, self.unit)?;
        progress::jump(&jump);
        decide::settle(jump.decide(&mut workspace, &mut intent, &self.decision.presence())?)?;
        progress::after(&intent, None);
        Ok(())
    }
}
