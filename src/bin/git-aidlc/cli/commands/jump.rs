use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, State};
use git_aidlc::model::names::{Place, UnitName};
use git_aidlc::model::text;
use git_aidlc::store::{Draft, Intent};

use crate::cli::Which;
use crate::cli::decide::Decision;
use crate::screens::{out, progress};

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
        let draft = announce(&intent, &self.stage, self.unit)?;
        self.decision.record(&mut workspace, &mut intent, draft)?;
        progress::after(&intent, None);
        Ok(())
    }
}

/// Says what a jump to the stage or phase called `name` will do.
pub fn announce(intent: &Intent, name: &str, unit: Option<UnitName>) -> Result<Draft> {
    let state = &intent.state;
    let stage = state.route.workflow.find(name, |stage| state.is_on_route(stage))?;
    if !state.is_on_route(stage) {
        let error = Error::refused(format!("{} is not on the route", stage.name));
        return Err(error.help(format!("run `git aidlc add-stage {}`", stage.slug)));
    }
    let action = state.jump_to(stage.place(unit.or(intent.cursor().and_then(|(_, at)| at.unit)).as_ref()));
    match &action {
        Action::JumpForward { to } => warn_of_gaps(state, to),
        _ => out::line(format!(
            "Going back to {}. Later stages keep their artifacts, and turn stale if their inputs change.",
            stage.name
        )),
    }
    Ok(Draft::new(action))
}

fn warn_of_gaps(state: &State, target: &Place) {
    let passed = state.passed_by_jump(target);
    out::line(format!("This jump skips: {}", text::listed(&passed)));
    show_lost_inputs(state, &passed);
}

pub fn show_lost_inputs(state: &State, passed: &[Place]) {
    for inputs in state.inputs_lost_by_passing(passed).chunk_by(|a, b| a.0 == b.0) {
        out::line(format!("  {} will lack {}", inputs[0].0.slug, text::listed(inputs.iter().map(|(_, name, _)| name))));
    }
}
