use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::text;
use git_aidlc::ops::tick;

use crate::cli::Which;
use crate::screens::out;

/// Tick a step of the approved plan and stage it, for the commit that finishes the step
#[derive(Args)]
pub struct Tick {
    /// The step's number, such as 2.1 or T004, or else its position
    #[arg(value_name = "ID", required = true)]
    steps: Vec<String>,
    #[command(flatten)]
    which: Which,
}

impl Tick {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.write()?;
        let ticked = tick::tick(&workspace, &intent, &self.steps)?;
        out::line(format!(
            "Ticked and staged {}; commit it with the work. {} open.",
            text::listed(&self.steps),
            text::counted(ticked.open_steps, "step")
        ));
        Ok(())
    }
}
