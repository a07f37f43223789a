//! Branches and revisions.

use std::fmt;

use gix::objs::Kind;

use super::Repo;
use crate::error::{Context, Error, Result};
use crate::names::{Branch, ObjectId};
use crate::text;

/// A local or a fetched branch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BranchRef {
    pub remote: Option<String>,
    pub branch: Branch,
}

/// As a person would type it: `main`, `origin/topic`.
impl fmt::Display for BranchRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.remote {
            Some(remote) => write!(f, "{remote}/{}", self.branch),
            None => self.branch.fmt(f),
        }
    }
}

impl BranchRef {
    /// A remote's name may hold a slash, so the known `remotes` are tried first.
    fn parse(full_name: &str, remotes: &[String]) -> Option<Self> {
        let Some(fetched) = full_name.strip_prefix("refs/remotes/") else {
            return Some(Self { remote: None, branch: Branch::of_ref(full_name)? });
        };
        let known =
            remotes.iter().find_map(|remote| Some((remote.as_str(), fetched.strip_prefix(remote)?.strip_prefix('/')?)));
        let (remote, branch) = known.or(fetched.split_once('/'))?;
        Some(Self { remote: Some(remote.into()), branch: Branch::new(branch) })
    }

    pub fn full_name(&self) -> String {
        format!("refs/{}/{self}", if self.remote.is_some() { "remotes" } else { "heads" })
    }
}

impl Repo {
    fn has_reftable(&self) -> bool {
        self.config("extensions.refStorage").is_some_and(|storage| storage != "files")
    }

    /// None on a detached HEAD.
    pub fn branch(&self) -> Result<Option<Branch>> {
        if self.has_reftable() {
            return self.branch_behind("HEAD");
        }
        Ok(self.inner.head_name().could_not("read HEAD")?.and_then(|name| Branch::of_ref(&name.to_string())))
    }

    /// The branch that a symbolic ref stands for.
    pub fn branch_behind(&self, full_name: &str) -> Result<Option<Branch>> {
        Ok(self.git(["symbolic-ref", "--quiet", full_name]).ask()?.as_deref().and_then(Branch::of_ref))
    }

    /// None on a branch with no commit yet.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        self.tip("HEAD")
    }

    /// What a ref points at, given its full name.
    pub fn tip(&self, name: &str) -> Result<Option<ObjectId>> {
        if self.has_reftable() {
            return self.resolve(name);
        }
        let mut name = name.to_owned();
        for _ in 0..5 {
            let Ok(full) = <&gix::refs::FullNameRef>::try_from(name.as_str()) else { break };
            let found = self.inner.refs.try_find(full.as_partial_name()).could_not(format_args!("read {name}"))?;
            match found.filter(|found| found.name.as_ref() == full).map(|found| found.target) {
                Some(gix::refs::Target::Object(id)) => return Ok(Some(id)),
                Some(gix::refs::Target::Symbolic(next)) => name = next.to_string(),
                None => break,
            }
        }
        Ok(None)
    }

    /// The commit that a revision names, as git reads it.
    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        let wanted = format!("{revision}^{{{}}}", Kind::Commit);
        let git = self.git(["--no-replace-objects", "rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]);
        Ok(git.ask()?.and_then(|id| id.parse().ok()))
    }

    /// A branch that was fetched but never checked out is found too.
    pub fn require(&self, revision: &str) -> Result<ObjectId> {
        let found =
            self.resolve(revision)?.map_or_else(|| self.newest_tip(&Branch::new(revision)), |id| Ok(Some(id)))?;
        let unknown = || Error::cannot_run(format!("there is no commit `{revision}` here"));
        found.ok_or_else(|| unknown().help("check the name, or run `git fetch`"))
    }

    /// The branch that a revision such as `main` or `origin/main` names.
    pub fn branch_named_by(&self, revision: &str) -> Result<Option<Branch>> {
        let full = self
            .git(["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision])
            .ask()?;
        let Some(full) = full else {
            let fetched = Branch::new(revision);
            return Ok((!self.tips(&fetched)?.is_empty()).then_some(fetched));
        };
        Ok(BranchRef::parse(&full, &self.remotes()).map(|found| found.branch))
    }

    /// Its way out works in a single-branch clone too.
    pub fn no_such_branch(&self, name: &Branch) -> Error {
        let remote = self.remote_for(None).map_or_else(|| "REMOTE".into(), |remote| remote.name);
        let refspec = text::shell_word(&format!("{name}:refs/remotes/{remote}/{name}"));
        Error::cannot_run(format!("this clone has no branch {name}"))
            .help(format!("run `git fetch {remote} {refspec}`, or name another branch"))
    }

    /// The distinct tips of a branch, here first and then on each remote.
    pub fn tips(&self, branch: &Branch) -> Result<Vec<ObjectId>> {
        let remote = self.remotes().into_iter().map(|remote| format!("refs/remotes/{remote}/{branch}"));
        let mut tips = Vec::new();
        for name in std::iter::once(branch.full_name()).chain(remote) {
            let tip = self.tip(&name)?.filter(|tip| !tips.contains(tip));
            tips.extend(tip);
        }
        Ok(tips)
    }

    /// The branch's tip here, unless a remote's is ahead of it.
    pub fn newest_tip(&self, branch: &Branch) -> Result<Option<ObjectId>> {
        let mut newest = None;
        for tip in self.tips(branch)? {
            if newest.map_or(Ok(true), |known| self.is_ancestor(known, tip))? {
                newest = Some(tip);
            }
        }
        Ok(newest)
    }

    pub fn require_tip(&self, branch: &Branch) -> Result<ObjectId> {
        self.newest_tip(branch)?.ok_or_else(|| self.no_such_branch(branch))
    }

    /// Every local and fetched branch with its tip, local ones first.
    pub fn branches(&self) -> Result<Vec<(BranchRef, ObjectId)>> {
        let listed =
            self.git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes"]).run()?;
        let (lines, remotes) = (listed.lines().filter(|line| !line.ends_with("/HEAD")), self.remotes());
        let parse = |(id, name): (&str, _)| Some((BranchRef::parse(name, &remotes)?, id.parse().ok()?));
        Ok(lines.filter_map(|line| parse(line.split_once(' ')?)).collect())
    }

    pub fn is_on_a_branch(&self, commit: ObjectId) -> Result<bool> {
        Ok(!self.git(["for-each-ref", "--count=1", "--contains", &commit.to_string(), "refs/heads"]).run()?.is_empty())
    }

    /// Moves HEAD's branch, if it still stands at `old`.
    pub fn advance_head(&self, old: ObjectId, new: ObjectId, reason: &str) -> Result<()> {
        let moved = self
            .git(["update-ref", "-m", &format!("aidlc: {reason}"), "HEAD", &new.to_string(), &old.to_string()])
            .run();
        moved.map(drop).map_err(|error| error.help("nothing was changed; run the command again"))
    }

    /// For a policy that names no trunk: a usual name, else the remote's default branch, else this one.
    pub fn likely_trunk(&self) -> Result<Branch> {
        for name in ["main", "master", "trunk"].map(Branch::new) {
            if !self.tips(&name)?.is_empty() {
                return Ok(name);
            }
        }
        Ok(self.branch_named_by("origin/HEAD")?.or(self.branch()?).unwrap_or_else(|| Branch::new("main")))
    }
}
