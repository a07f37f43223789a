use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::ops::sign;

use crate::cli::Which;
use crate::cli::signing::{self, KeyChoice, Yes};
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
        let mut intent = workspace.find_intent(self.which.intent.as_deref())?;
        if let Some(intent) = &intent
            && let Some(warning) = damage::clash_warning(&workspace, intent)?
        {
            out::warn(warning);
        }
        signing::answer(sign::sign(&mut workspace, intent.as_mut(), self.key.options())?, self.yes.consent())?;
        out::row(&[(out::GOOD, &"Signed.")]);
        out::next_command("git aidlc verify");
        Ok(())
    }
}
