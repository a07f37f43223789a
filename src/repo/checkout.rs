//! Getting onto a branch.

use std::path::PathBuf;

use super::{BranchRef, Repo};
use crate::error::{Error, Result};
use crate::names::{Branch, ObjectId, paths};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checkout {
    ThisTree,
    NewWorktree,
}

impl Repo {
    /// Makes a branch at `commit` and checks it out. Returns the new working tree, if any: it
    /// stands beside this one.
    pub fn branch_off(&self, branch: &Branch, commit: ObjectId, checkout: Checkout) -> Result<Option<PathBuf>> {
        let commit = commit.to_string();
        if checkout == Checkout::ThisTree {
            return self.run_switch(&["--no-track", "--create", branch, &commit]).map(|()| None);
        }
        let root = self.root()?;
        let project = root.file_name().unwrap_or_default().display();
        let folder = root.with_file_name(format!("{project}-{}", paths::name(branch)));
        self.git(["worktree", "add", "--quiet", "-b", branch]).args([folder.as_os_str(), commit.as_ref()]).run()?;
        Ok(Some(folder))
    }

    pub fn switch(&self, branch: &Branch) -> Result<()> {
        self.run_switch(&["--no-guess", "--", branch])
    }

    /// Checks out the local branch of that name, which is made to track `wanted` if there is none.
    pub fn follow(&self, wanted: &BranchRef) -> Result<()> {
        if self.tip(&wanted.branch.full_name())?.is_some() {
            return self.switch(&wanted.branch);
        }
        self.run_switch(&["--create", &wanted.branch, "--track", &wanted.full_name()])
    }

    /// For the local branch of the same name.
    pub fn set_upstream(&self, upstream: &BranchRef) -> Result<()> {
        self.git(["branch", "--quiet", "--set-upstream-to", &upstream.full_name(), &upstream.branch]).run().map(drop)
    }

    fn run_switch(&self, arguments: &[&str]) -> Result<()> {
        let switched = self.git(["switch", "--quiet"]).args(arguments).run().map(drop);
        switched.map_err(|error| Error::refused(error).help("commit or stash your changes, then run the command again"))
    }

    /// Moves the commits after `since` onto `onto`. Where they conflict, it gives up and says why.
    pub fn rebase(&self, since: ObjectId, onto: ObjectId) -> Result<Option<Error>> {
        let rebase = self.git(["rebase", "--quiet", "--autostash", "--no-update-refs", "--onto"]);
        let Err(conflict) = rebase.args([onto.to_string(), since.to_string()]).run() else { return Ok(None) };
        self.git(["rebase", "--abort"]).ask()?;
        Ok(Some(conflict))
    }

    pub fn delete_branch(&self, branch: &Branch) -> Result<()> {
        self.git(["branch", "--delete", "--force", branch]).run().map(drop)
    }
}
