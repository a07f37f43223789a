use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::workflow::Part;
use git_aidlc::ops::gate::{self, ApprovalKind};

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::cli::then_next::ThenNext;
use crate::screens::{out, progress};

/// Pass the open gate, on the person's latest words or their answer at the terminal
#[derive(Args)]
pub struct Approve {
    /// Accept the work as it is; offered from a stage's third rejection on
    #[arg(long)]
    as_is: bool,
    /// Keep the stale stages before this stage, unit or STAGE@UNIT, and redo that one
    #[arg(long, value_name = "STAGE", conflicts_with = "as_is")]
    until: Option<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    then_next: ThenNext,
    #[command(flatten)]
    which: Which,
}

impl Approve {
    pub fn run(self) -> Result<()> {
        let kind = match self.until {
            Some(name) => ApprovalKind::KeepUntil(name),
            None if self.as_is => ApprovalKind::AsIs,
            None => ApprovalKind::Plain,
        };
        let (mut workspace, mut intent) = self.which.write()?;
        let approved = decide::settle(gate::approve(&mut workspace, &mut intent, &kind, &self.decision.presence())?)?;
        if approved.part == Part::Plan {
            out::line("The plan is approved, and is now to be carried out.");
        }
        progress::after(&intent, Some(&approved.stage));
        self.then_next.print(&workspace, &intent)
    }
}
