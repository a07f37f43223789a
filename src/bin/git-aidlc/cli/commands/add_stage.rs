use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::engine::{Action, RouteChange};
use git_aidlc::store::Draft;

use crate::cli::Which;
use crate::cli::decide::Decision;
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
        let state = &intent.state;
        let stage = state.route.workflow.find(&self.stage, |stage| !state.is_on_route(stage))?.clone();
        if !state.can_add(&stage) {
            return Err(intent.refusal(format!("{} is already on the route", stage.name)));
        }
        let change = RouteChange { add: vec![stage.slug.clone()], drop: Vec::new() };
        self.decision.record(&mut workspace, &mut intent, Draft::new(Action::Recompose { change }))?;
        out::line(format!("Added {}.", stage.name));
        progress::after(&intent, None);
        Ok(())
    }
}
