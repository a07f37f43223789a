use clap::Args;

use crate::cli::{Which, out};
use crate::documents::plan::Plan;
use crate::error::Result;
use crate::intent::{Intent, Workspace};
use crate::text;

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
        let (path, plan) = plan_to_tick(&workspace, &intent)?;
        let open = workspace.tick(&path, &plan, &self.steps)?;
        out::line(format!(
            "Ticked and staged {}; commit it with the work. {} open.",
            text::listed(&self.steps),
            text::counted(open, "step")
        ));
        Ok(())
    }
}

/// The current stage's plan, or else the latest approved one.
fn plan_to_tick(workspace: &Workspace, intent: &Intent) -> Result<(String, Plan)> {
    let state = &intent.state;
    let latest = || state.places().filter(|(stage, at)| state.steps_path(stage, at).is_some()).last();
    let current = state
        .cursor(intent.unit.as_ref())
        .filter(|(stage, at)| state.route.steps_path(stage, at.unit.as_ref()).is_some());
    let plan = current.or_else(latest).map(|(stage, at)| workspace.steps(state, stage, &at)).transpose()?.flatten();
    plan.ok_or_else(|| intent.refusal("[checkbox] no plan is approved yet, so there is nothing to tick"))
}
