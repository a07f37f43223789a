use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::Action;
use git_aidlc::store::Draft;

use super::jump;
use crate::cli::Which;
use crate::cli::decide::Decision;
use crate::screens::{out, progress};

/// Skip the current stage; unless it is conditional, that takes a person
#[derive(Args)]
pub struct Skip {
    /// Why the stage doesn't apply
    #[arg(value_name = "REASON", required = true)]
    reason: Vec<String>,
    #[command(flatten)]
    decision: Decision,
    #[command(flatten)]
    which: Which,
}

impl Skip {
    pub fn run(self) -> Result<()> {
        let (mut workspace, mut intent) = self.which.write()?;
        let (stage, at) = intent.cursor().ok_or_else(|| intent.refusal("no stage is left to skip"))?;
        let (stage, draft) =
            (stage.clone(), Draft::new(Action::Skip { at: at.clone() }).saying(Some(self.reason.join(" "))));
        if draft.words.is_none() {
            return Err(Error::refused("a skip needs a reason")
                .help("give one, as in `git aidlc skip \"there is no user interface\"`"));
        }
        self.decision.record(&mut workspace, &mut intent, draft)?;
        out::line(format!("Skipped {at}."));
        jump::show_lost_inputs(&intent.state, &[at]);
        progress::after(&intent, Some(&stage));
        Ok(())
    }
}
