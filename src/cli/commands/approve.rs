use clap::Args;

use crate::cli::decide::Decision;
use crate::cli::{Which, progress};
use crate::engine::{Action, Next, Status};
use crate::error::{Error, Result};
use crate::intent::{Draft, Intent};
use crate::submit;

/// Pass the open gate, on the person's latest words or their answer at the terminal
#[derive(Args)]
pub struct Approve {
    /// Accept the work as it is; offered from a stage's third rejection on
    #[arg(long)]
    as_is: bool,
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
            Next::Gate { stage, at, gate } => {
                submit::require_unchanged(&workspace, &intent, stage, &at, gate)?;
                (stage.clone(), if self.as_is { gate.acceptance_as_is(at) } else { gate.approval(at) })
            }
            Next::Stale { stage, places, .. } => (stage.clone(), Action::Keep { places }),
            _ => return Err(no_gate(&intent)),
        };
        self.decision.record(&mut workspace, &mut intent, Draft::new(action))?;
        progress::after(&intent, Some(&stage));
        Ok(())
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
