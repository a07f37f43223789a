use clap::Args;

use crate::cli::{Which, out, progress};
use crate::engine::Next;
use crate::error::Result;
use crate::intent::{Intent, Workspace};
use crate::submit;
use crate::workflow::Stage;

/// Commit the stage's artifacts and open its gate
#[derive(Args)]
pub struct Submit {
    /// What was made, in a sentence or two, for the person at the gate
    #[arg(long, short = 'm', value_name = "TEXT")]
    summary: Option<String>,
    #[command(flatten)]
    which: Which,
}

impl Submit {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let stage = intent.state.cursor(intent.unit.as_ref()).map(|(stage, _)| stage.clone());
        submit::submit(&mut workspace, &mut intent, self.summary)?;
        match intent.next() {
            Next::Gate { .. } => progress::gate(&intent),
            _ => progress::after(&intent, stage.as_ref()),
        }
        stage.map_or(Ok(()), |stage| warn_of_left_out(&workspace, &intent, &stage))
    }
}

/// Only stages that may change more than their artifacts pay for a look at the whole working tree.
fn warn_of_left_out(workspace: &Workspace, intent: &Intent, stage: &Stage) -> Result<()> {
    let (state, route) = (&intent.state, &*intent.state.route);
    let has_more =
        stage.writes_code || stage.produces.is_empty() || state.allows_code_at(Some(&(stage, stage.place(None))));
    if !has_more {
        return Ok(());
    }
    let is_work = |path: &String| {
        workspace.policy().is_source(path, [route])
            || route.workflow.guidance.iter().any(|folder| path.starts_with(folder))
    };
    for path in workspace.repo.uncommitted(&[])?.into_iter().filter(is_work).take(5) {
        out::warn(format!("{path} has uncommitted changes; to include them, commit them and submit again"));
    }
    Ok(())
}
