use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;

use crate::agents::harness::install::Installer;
use crate::screens::out;
use crate::setup;

/// Undo `init` in this clone; whatever is committed stays
#[derive(Args)]
pub struct Uninstall {}

impl Uninstall {
    pub fn run(self) -> Result<()> {
        let repo = Repo::discover()?;
        setup::uninstall(&repo)?.iter().for_each(out::line);
        if repo.has_working_tree() {
            for name in Installer::of(&repo)?.installed() {
                out::line(format!("The files for {name} stay; `git aidlc harness remove {name}` takes them out"));
            }
        }
        Ok(())
    }
}
