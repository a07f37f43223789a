//! Getting onto a branch. It happens wholly or not at all, and writes over nothing that isn't committed.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::{BranchRef, Repo};
use crate::error::{Error, Result};
use crate::model::names::{Branch, ObjectId, paths};
use crate::model::remedy::Help;
use crate::notice::Notice;

const CLEAR_THE_WAY: &str = "commit, stash or move the files in the way, then run the command again";

/// Where a new branch is checked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checkout {
    ThisTree,
    NewWorktree,
}

impl Repo {
    /// Makes a branch at `commit` and checks it out. Returns the new working tree, if any: it
    /// stands beside this one.
    pub(crate) fn branch_off(&self, branch: &Branch, commit: ObjectId, checkout: Checkout) -> Result<Option<PathBuf>> {
        self.require_room_for(branch)?;
        let start = commit.to_string();
        let made = match checkout {
            Checkout::ThisTree => {
                self.run_switch(branch, commit, &["--no-track", "--create", branch, &start]).map(|()| None)
            }
            Checkout::NewWorktree => self.add_worktree(branch, &["-b", branch], &start).map(Some),
        };
        // git may have made the branch before it failed.
        if made.is_err() && self.tip(&branch.full_name())? == Some(commit) {
            self.delete_branch(branch)?;
        }
        made
    }

    /// git keeps branches as files in folders, so `aidlc` and `aidlc/anything` can't both exist.
    fn require_room_for(&self, branch: &Branch) -> Result<()> {
        let folders = branch.match_indices('/').map(|(end, _)| Branch::new(&branch[..end]));
        for other in folders.chain([branch.clone()]) {
            if self.tip(&other.full_name())?.is_some() {
                return Err(Error::refused(format!("the branch {other} is in the way of the new branch {branch}"))
                    .help(Help::MoveBranchAside(other)));
            }
        }
        Ok(())
    }

    /// Checks a local branch out in a new working tree beside this one.
    pub(crate) fn check_out_beside(&self, branch: &Branch) -> Result<PathBuf> {
        self.add_worktree(branch, &[], branch)
    }

    /// Returns the folder of the new working tree.
    fn add_worktree(&self, branch: &Branch, options: &[&str], start: &str) -> Result<PathBuf> {
        let root = self.root()?;
        let project = root.file_name().unwrap_or_default().display();
        let folder = root.with_file_name(format!("{project}-{}", paths::name(branch)));
        let git = self.git(["worktree", "add", "--quiet"]).args(options).args([folder.as_os_str(), start.as_ref()]);
        if let Err(failure) = git.run() {
            // git also fails where only the post-checkout hook did, and the working tree is then complete.
            if !folder.is_dir() || self.other_worktree_on(branch)?.is_none() {
                return Err(failure.help("put that right, then run the command again"));
            }
            Notice::FailedAfterCheckout(failure.to_string()).tell();
        }
        Ok(folder)
    }

    /// The folder of the working tree, other than this one, that has `branch` checked out.
    pub(crate) fn other_worktree_on(&self, branch: &Branch) -> Result<Option<PathBuf>> {
        if self.branch()?.as_ref() == Some(branch) {
            return Ok(None);
        }
        let listed = self.git(["worktree", "list", "--porcelain", "-z"]).bytes()?;
        let wanted = format!("branch {}", branch.full_name());
        let mut folder = None;
        for line in listed.split_str("\0") {
            if let Some(path) = line.strip_prefix(b"worktree ") {
                folder = Some(path.to_path_lossy().into_owned());
            } else if line == wanted.as_bytes() {
                return Ok(folder);
            }
        }
        Ok(None)
    }

    pub(crate) fn switch(&self, branch: &Branch) -> Result<()> {
        if let Some(folder) = self.other_worktree_on(branch)? {
            let error = Error::refused(format!("{branch} is checked out in the working tree {}", folder.display()));
            if !folder.is_dir() {
                return Err(error.help(Help::PruneWorktrees));
            }
            return Err(error.help(Help::GoOnIn(folder)));
        }
        self.run_switch(branch, self.require(&branch.full_name())?, &["--no-guess", "--", branch])
    }

