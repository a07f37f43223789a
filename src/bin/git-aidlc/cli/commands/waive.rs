use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::model::names::RecordPath;
use git_aidlc::ops::sign::{self, WaiverProof};

use crate::cli::decide;
use crate::cli::signing::{KeyChoice, Yes};
use crate::screens::out;

/// Sign a change that needs no intent: a typo, a revert, a backport, a change of policy
#[derive(Args)]
pub struct Waive {
    /// Why it needs none
    #[arg(value_name = "REASON", required_unless_present = "remove")]
    reason: Vec<String>,
    /// Permit the removal of this whole record, as a revert does, and remove it if it is still there
    #[arg(long, value_name = "RECORD")]
    remove: Vec<RecordPath>,
    #[command(flatten)]
    yes: Yes,
    #[command(flatten)]
    key: KeyChoice,
}

impl Waive {
    pub fn run(self) -> Result<()> {
        let mut workspace = Workspace::open_for_writing()?;
        let response = sign::waive(&mut workspace, &self.reason.join(" "), self.remove, self.key.options())?;
        match decide::settle_with(response, self.yes.consent())? {
            WaiverProof::AwaitedReview => {
                out::line("Recorded the waiver, unsigned. It counts once a reviewer approves the pull request.");
            }
            WaiverProof::Signature => {
                out::row(&[(out::GOOD, &"Waived and signed.")]);
                out::next_command("git aidlc verify");
            }
        }
        Ok(())
    }
}
