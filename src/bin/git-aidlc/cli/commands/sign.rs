use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::model::engine::{Action, Evidence};
use git_aidlc::model::names::RecordPath;
use git_aidlc::store::{Draft, Workspace};

use crate::cli::Which;
use crate::cli::signing::{KeyChoice, Yes};
use crate::screens::{damage, out};

/// Show the branch's decisions and work, and sign them with an approval key
#[derive(Args)]
pub struct Sign {
    #[command(flatten)]
    yes: Yes,
    #[command(flatten)]
    key: KeyChoice,
    #[command(flatten)]
    which: Which,
}

impl Sign {
    pub fn run(self) -> Result<()> {
        let mut workspace = Workspace::open_for_writing()?;
        let draft = Draft::new(Action::Sign).on(Evidence::Key);
        match workspace.find_intent(self.which.intent.as_deref())? {
            Some(mut intent) => {
                damage::clash_warning(&workspace, &intent)?.into_iter().for_each(out::warn);
                let mut prepared = workspace.prepare(&intent, workspace.check(&intent, draft)?)?;
                self.key.seal(&workspace, &mut prepared, Some(&intent), self.yes.confirmation())?;
                workspace.advance(&mut intent, &prepared)?;
            }
            None if workspace.changed_records()?.iter().any(RecordPath::is_waiver) => {
                let mut prepared = workspace.prepare_waiver(draft)?;
                self.key.seal(&workspace, &mut prepared, None, self.yes.confirmation())?;
                workspace.publish(&prepared)?;
            }
            None => {
                return Err(Error::refused("[no-intent] this branch has no intent and no waiver to sign")
                    .help("run `git aidlc waive \"REASON\"`"));
            }
        }
        out::row(&[(out::GOOD, &"Signed.")]);
        out::next_command("git aidlc verify");
        Ok(())
    }
}
