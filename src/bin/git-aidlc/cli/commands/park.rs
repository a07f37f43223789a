use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::text;
use git_aidlc::ops::pause;

use crate::cli::Which;
use crate::screens::out;

/// Pause the intent: no gate passes and no source changes until `resume`
#[derive(Args)]
pub struct Park {
    /// A note for whoever resumes it
    #[arg(value_name = "REASON")]
    reason: Vec<String>,
    #[command(flatten)]
    which: Which,
}

impl Park {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let parked = pause::park(&mut workspace, &mut intent, self.reason.join(" "))?;
        out::line(format!("Parked {}. Push the branch to resume from another clone.", intent.state.route.label));
        if let Some(first) = parked.uncommitted.first() {
            out::warn(format!(
                "work on {} is uncommitted, such as {first}, and a push leaves that behind. To take it along: \
                 `git aidlc resume`, commit it (an unfinished step with `--trailer \"AIDLC-Step: ID wip\"`), and park \
                 again",
                text::counted(parked.uncommitted.len(), "file")
            ));
        }
        out::next_move(&intent.next_move());
        Ok(())
    }
}
