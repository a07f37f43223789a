//! A working tree in which the tool is set up: its branch, its trunk and its policy.

use std::cell::OnceCell;

use fs_err::File;

use super::journal;
use crate::disk;
use crate::error::{Error, Result};
use crate::limits::CONFIGURATION;
use crate::names::layout::{CONFIG, SETTINGS};
use crate::names::{Branch, ObjectId};
use crate::policy::Policy;
use crate::repo::{Commit, Repo, Snapshot};

pub struct Workspace {
    pub repo: Repo,
    /// None on a detached HEAD.
    pub branch: Option<Branch>,
    pub head: Commit,
    pub trunk: Branch,
    /// This working tree's copy of the policy, which an agent can edit.
    pub(super) own_policy: Policy,
    pub(super) policy: OnceCell<Policy>,
    pub(super) trunk_tips: OnceCell<Vec<ObjectId>>,
    /// Held by a command that writes.
    lock: Option<File>,
}

impl Workspace {
    /// For a command that only reads.
    pub fn open() -> Result<Self> {
        Self::of(Repo::discover()?)
    }

    /// For a command that writes: waits for any other, and finishes an interrupted one.
    pub fn open_for_writing() -> Result<Self> {
        Self::open()?.lock()
    }

    pub fn of(repo: Repo) -> Result<Self> {
        let head = Self::read_head(&repo);
        let committed = || head.as_ref().map_or(Ok(None), |head| repo.snapshot(head.tree).read(CONFIG, CONFIGURATION));
        let config = match repo.read_file(CONFIG, CONFIGURATION)? {
            Some(config) => config,
            None if repo.exists(SETTINGS) => Vec::new(),
            None => committed()?.ok_or_else(|| {
                Error::cannot_run("git-aidlc is not set up in this repository").help("run `git aidlc init`")
            })?,
        };
        Self::with_policy(repo, head?, Policy::parse(&config)?)
    }

    /// For hooks, which must work before `init` is committed and while the policy is being mended.
    /// None on a branch with no commit.
    pub fn lenient(repo: Repo) -> Result<Option<Self>> {
        let Some(head) = repo.head()?.map(|id| repo.commit(id)).transpose()? else { return Ok(None) };
        let on_disk = repo.read_file(CONFIG, CONFIGURATION).ok().flatten();
        let parse = |config: Option<Vec<u8>>| Policy::parse(&config?).ok();
        let policy = parse(on_disk).or_else(|| parse(repo.snapshot(head.tree).read(CONFIG, CONFIGURATION).ok()?));
        Self::with_policy(repo, head, policy.unwrap_or_default()).map(Some)
    }

    fn with_policy(repo: Repo, head: Commit, own_policy: Policy) -> Result<Self> {
        let trunk = own_policy.trunk.clone().map_or_else(|| repo.likely_trunk(), Ok)?;
        Ok(Self {
            branch: repo.branch()?,
            head,
            trunk,
            own_policy,
            policy: OnceCell::new(),
            trunk_tips: OnceCell::new(),
            lock: None,
            repo,
        })
    }

    fn read_head(repo: &Repo) -> Result<Commit> {
        let unborn = || {
            Error::cannot_run("this branch has no commit yet")
                .help("make a first one: `git add -A && git commit -m \"Start\"`")
        };
        repo.commit(repo.head()?.ok_or_else(unborn)?)
    }

    pub fn lock(mut self) -> Result<Self> {
        self.lock = Some(disk::lock(&self.repo.local_file("lock"))?);
        journal::finish_interrupted(&self.repo)?;
        self.reload()?;
        Ok(self)
    }

    /// Catches up after HEAD has moved.
    pub fn reload(&mut self) -> Result<()> {
        self.branch = self.repo.branch()?;
        self.head = Self::read_head(&self.repo)?;
        self.trunk_tips.take();
        self.policy.take();
        Ok(())
    }

    pub fn committed(&self) -> Snapshot<'_> {
        self.repo.snapshot(self.head.tree)
    }

    pub fn is_on(&self, branch: &Branch) -> bool {
        self.branch.as_ref() == Some(branch)
    }

    /// For showing.
    pub fn branch_name(&self) -> &str {
        self.branch.as_deref().unwrap_or("HEAD")
    }

    /// Commits files as the user would, and catches up.
    pub fn commit_files(&mut self, paths: &[String], subject: &str) -> Result<()> {
        self.repo.commit_files(paths, subject)?;
        self.reload()
    }

    /// The branch on which an event can be committed now.
    pub fn writable_branch(&self) -> Result<&Branch> {
        if let Some(operation) = self.repo.operation_in_progress() {
            let error = Error::refused(format!("a {operation} is in progress"));
            return Err(error.help(format!(
                "finish it with `git {operation} --continue`, or give it up with `git {operation} --abort`"
            )));
        }
        self.branch.as_ref().ok_or_else(|| {
            Error::refused("HEAD is detached, so an event would be on no branch").help("run `git switch -c NAME`")
        })
    }
}
