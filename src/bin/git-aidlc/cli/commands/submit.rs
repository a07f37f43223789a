use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::engine::Next;
use git_aidlc::model::secrets;
use git_aidlc::ops::one_page;
use git_aidlc::ops::submit::{self, SubmitOptions};

use crate::cli::Which;
use crate::screens::{self, out, progress, remedies};

const MOST_WARNINGS: usize = 5;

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
        let options = SubmitOptions {
            summary: self.summary.clone(),
            // Our own output may be parsed, so theirs goes beside it.
            command_output: &|| std::io::stderr().into(),
            word_slip: remedies::with_command,
        };
        let submitted = submit::submit(&mut workspace, &mut intent, options)?;
        if let Next::Gate { .. } = intent.next() {
            progress::gate(&intent);
            if let Some(page) = one_page::at_gate(&workspace, &intent)? {
                screens::one_page::show(&page);
            }
        } else {
            // With no gate to show it, the summary would be committed unseen.
            if let Some(summary) = &self.summary {
                out::field("Recorded", secrets::mask(summary));
            }
            progress::after(&intent, Some(&submitted.stage));
        }
        for path in submitted.left_out.iter().take(MOST_WARNINGS) {
            out::warn(format!("{path} has uncommitted changes; to include them, commit them and submit again"));
        }
        Ok(())
    }
}
