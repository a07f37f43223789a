use clap::Args;

use super::jump::Jump;
use crate::cli::Which;
use crate::cli::decide::Decision;
use crate::error::Result;
use crate::intent::{Intent, Workspace};

/// Begin the current stage again, plan and all; its files stay
#[derive(Args)]
pub struct Redo {
    /// An earlier stage instead
    pub stage: Option<String>,
    #[command(flatten)]
    pub decision: Decision,
    #[command(flatten)]
    pub which: Which,
}

impl Redo {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        self.run_in(&mut workspace, &mut intent)
    }

    pub fn run_in(self, workspace: &mut Workspace, intent: &mut Intent) -> Result<()> {
        let state = &intent.state;
        let latest = state
            .cursor(intent.unit.as_ref())
            .or_else(|| state.places().filter(|(stage, _)| !stage.is_automatic()).last());
        let stage = self.stage.or(latest.map(|(_, at)| at.stage.to_string())).unwrap_or_default();
        Jump { stage, unit: None, decision: self.decision, which: self.which }.run_in(workspace, intent)
    }
}
