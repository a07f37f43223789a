use clap::Args;

use crate::cli::decide::Decision;
use crate::cli::{Which, out, progress};
use crate::engine::{Action, Next, Status};
use crate::error::{Error, Result};
use crate::intent::{Draft, Intent};
use crate::names::Place;
use crate::submit;
use crate::workflow::Part;

/// Pass the open gate, on the person's latest words or their answer at the terminal
#[derive(Args)]
pub struct Approve {
    /// Accept the work as it is; offered from a stage's third rejection on
    #[arg(long)]
    as_is: bool,
    /// Of the stale stages, keep only those before this one, which can then be redone
    #[arg(long, value_name = "STAGE", conflicts_with = "as_is")]
    until: Option<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Approve {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        workspace.require_writable(&intent)?;
        let (stage, action) = match intent.next() {
            Next::Gate { .. } if self.until.is_some() => {
                return Err(intent.refusal("--until is for stale stages, and this is an open gate"));
            }
            Next::Gate { stage, at, gate } => {
                submit::require_unchanged(&workspace, &intent, stage, &at, gate)?;
                (stage.clone(), if self.as_is { gate.acceptance_as_is(at) } else { gate.approval(at) })
            }
            Next::Stale { stage, places, .. } => (stage.clone(), Action::Keep { places: self.kept(&intent, places)? }),
            _ => return Err(no_gate(&intent)),
        };
        let is_plan =
            matches!(action, Action::Approve { part: Part::Plan, .. } | Action::AcceptAsIs { part: Part::Plan, .. });
        self.decision.record(&mut workspace, &mut intent, Draft::new(action))?;
        if is_plan {
            out::line("The plan is approved, and is now to be carried out.");
        }
        progress::after(&intent, Some(&stage));
        Ok(())
    }

    fn kept(&self, intent: &Intent, mut stale: Vec<Place>) -> Result<Vec<Place>> {
        let Some(name) = &self.until else { return Ok(stale) };
        let slug = &intent.state.route.workflow.find(name, |_| true)?.slug;
        match stale.iter().position(|place| place.stage == *slug) {
            Some(0) => {
                return Err(Error::refused(format!("{slug} is the first stale stage")).help("run `git aidlc redo`"));
            }
            Some(first_redone) => stale.truncate(first_redone),
            None => {
                return Err(
                    Error::refused(format!("{slug} is not stale")).help("`git aidlc status` lists those that are")
                );
            }
        }
        Ok(stale)
    }
}

pub fn no_gate(intent: &Intent) -> Error {
    match (intent.state.status(), intent.next()) {
        (_, Next::Work { stage, .. }) => {
            intent.refusal(format!("[event] no gate is open: {} has not been submitted", stage.name))
        }
        (Status::Running, _) => intent.refusal("[event] no gate is open"),
        (status, _) => intent.refusal(format!("[event] no gate is open: the intent is {status}")),
    }
}
