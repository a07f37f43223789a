use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, Evidence};
use git_aidlc::model::names::RecordPath;
use git_aidlc::model::policy::Strength;
use git_aidlc::model::text;
use git_aidlc::store::{Draft, Workspace};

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
        let removes = self.remove;
        let reason = match self.reason.join(" ") {
            reason if !reason.trim().is_empty() => reason,
            _ if !removes.is_empty() => format!("Remove {}", text::listed(&removes)),
            _ => {
                let error = Error::refused("a waiver needs a reason");
                return Err(error.help("give one, as in `git aidlc waive \"only a typo\"`"));
            }
        };
        let carried_files = removes.iter().map(|record| (record.to_string(), None)).collect();
        let draft = Draft { carried_files, ..Draft::new(Action::Waive { removes }) };
        if workspace.policy().least_proof() == Strength::Review && !self.key.has_key(&workspace) {
            workspace.publish(&workspace.prepare_waiver(draft.on(Evidence::Auto).saying(Some(reason)))?)?;
            out::line("Recorded the waiver, unsigned. It counts once a reviewer approves the pull request.");
            return Ok(());
        }
        let mut prepared = workspace.prepare_waiver(draft.on(Evidence::Key).saying(Some(reason)))?;
        self.key.seal(&workspace, &mut prepared, None, self.yes.confirmation())?;
        workspace.publish(&prepared)?;
        out::row(&[(out::GOOD, &"Waived and signed.")]);
        out::next_command("git aidlc verify");
        Ok(())
    }
}
