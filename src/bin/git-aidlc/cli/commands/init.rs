use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::names::layout::APPROVERS;
use git_aidlc::proof::forge::Forge;
use git_aidlc::proof::keys::DEFAULT_KEY;
use git_aidlc::store::Workspace;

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
    Ok(intent.map_or("git aidlc start \"WHAT YOU WANT\"".into(), |intent| remedies::command(&intent.next_move())))
}

fn may_run(command: &str) -> bool {
    let question = format!("Should `{command}` have to pass before finished code is put to you?");
    Terminal::attended().is_some_and(|terminal| terminal.confirm(&question).is_ok())
}
