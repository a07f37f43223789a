use clap::Args;

use crate::cli::decide::Decision;
use crate::cli::{Which, out, progress};
use crate::documents::units::UnitName;
use crate::engine::{Action, Mark, State};
use crate::error::{Error, Result};
use crate::intent::{Draft, Intent, Workspace};
use crate::text;
use crate::workflow::Place;

/// Go back to a stage to do it again, or forward to one, which takes a person
#[derive(Args)]
pub struct Jump {
    /// A slug, a number or a phase
    pub stage: String,
    /// For a per-unit stage; by default the current unit, or else all
    #[arg(long)]
    pub unit: Option<UnitName>,
    #[command(flatten)]
    pub decision: Decision,
    #[command(flatten)]
    pub which: Which,
}

impl Jump {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        self.run_in(&mut workspace, &mut intent)
    }

    pub fn run_in(self, workspace: &mut Workspace, intent: &mut Intent) -> Result<()> {
        let state = &intent.state;
        let stage = state.route.workflow.find(&self.stage, |stage| state.is_on_route(stage))?;
        if !state.is_on_route(stage) {
            return Err(Error::refused(format!("{} is not on the route", stage.name))
                .help(format!("run `git aidlc add-stage {}`", stage.slug)));
        }
        let current = state.cursor(intent.unit.as_ref()).and_then(|(_, at)| at.unit);
        let to = stage.place(self.unit.or(current).as_ref());
        let back = Action::JumpBack { to: to.clone() };
        let action = if state.passed_by_jump(&to).is_empty() || state.check(&back, None).is_ok() {
            out::line(format!(
                "Going back to {}. Later stages keep their artifacts, and turn stale if their inputs change.",
                stage.name
            ));
            back
        } else {
            warn_of_gaps(state, &to);
            Action::JumpForward { to }
        };
        self.decision.record(workspace, intent, Draft::new(action), |_| ())?;
        progress::after(intent, None);
        Ok(())
    }
}

fn warn_of_gaps(state: &State, target: &Place) {
    let passed = state.passed_by_jump(target);
    out::line(format!("This jump skips: {}", text::listed(&passed)));
    let is_passed = |slug| passed.iter().any(|place| place.stage == slug && state.progress(place).mark != Mark::Stale);
    let lost = state.route.workflow.lost_inputs(
        |stage| state.is_on_route(stage) && !is_passed(stage.slug.clone()),
        |stage| is_passed(stage.slug.clone()),
    );
    for inputs in lost.chunk_by(|a, b| a.0 == b.0) {
        out::line(format!("  {} will lack {}", inputs[0].0.slug, text::listed(inputs.iter().map(|(_, name, _)| name))));
    }
}
