use clap::Args;

use crate::cli::out;
use crate::cli::person::Terminal;
use crate::error::Result;
use crate::names::layout::APPROVERS;
use crate::proof::forge::Forge;
use crate::proof::keys::DEFAULT_KEY;
use crate::repo::Repo;
use crate::setup::{self, ci};

/// Write .aidlc/ if it is absent, and install the git hooks; in a bare repository, the pre-receive hook
#[derive(Args)]
pub struct Init {
    /// Also write the job that runs `verify` on this forge
    #[arg(long, value_name = "FORGE")]
    ci: Option<Forge>,
    /// Where that job gets git-aidlc; by default this very release
    #[arg(long, value_name = "URL@REVISION", requires = "ci")]
    verifier: Option<ci::Verifier>,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let repo = Repo::discover()?;
        if let Some(forge) = self.ci {
            ci::write_job(repo.root()?, forge, self.verifier)?.iter().for_each(out::line);
        }
        setup::install(&repo, &may_run)?.iter().for_each(out::line);
        if repo.root().is_ok() {
            super::harness::offer(&repo)?;
            out::next_command(match repo.head()? {
                None => "git add -A && git commit -m Start && git aidlc keys add",
                Some(_) if repo.config(DEFAULT_KEY).is_none() && !repo.exists(APPROVERS) => "git aidlc keys add",
                Some(_) => "git aidlc start \"WHAT YOU WANT\"",
            });
        }
        Ok(())
    }
}

fn may_run(command: &str) -> bool {
    let question = format!("Should `{command}` have to pass before the Build and Test gate opens?");
    Terminal::attended().is_some_and(|terminal| terminal.confirm(&question).is_ok())
}
