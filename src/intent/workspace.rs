//! A working tree in which the tool is set up: its branch, its trunk and its policy.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs::File;

use serde::{Deserialize, Serialize};

use super::{cache, journal};
use crate::digest::Digest;
use crate::engine::Writer;
use crate::error::{Context, Error, Result};
use crate::limits::CONFIGURATION;
use crate::policy::Policy;
use crate::record::layout::{CONFIG, SETTINGS};
use crate::repo::{Branch, Commit, ObjectId, Repo, Snapshot};
use crate::workflow::{Catalog, built_in_text};
use crate::{disk, text};

pub struct Workspace {
    pub repo: Repo,
    /// None on a detached HEAD.
    pub branch: Option<Branch>,
    pub head: Commit,
    pub trunk: String,
    /// This working tree's copy of the policy, which an agent can edit.
    own_policy: Policy,
    policy: OnceCell<Policy>,
    trunk_tips: OnceCell<Vec<ObjectId>>,
    /// Held by a command that writes.
    lock: Option<File>,
}

#[derive(Serialize, Deserialize)]
struct ForkPoint {
    head: String,
    tips: Vec<String>,
    fork: Option<String>,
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

    pub fn branch_name(&self) -> Option<&str> {
        self.branch.as_ref().map(|branch| branch.0.as_str())
    }

    /// The trunk's local and remote tips both count.
    pub fn trunk_tips(&self) -> Result<&[ObjectId]> {
        if self.trunk_tips.get().is_none() {
            let _ = self.trunk_tips.set(self.repo.tips(&self.trunk)?);
        }
        Ok(self.trunk_tips.get().map_or(&[], Vec::as_slice))
    }

    /// The trunk's policy, so that a branch can't loosen its own rules; until the trunk has a sound
    /// one, this working tree's.
    pub fn policy(&self) -> &Policy {
        let of_trunk = || {
            let tips = self.trunk_tips().ok()?;
            let config_at =
                |tip: &ObjectId| self.repo.snapshot(self.repo.tree_of(*tip).ok()?).read(CONFIG, CONFIGURATION).ok()?;
            let configs: Vec<_> = tips.iter().filter_map(config_at).collect();
            match configs.windows(2).all(|pair| pair[0] == pair[1]) {
                true => Policy::parse(configs.first()?).ok(),
                false => Policy::parse(&config_at(&self.repo.newest_tip(&self.trunk).ok()??)?).ok(),
            }
        };
        self.policy.get_or_init(|| of_trunk().unwrap_or_else(|| self.own_policy.clone()))
    }

    /// Where this branch left the trunk.
    pub fn fork_point(&self) -> Result<Option<ObjectId>> {
        let tips = self.trunk_tips()?;
        if tips.is_empty() || tips.contains(&self.head.id) {
            return Ok(tips.contains(&self.head.id).then_some(self.head.id));
        }
        let (head, names) = (self.head.id.to_string(), tips.iter().map(ObjectId::to_string).collect::<Vec<_>>());
        // One more commit on a branch that is already ahead of the trunk moves nothing.
        let is_current = |known: &ForkPoint| {
            let is_child = matches!(self.head.parents[..], [parent] if known.head.parse().is_ok_and(|head: ObjectId| head == parent))
                && known.fork.as_ref() != Some(&known.head);
            known.tips == names && (known.head == head || is_child)
        };
        let known = cache::read::<ForkPoint>(&self.repo, "fork-point").filter(is_current);
        let fork = match &known {
            Some(known) => known.fork.as_ref().and_then(|fork| fork.parse().ok()),
            None => self.repo.merge_bases(self.head.id, tips)?.first().copied(),
        };
        if known.is_none_or(|known| known.head != head) {
            cache::write(
                &self.repo,
                "fork-point",
                &ForkPoint { head, tips: names, fork: fork.map(|fork| fork.to_string()) },
            );
        }
        Ok(fork)
    }

    /// Differs per clone, working tree and branch, so that audit files never conflict.
    pub fn writer(&self, branch: &str) -> Result<Writer> {
        let file = self.repo.local_file("clone-id");
        let id = match std::fs::read(&file) {
            Ok(id) => id,
            Err(_) => {
                let id = uuid::Uuid::new_v4().simple().to_string().into_bytes();
                disk::replace(&file, &id)?;
                id
            }
        };
        // The folder tells a copied repository from its original.
        let folder = self.repo.git_dir().canonicalize().could_not("find the git folder")?;
        let clone = Digest::of_parts([&id, folder.as_os_str().as_encoded_bytes(), branch.as_bytes()]);
        Ok(Writer::new(&gethostname::gethostname().to_string_lossy(), clone))
    }

    pub fn catalog(&self) -> Result<Catalog> {
        let mut files = BTreeMap::new();
        for folder in ["workflows", "scopes"] {
            for path in self.repo.list_files(&format!("{SETTINGS}/{folder}"))? {
                let content = self.repo.read_file(&path, CONFIGURATION)?.unwrap_or_default();
                files.insert(path[SETTINGS.len() + 1..].to_owned(), content);
            }
        }
        Ok(Catalog::new(files))
    }

    /// A text of `rules/`, such as `roles/developer.md`, unless the team has its own.
    pub fn rule_text(&self, path: &str) -> Result<Option<String>> {
        let own = self.repo.read_file(&format!("{SETTINGS}/rules/{path}"), CONFIGURATION)?;
        let content =
            own.map(|own| text::decode(&own).replace("\r\n", "\n")).or_else(|| built_in_text(path).map(str::to_owned));
        Ok(content.map(|content| content.trim().to_owned()))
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
