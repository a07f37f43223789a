use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::engine::Next;
use git_aidlc::model::secrets;
use git_aidlc::ops::submit;

use crate::cli::Which;
use crate::screens::remedies;
use crate::screens::{out, progress};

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
        let stage = intent.cursor().map(|(stage, _)| stage.clone());
        submit::submit(&mut workspace, &mut intent, self.summary.clone(), remedies::with_command)?;
        match intent.next() {
            Next::Gate { .. } => progress::gate(&intent),
            _ => {
                // With no gate to show it, the summary would be committed unseen.
                if let Some(summary) = &self.summary {
                    out::field("Recorded", secrets::mask(summary));
                }
                progress::after(&intent, stage.as_ref());
            }
        }
        let left_out = stage.map(|stage| submit::left_out(&workspace, &intent.state, &stage)).transpose()?;
        for path in left_out.iter().flatten().take(5) {
            out::warn(format!("{path} has uncommitted changes; to include them, commit them and submit again"));
        }
        Ok(())
    }
}
