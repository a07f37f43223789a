use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::store::Intent;

use super::jump;
use crate::cli::Which;
use crate::cli::decide::Decision;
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
        let draft = jump::announce(&intent, &self.stage.unwrap_or_else(|| latest_stage(&intent)), None)?;
        self.decision.record(&mut workspace, &mut intent, draft)?;
        progress::after(&intent, None);
        Ok(())
    }
}

/// The current stage, or the last one of a complete intent.
pub fn latest_stage(intent: &Intent) -> String {
    let last = || intent.state.places().filter(|(stage, _)| !stage.is_automatic()).last();
    intent.cursor().or_else(last).map(|(_, at)| at.stage.to_string()).unwrap_or_default()
}
