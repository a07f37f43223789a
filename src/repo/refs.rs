//! Branches and revisions.

use std::fmt;

use gix::objs::Kind;

use super::{ObjectId, Repo};
use crate::error::{Context, Error, Result};

/// A branch's name, without `refs/heads/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch(pub String);

impl Branch {
    pub fn full_name(&self) -> String {
        format!("refs/heads/{self}")
    }
}

impl fmt::Display for Branch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Repo {
    fn has_reftable(&self) -> bool {
        self.config("extensions.refStorage").is_some_and(|storage| storage != "files")
    }

    /// None on a detached HEAD.
    pub fn branch(&self) -> Result<Option<Branch>> {
        let name = match self.has_reftable() {
            true => self.git(["symbolic-ref", "-q", "HEAD"]).ask()?,
            false => self.inner.head_name().could_not("read HEAD")?.map(|name| name.to_string()),
        };
        Ok(name.and_then(|name| Some(Branch(name.strip_prefix("refs/heads/")?.into()))))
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
        self.resolve(revision)?.map_or_else(|| self.newest_tip(revision), |id| Ok(Some(id)))?.ok_or_else(|| {
            Error::cannot_run(format!("there is no commit `{revision}` here"))
                .help("check the name, or run `git fetch`")
        })
    }

    /// The branch that a revision such as `main` or `origin/main` names.
    pub fn branch_named_by(&self, revision: &str) -> Result<Option<Branch>> {
        let full = self
            .git(["rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", revision])
            .ask()?;
        if full.is_none() && !self.tips(revision)?.is_empty() {
            return Ok(Some(Branch(revision.into())));
        }
        Ok(full.and_then(|full| {
            let remote = || Some(full.strip_prefix("refs/remotes/")?.split_once('/')?.1);
            full.strip_prefix("refs/heads/").or_else(remote).map(|name| Branch(name.into()))
        }))
    }

    /// Its way out works in a single-branch clone too.
    pub fn no_such_branch(&self, name: &str) -> Error {
        let remote = self.remotes().into_iter().next().unwrap_or_else(|| "REMOTE".into());
        let refspec = crate::text::shell_word(&format!("{name}:refs/remotes/{remote}/{name}"));
        Error::cannot_run(format!("this clone has no branch {name}"))
            .help(format!("run `git fetch {remote} {refspec}`, or name another branch"))
    }

    pub fn remotes(&self) -> Vec<String> {
        self.inner.remote_names().iter().map(ToString::to_string).collect()
    }

    /// The distinct tips of a branch, here first and then on each remote.
    pub fn tips(&self, branch: &str) -> Result<Vec<ObjectId>> {
        let remote = self.remotes().into_iter().map(|remote| format!("refs/remotes/{remote}/{branch}"));
        let mut tips = Vec::new();
        for name in std::iter::once(format!("refs/heads/{branch}")).chain(remote) {
            let tip = self.tip(&name)?.filter(|tip| !tips.contains(tip));
            tips.extend(tip);
        }
        Ok(tips)
    }

    /// The branch's tip here, unless a remote's is ahead of it.
    pub fn newest_tip(&self, branch: &str) -> Result<Option<ObjectId>> {
        let mut newest = None;
        for tip in self.tips(branch)? {
            if newest.map_or(Ok(true), |known| self.is_ancestor(known, tip))? {
                newest = Some(tip);
            }
        }
        Ok(newest)
    }

    /// Every local and fetched branch, by full name, local ones first.
    pub fn branches(&self) -> Result<Vec<(String, ObjectId)>> {
        let listed =
            self.git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes"]).run()?;
        let branches = listed
            .lines()
            .filter_map(|line| line.split_once(' ').and_then(|(id, name)| Some((name.to_owned(), id.parse().ok()?))));
        Ok(branches.filter(|(name, _)| !name.ends_with("/HEAD")).collect())
    }

    /// Moves HEAD's branch, if it still stands at `old`.
    pub fn advance_head(&self, old: ObjectId, new: ObjectId, reason: &str) -> Result<()> {
        let moved = self
            .git(["update-ref", "-m", &format!("aidlc: {reason}"), "HEAD", &new.to_string(), &old.to_string()])
            .run();
        moved.map(drop).map_err(|error| error.help("nothing was changed; run the command again"))
    }

    /// The commits that a merge in progress brings in.
    pub fn merge_heads(&self) -> Vec<ObjectId> {
        let listed = std::fs::read_to_string(self.git_dir().join("MERGE_HEAD")).unwrap_or_default();
        // git runs pre-merge-commit before it writes that file, with a variable named after each commit.
        let named = std::env::vars_os().filter_map(|(name, _)| name.to_str()?.strip_prefix("GITHEAD_")?.parse().ok());
        if listed.is_empty() { named.collect() } else { listed.lines().filter_map(|line| line.parse().ok()).collect() }
    }

    /// The git command, such as `merge`, that has stopped halfway. A revert doesn't count: the waiver
    /// that it needs is made in its midst.
    pub fn operation_in_progress(&self) -> Option<&'static str> {
        let marks = [
            ("MERGE_HEAD", "merge"),
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
        ];
        marks.into_iter().find(|(mark, _)| self.git_dir().join(mark).exists()).map(|(_, command)| command)
    }

    /// For a policy that names no trunk: a usual name, else the remote's default branch, else this one.
    pub fn likely_trunk(&self) -> Result<String> {
        for name in ["main", "master", "trunk"] {
            if !self.tips(name)?.is_empty() {
                return Ok(name.into());
            }
        }
        Ok(self.branch_named_by("origin/HEAD")?.or(self.branch()?).map_or_else(|| "main".into(), |branch| branch.0))
    }
}
