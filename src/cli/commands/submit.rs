use clap::Args;

use crate::cli::{Which, out, progress};
use crate::engine::Next;
use crate::error::Result;
use crate::intent::submit;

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
        if stage.is_some_and(|stage| stage.writes_code) {
            let left_out = workspace
                .repo
                .uncommitted(&[])?
                .into_iter()
                .filter(|path| workspace.policy().is_source(path, [&*intent.state.route]));
            left_out.take(5).for_each(|path| {
                out::warn(format!("{path} has uncommitted changes, which are not part of what was submitted"))
            });
        }
        Ok(())
    }
}