    /// Checks out the local branch of that name, which is made to track `wanted` if there is none.
    pub(crate) fn follow(&self, wanted: &BranchRef) -> Result<()> {
        if self.tip(&wanted.branch.full_name())?.is_some() {
            return self.switch(&wanted.branch);
        }
        self.require_room_for(&wanted.branch)?;
        let upstream = wanted.full_name();
        self.run_switch(&wanted.branch, self.require(&upstream)?, &["--create", &wanted.branch, "--track", &upstream])
    }

    /// Makes the local branch of the same name track `upstream`.
    pub(crate) fn set_upstream(&self, upstream: &BranchRef) -> Result<()> {
        self.git(["branch", "--quiet", "--set-upstream-to", &upstream.full_name(), &upstream.branch]).run()
    }

    fn run_switch(&self, branch: &Branch, commit: ObjectId, arguments: &[&str]) -> Result<()> {
        if let Some(operation) = self.operation_in_progress() {
            return Err(operation.refusal());
        }
        if self.is_sparse() {
            self.require_nothing_in_the_way_of(commit)?;
        }
        // By default git writes over an ignored file without a word.
        let switched = self.git(["switch", "--quiet", "--no-overwrite-ignore"]).args(arguments).run();
        let Err(failure) = switched else { return Ok(()) };
        // git passes on the exit status of a post-checkout hook, which runs when all is done.
        if self.branch()?.as_ref() == Some(branch) {
            Notice::FailedAfterCheckout(failure.to_string()).tell();
            return Ok(());
        }
        if self.undo_half_a_switch(commit)? {
            return Err(failure.help("nothing was changed; put that right, then run the command again"));
        }
        Err(Error::refused(failure).help(CLEAR_THE_WAY))
    }

    /// In a sparse checkout, git writes over an untracked file that `commit` has too, whatever it is told.
    fn require_nothing_in_the_way_of(&self, commit: ObjectId) -> Result<()> {
        let Some(head) = self.head()? else { return Ok(()) };
        for change in self.diff(self.tree_of(head)?, self.tree_of(commit)?)? {
            let (None, Some(arriving)) = (change.old, change.new) else { continue };
            if !self.root()?.join(&change.path).is_file() {
                continue;
            }
            let present = self.snapshot_files(std::slice::from_ref(&change.path))?;
            if present.iter().any(|(_, file)| file.is_some_and(|file| file.id != arriving.id)) {
                let error = Error::refused(format!("{} isn't committed, and would be written over", change.path));
                return Err(error.help(CLEAR_THE_WAY));
            }
        }
        Ok(())
    }

    /// git brings the files of `commit` in before it moves any ref, and leaves them staged if that
    /// then fails. Returns whether it had got so far.
    fn undo_half_a_switch(&self, commit: ObjectId) -> Result<bool> {
        let Some(head) = self.head()? else { return Ok(false) };
        let tree = self.tree_of(commit)?;
        let to_bring = self.diff(self.tree_of(head)?, tree)?;
        let not_brought: HashSet<_> = self.staged_changes(tree)?.into_iter().map(|change| change.raw_path).collect();
        if to_bring.iter().any(|change| not_brought.contains(&change.raw_path)) {
            return Ok(false);
        }
        // This is the same switch in reverse, so it too carries the person's own changes along.
        self.git(["read-tree", "-m", "-u", &commit.to_string(), &head.to_string()]).run()?;
        Ok(true)
    }

    /// Moves the commits after `since` onto `onto`. Where they conflict, it gives up and says why.
    pub(crate) fn rebase(&self, since: ObjectId, onto: ObjectId) -> Result<Option<Error>> {
        // Giving up must never abort a rebase that the person began.
        if let Some(operation) = self.operation_in_progress() {
            return Err(operation.refusal());
        }
        let latest_stash = self.tip("refs/stash")?;
        let rebase = self.git(["rebase", "--quiet", "--autostash", "--no-update-refs", "--onto"]);
        if let Err(conflict) = rebase.args([onto.to_string(), since.to_string()]).run() {
            // Where a hook refused the rebase, there is nothing to abort.
            if self.operation_in_progress().is_some() {
                self.git(["rebase", "--abort"]).run()?;
            }
            return Ok(Some(conflict));
        }
        if self.tip("refs/stash")? != latest_stash {
            Notice::ChangesStashed.tell();
        }
        Ok(None)
    }

    pub(crate) fn delete_branch(&self, branch: &Branch) -> Result<()> {
        self.git(["branch", "--delete", "--force", branch]).run()
    }
}
