use clap::Args;

use crate::cli::out;
use crate::cli::person::Terminal;
use crate::error::Result;
use crate::intent::Workspace;
use crate::names::layout::APPROVERS;
use crate::proof::forge::Forge;
use crate::proof::keys::DEFAULT_KEY;
use crate::repo::Repo;
use crate::setup::{self, ci};

/// Write .aidlc/ if it is absent, and install the git hooks; in a bare repository, the pre-receive hook
#[derive(Args)]
pub struct Init {
    /// The project's own remote, whose trunk holds the policy; by default upstream if that has one, or else origin
    #[arg(long, value_name = "NAME")]
    remote: Option<String>,
    /// Also write the job that runs `verify` on this forge
    #[arg(long, value_name = "FORGE")]
    ci: Option<Forge>,
    /// Where that job gets git-aidlc; by default where it does now, or else this very release
    #[arg(long, value_name = "URL@REVISION", requires = "ci")]
    verifier: Option<ci::Verifier>,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let mut repo = Repo::discover()?;
        if repo.root().is_ok() {
            setup::record_remote(&repo, self.remote.as_deref())?.iter().for_each(out::line);
            // A repository's settings are read when it is opened.
            repo = Repo::discover()?;
        }
        if let Some(forge) = self.ci {
            ci::write_job(&repo, forge, self.verifier)?.iter().for_each(out::line);
        }
        setup::install(&repo, &may_run)?.iter().for_each(out::line);
        if repo.root().is_ok() {
            super::harness::upgrade(&repo)?;
            super::harness::offer(&repo)?;
            out::next_command(next_command(repo)?);
        }
        Ok(())
    }
}

fn next_command(repo: Repo) -> Result<String> {
    if repo.head()?.is_none() {
        return Ok("git add -A && git commit -m Start && git aidlc keys add".into());
    }
    if repo.config(DEFAULT_KEY).is_none() && !repo.exists(APPROVERS) {
        return Ok("git aidlc keys add".into());
    }
    // A damaged record is no reason for `init` to fail.
    let intent = Workspace::of(repo).and_then(|workspace| workspace.find_intent(None)).ok().flatten();
    Ok(intent.map_or("git aidlc start \"WHAT YOU WANT\"".into(), |intent| intent.next_command()))
}

fn may_run(command: &str) -> bool {
    let question = format!("Should `{command}` have to pass before finished code is put to you?");
    Terminal::attended().is_some_and(|terminal| terminal.confirm(&question).is_ok())
}
