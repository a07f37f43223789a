//! A working tree in which the tool is set up: its branch, its trunk and its policy.

use std::cell::OnceCell;

use fs_err::File;

use super::event_commit::generated;
use super::journal;
use crate::error::{Error, Result};
use crate::git::{Commit, Repo, Snapshot, disk};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{CONFIG, SETTINGS};
use crate::model::names::{Branch, ObjectId};
use crate::model::policy::Policy;
use crate::model::remedy::{Help, Remedy};

/// Every operation starts from a workspace, which is one working tree of a project that uses the tool.
pub struct Workspace {
    /// This is the repository that the working tree belongs to.
    pub repo: Repo,
    /// A detached HEAD has no branch.
    pub branch: Option<Branch>,
    /// This is the commit that is checked out.
    pub head: Commit,
    /// This branch holds the policy.
    pub trunk: Branch,
    /// This working tree's copy of the policy, which an agent can edit. It decides nothing.
    pub(super) own_policy: Policy,
    pub(super) policy: OnceCell<Policy>,
    pub(super) trunk_tips: OnceCell<Vec<ObjectId>>,
    /// A command that writes holds this lock.
    lock: Option<File>,
}

impl Workspace {
    /// Opens the current folder for a command that only reads.
    pub fn open() -> Result<Self> {
        Self::of(Repo::discover()?)
    }

    /// Opens the current folder for a command that writes. It waits for any other, and finishes an interrupted one.
    pub fn open_for_writing() -> Result<Self> {
        Self::open()?.lock()
    }

    /// A branch that was cut before the project had a policy opens too, under the trunk's.
    pub fn of(repo: Repo) -> Result<Self> {
        let adopted_trunk = Self::adopted_trunk(&repo)?;
        let is_adopted = adopted_trunk.is_some();
        let config = match Self::own_config(&repo)? {
            Some(config) => config,
            None if is_adopted => Vec::new(),
            None => {
                let error = Error::cannot_run("git-aidlc is not set up in this repository");
                return Err(error.help(Help::Init));
            }
        };
        let head = Self::read_head(&repo)?;
        let workspace = Self::new(repo, head, adopted_trunk, Policy::parse(&config)?)?;
        if !is_adopted && let Some(named) = workspace.other_trunk_named_here() {
            let cause = format!("{CONFIG} names {named} as the trunk, and this clone's is {}", workspace.trunk);
            return Err(Error::cannot_run(cause).help(Help::InitIfTrunkIs(named.clone())));
        }
        Ok(workspace)
    }

    /// There is none where neither the working tree nor HEAD has any settings.
    fn own_config(repo: &Repo) -> Result<Option<Vec<u8>>> {
        match repo.read_file(CONFIG, CONFIGURATION)? {
            Some(config) => Ok(Some(config)),
            None if repo.exists(SETTINGS) => Ok(Some(Vec::new())),
            None => repo.committed()?.read(CONFIG, CONFIGURATION),
        }
    }

    /// Opens a workspace for hooks, which must work before `init` is committed and while the policy is being mended.
    /// A branch with no commit has none.
    pub fn lenient(repo: Repo) -> Result<Option<Self>> {
        let Some(head) = repo.head()? else { return Ok(None) };
        let head = repo.commit(head)?;
        let policy = sound_policy(repo.read_file(CONFIG, CONFIGURATION))
            .or_else(|| sound_policy(repo.snapshot(head.tree).read(CONFIG, CONFIGURATION)));
        let adopted_trunk = Self::adopted_trunk(&repo)?;
        Self::new(repo, head, adopted_trunk, policy.unwrap_or_default()).map(Some)
    }

    fn new(repo: Repo, head: Commit, adopted_trunk: Option<Branch>, own_policy: Policy) -> Result<Self> {
        let trunk = match adopted_trunk {
            Some(trunk) => trunk,
            None => Self::provisional_trunk(&repo, own_policy.trunk.as_ref())?,
        };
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
        let unborn = || Error::cannot_run("this branch has no commit yet").help(Help::MakeFirstCommit);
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

    /// The branch as a person would name it.
    pub fn branch_name(&self) -> &str {
        self.branch.as_deref().unwrap_or("HEAD")
    }

    /// Commits files as the user would, and catches up. A project's first policy brings the file that marks
    /// what is generated.
    pub fn commit_files(&mut self, paths: &[String], subject: &str) -> Result<()> {
        let is_first_policy = paths.iter().any(|path| path == CONFIG) && !self.committed().has(CONFIG)?;
        let marks = if is_first_policy { generated::write_shared_file(&self.repo)? } else { None };
        let committed = self.repo.commit_files(&[paths, marks.as_slice()].concat(), subject);
        if let (Err(_), Some(marks)) = (&committed, &marks)
            && !self.committed().has(marks)?
        {
            self.repo.remove_file(marks)?;
        }
        committed?;
        self.reload()
    }

    /// The branch on which an event can be committed now.
    pub fn writable_branch(&self) -> Result<&Branch> {
        if let Some(operation) = self.repo.operation_in_progress() {
            return Err(operation.refusal());
        }
        self.branch.as_ref().ok_or_else(|| {
            Error::refused("HEAD is detached, so an event would be on no branch").help(Remedy::NewBranch)
        })
    }
}

/// A policy that is missing or broken gives none. The working tree's own copy decides nothing, so that is safe.
fn sound_policy(config: Result<Option<Vec<u8>>>) -> Option<Policy> {
    Policy::parse(&config.ok()??).ok()
}
