use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::gate;

use crate::cli::Which;
use crate::cli::decide::{self, Decision};
use crate::cli::then_next::ThenNext;
use crate::screens::out;

/// Request changes at the open gate, with the person's latest words as the feedback
#[derive(Args)]
pub struct Reject {
    /// What should change
    #[arg(value_name = "FEEDBACK")]
    feedback: Vec<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    then_next: ThenNext,
    #[command(flatten)]
    which: Which,
}

impl Reject {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let feedback = self.feedback.join(" ");
        let rejected = decide::settle(gate::reject(&mut workspace, &mut intent, feedback, &self.decision.presence())?)?;
        out::line(format!("Changes requested to {}.", rejected.stage.name));
        if !self.then_next.is_wanted {
            out::next_move(&intent.next_move());
        }
        self.then_next.print(&workspace, &intent)
    }
}
