use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::ops::checkup::{self, Forge};

use crate::cli::choices;
use crate::cli::terminal::Terminal;
use crate::screens::out;
use crate::screens::remedies;
use crate::setup::{self, ci};

/// Write .aidlc/ if it is absent, and install the git hooks; in a bare repository, the pre-receive hook
#[derive(Args)]
pub struct Init {
    /// The project's own remote, whose trunk holds the policy; by default upstream if that has one, or else origin
    #[arg(long, value_name = "NAME")]
    remote: Option<String>,
    /// Also write the job that runs `verify` on this forge
    #[arg(long, value_name = "FORGE", value_parser = choices::forge())]
    ci: Option<Forge>,
    /// Where that job gets git-aidlc; by default where it does now, or else this very release
    #[arg(long, value_name = "URL@REVISION", requires = "ci")]
    verifier: Option<ci::Verifier>,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let mut repo = Repo::discover()?;
        if repo.has_working_tree() {
            if let Some(line) = setup::record_remote(&repo, self.remote.as_deref())? {
                out::line(line);
            }
            // A repository's settings are read when it is opened.
            repo = Repo::discover()?;
        }
        if let Some(forge) = self.ci {
            ci::write_job(&repo, forge, self.verifier)?.iter().for_each(out::line);
        }
        setup::install(&repo, &may_run)?.iter().for_each(out::line);
        if repo.has_working_tree() {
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
    if checkup::needs_first_key(&repo) {
        return Ok("git aidlc keys add".into());
    }
    match Workspace::of(repo).and_then(|workspace| workspace.find_intent(None)) {
        Ok(Some(intent)) => Ok(remedies::command(&intent.next_move())),
        // A damaged record is no reason for `init` to fail.
        Ok(None) | Err(_) => Ok("git aidlc start \"WHAT YOU WANT\"".into()),
    }
}

/// Anything but a yes, and having nobody to ask, leaves the command out of the policy.
fn may_run(command: &str) -> bool {
    let question = format!("Should `{command}` have to pass before finished code is put to you?");
    Terminal::attended().is_some_and(|terminal| terminal.confirm(&question).is_ok())
}
