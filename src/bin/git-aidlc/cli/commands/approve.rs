use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, Next, State, Status, words};
use git_aidlc::model::finding::Rule;
use git_aidlc::model::names::Place;
use git_aidlc::model::text;
use git_aidlc::model::workflow::Part;
use git_aidlc::ops::submit;
use git_aidlc::store::{Draft, Intent};

use crate::cli::Which;
use crate::cli::decide::Decision;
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
    which: Which,
}

impl Approve {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        workspace.require_writable(&intent)?;
        let (stage, action, redone) = match intent.next() {
            Next::Gate { .. } if self.until.is_some() => {
                return Err(intent.refusal("--until is for stale stages, and this is an open gate"));
            }
            Next::Gate { stage, at, gate } => {
                submit::require_unchanged(&workspace, &intent, stage, &at, gate)?;
                (stage.clone(), if self.as_is { gate.acceptance_as_is(at) } else { gate.approval(at) }, None)
            }
            Next::Stale { stage, mut places, .. } => {
                let end = self.until.as_ref().map(|name| position(&intent.state, &places, name)).transpose()?;
                let redone = end.and_then(|end| places.drain(end..).next());
                (stage.clone(), Action::Keep { places }, redone)
            }
            _ => return Err(no_gate(&intent)),
        };
        let is_plan =
            matches!(action, Action::Approve { part: Part::Plan, .. } | Action::AcceptAsIs { part: Part::Plan, .. });
        self.decision.record(&mut workspace, &mut intent, Draft::new(action))?;
        // One that waits for an unfinished unit stays stale until its turn.
        if let Some(to) = redone.filter(|place| intent.state.is_reached(place)) {
            workspace.record(&mut intent, Draft::new(Action::JumpBack { to }))?;
        }
        if is_plan {
            out::line("The plan is approved, and is now to be carried out.");
        }
        progress::after(&intent, Some(&stage));
        Ok(())
    }
}

/// Of the stale stage that is to be redone, with at least one to keep before it.
fn position(state: &State, stale: &[Place], name: &str) -> Result<usize> {
    let (cause, help) = match stale.iter().position(|place| words::says(name, words::names_of_place(state, place))) {
        Some(0) => (format!("{} is the first stale stage", stale[0]), "run `git aidlc redo`".into()),
        Some(position) => return Ok(position),
        None => (format!("{name} is not stale"), format!("name one of {}", text::listed(stale))),
    };
    Err(Error::refused(cause).help(help))
}

pub fn no_gate(intent: &Intent) -> Error {
    match (intent.state.status(), intent.next()) {
        (_, Next::Work { stage, .. }) => {
            intent.refusal(format!("no gate is open: {} has not been submitted", stage.name)).by_rule(Rule::Event)
        }
        (Status::Running, _) => intent.refusal("no gate is open").by_rule(Rule::Event),
        (status, _) => intent.refusal(format!("no gate is open: the intent is {status}")).by_rule(Rule::Event),
    }
}
