//! Branches and revisions.

use std::fmt;

use gix::refs::{FullNameRef, Target};

use super::Repo;
use crate::error::{Context, Error, Result};
use crate::model::names::{Branch, ObjectId};
use crate::model::remedy::Help;

/// git follows this many symbolic refs in a row, and no more.
const MOST_LINKS: usize = 5;

/// A local or a fetched branch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BranchRef {
    pub remote: Option<String>,
    pub branch: Branch,
}

/// A branch is shown as a person would type it: `main`, `origin/topic`.
impl fmt::Display for BranchRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.remote {
            Some(remote) => write!(f, "{remote}/{}", self.branch),
            None => self.branch.fmt(f),
        }
    }
}

impl BranchRef {
    pub(crate) fn fetched(remote: &str, branch: &Branch) -> Self {
        Self { remote: Some(remote.into()), branch: branch.clone() }
    }

    /// A remote's name may hold a slash, so the known `remotes` are tried first.
    fn parse(full_name: &str, remotes: &[String]) -> Option<Self> {
        let Some(fetched) = full_name.strip_prefix("refs/remotes/") else {
            return Some(Self { remote: None, branch: Branch::of_ref(full_name)? });
        };
        for remote in remotes {
            if let Some(rest) = fetched.strip_prefix(remote)
                && let Some(branch) = rest.strip_prefix('/')
            {
                return Some(Self { remote: Some(remote.clone()), branch: Branch::new(branch) });
            }
        }
        let (remote, branch) = fetched.split_once('/')?;
        Some(Self { remote: Some(remote.into()), branch: Branch::new(branch) })
    }

    pub(crate) fn full_name(&self) -> String {
        format!("refs/{}/{self}", if self.remote.is_some() { "remotes" } else { "heads" })
    }
}

impl Repo {
    fn has_reftable(&self) -> bool {
        self.config("extensions.refStorage").is_some_and(|storage| storage != "files")
    }

    /// The branch that is checked out. A detached HEAD has none.
    pub(crate) fn branch(&self) -> Result<Option<Branch>> {
        if self.has_reftable() {
            return self.branch_behind("HEAD");
        }
        Ok(self.inner.head_name().could_not("read HEAD")?.and_then(|name| Branch::of_ref(&name.to_string())))
    }

    /// The branch that a symbolic ref stands for.
    pub(crate) fn branch_behind(&self, full_name: &str) -> Result<Option<Branch>> {
        Ok(self.git(["symbolic-ref", "--quiet", full_name]).ask()?.as_deref().and_then(Branch::of_ref))
    }

    /// The commit that is checked out. A new repository has none yet.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        self.tip("HEAD")
    }

    /// What a ref points at, given its full name.
    pub(crate) fn tip(&self, name: &str) -> Result<Option<ObjectId>> {
        if self.has_reftable() {
            return self.resolve(name);
        }
        let mut name = name.to_owned();
        for _ in 0..MOST_LINKS {
            match self.target_of(&name)? {
                Some(Target::Object(id)) => return Ok(Some(id)),
                Some(Target::Symbolic(next)) => name = next.to_string(),
                None => break,
            }
        }
        Ok(None)
    }

    /// Reads the ref that has exactly this name. No ref can have a name that git forbids.
    fn target_of(&self, name: &str) -> Result<Option<Target>> {
        let Ok(full) = <&FullNameRef>::try_from(name) else { return Ok(None) };
        // gix also tries the name as an abbreviation, which could find a tag or a branch called `refs/heads/main`.
        match self.inner.refs.try_find(full.as_partial_name()).could_not(format_args!("read {name}"))? {
            Some(found) if found.name.as_ref() == full => Ok(Some(found.target)),
            _ => Ok(None),
        }
    }

    /// The commit that a revision names, as git reads it.
    fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        let Some(id) = self.rev_parse(&[], &format!("{revision}^{{commit}}"))? else { return Ok(None) };
        // What is no id, such as git's answer to `^main`, names no commit.
        Ok(id.parse().ok())
    }

    fn rev_parse(&self, options: &[&str], revision: &str) -> Result<Option<String>> {
        let git = self.git(["--no-replace-objects", "rev-parse", "--verify", "--quiet"]).args(options);
        match git.args(["--end-of-options", revision]).ask() {
            // git gives up on `@{upstream}` where there is none, and on `@{99}` beyond the end of the reflog.
            Err(_) if revision.contains("@{") => Ok(None),
            answer => answer,
        }
    }

    /// Finds the commit that a person named. A branch of the project's that was only fetched is found too.
    pub fn require(&self, revision: &str) -> Result<ObjectId> {
        let found = match self.resolve(&self.past_tags(revision)?)? {
            Some(commit) => Some(commit),
            None => self.newest_tip(&Branch::new(revision))?,
        };
        let unknown = || Error::cannot_run(format!("there is no commit `{revision}` here"));
        found.ok_or_else(|| unknown().help(Help::CheckRevision))
    }

    /// The revision with its branch spelled in full, where a tag has the same name. git would take the tag, and
    /// fetching a fork brings in whatever tags the fork has, `main` and `origin/main` included.
    fn past_tags(&self, revision: &str) -> Result<String> {
        let (name, steps) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
        let is_never_a_tag = name == "HEAD" || name.parse::<ObjectId>().is_ok();
        if is_never_a_tag || self.tip(&format!("refs/tags/{name}"))?.is_none() {
            return Ok(revision.into());
        }
        let mut branches = vec![format!("refs/heads/{name}"), format!("refs/remotes/{name}")];
        if let Some(remote) = self.project_remote()? {
            branches.push(format!("refs/remotes/{remote}/{name}"));
        }
        for branch in branches {
            if self.tip(&branch)?.is_some() {
                return Ok(branch + steps);
            }
        }
        Ok(revision.into())
    }

    /// The branch that a revision such as `main` or `origin/main` names.
    pub fn branch_named_by(&self, revision: &str) -> Result<Option<Branch>> {
        let spelled = self.past_tags(revision)?;
        let Some(full) = self.rev_parse(&["--symbolic-full-name"], &spelled)? else {
            let fetched = Branch::new(revision);
            return Ok(self.published_tip(&fetched)?.map(|_| fetched));
        };
        Ok(BranchRef::parse(&full, &self.remotes()).map(|found| found.branch))
    }

    pub(crate) fn no_such_branch(&self, name: &Branch) -> Error {
        // If the refs can't be read, the plainer error below is still true.
        if let Ok(Some(remote)) = self.remote_with_unknown_trunk() {
            return Error::cannot_run(format!("this clone has no branch {name}, and hasn't fetched {remote}'s trunk"))
                .help(Help::FetchTrunk { remote });
        }
        let remote = self.remote_for(None).map(|remote| remote.name);
        Error::cannot_run(format!("this clone has no branch {name}"))
            .help(Help::FetchBranch { remote, branch: name.clone() })
    }

    /// The branch's tip on the project's remote, as last fetched.
    pub(crate) fn published_tip(&self, branch: &Branch) -> Result<Option<ObjectId>> {
        let Some(remote) = self.project_remote()? else { return Ok(None) };
        self.tip(&BranchRef::fetched(&remote, branch).full_name())
    }

    /// The distinct tips of a branch, here first and then on the project's remote. A fork's never counts.
    pub(crate) fn tips(&self, branch: &Branch) -> Result<Vec<ObjectId>> {
        let both = [self.tip(&branch.full_name())?, self.published_tip(branch)?];
        let mut tips: Vec<_> = both.into_iter().flatten().collect();
        tips.dedup();
        Ok(tips)
    }

    /// The branch's tip here, unless the project's remote is ahead of it.
    pub fn newest_tip(&self, branch: &Branch) -> Result<Option<ObjectId>> {
        let mut newest = None;
        for tip in self.tips(branch)? {
            let is_newer = match newest {
                Some(known) => self.is_ancestor(known, tip)?,
                None => true,
            };
            if is_newer {
                newest = Some(tip);
            }
        }
        Ok(newest)
    }

    pub(crate) fn require_tip(&self, branch: &Branch) -> Result<ObjectId> {
        self.newest_tip(branch)?.ok_or_else(|| self.no_such_branch(branch))
    }

    /// Every local and fetched branch with its tip, local ones first.
    pub(crate) fn branches(&self) -> Result<Vec<(BranchRef, ObjectId)>> {
        let git = self.git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes"]);
        let remotes = self.remotes();
        let mut branches = Vec::new();
        for line in git.text()?.lines() {
            if let Some((id, name)) = line.split_once(' ')
                && !name.ends_with("/HEAD")
                && let Some(branch) = BranchRef::parse(name, &remotes)
            {
                branches.push((branch, id.parse().could_not("read git's list of branches")?));
            }
        }
        Ok(branches)
    }

    /// Every branch with its tip, except those that were fetched from a fork.
    pub(crate) fn own_branches(&self) -> Result<Vec<(BranchRef, ObjectId)>> {
        let mut own = Vec::new();
        for (branch, tip) in self.branches()? {
            if self.is_own_branch(&branch)? {
                own.push((branch, tip));
            }
        }
        Ok(own)
    }

    pub(crate) fn is_on_a_branch(&self, commit: ObjectId) -> Result<bool> {
        Ok(!self.git(["for-each-ref", "--count=1", "--contains", &commit.to_string(), "refs/heads"]).text()?.is_empty())
    }

    /// Moves HEAD's branch, if it still stands at `old`.
    pub(crate) fn advance_head(&self, old: ObjectId, new: ObjectId, reason: &str) -> Result<()> {
        let git = self.git(["update-ref", "-m", &format!("aidlc: {reason}")]);
        let moved = git.args(["HEAD", &new.to_string(), &old.to_string()]).run();
        moved.map_err(|error| error.help("nothing was changed; run the command again"))
    }

    /// The default branch of the project's remote, where git has recorded it.
    pub(crate) fn default_branch(&self) -> Result<Option<Branch>> {
        let Some(remote) = self.project_remote()? else { return Ok(None) };
        self.default_branch_of(&remote)
    }

    pub(super) fn default_branch_of(&self, remote: &str) -> Result<Option<Branch>> {
        let folder = format!("refs/remotes/{remote}/");
        let Some(target) = self.symbolic_target(&format!("{folder}HEAD"))? else { return Ok(None) };
        // The link outlives a branch that was renamed and then pruned.
        if self.tip(&target)?.is_none() {
            return Ok(None);
        }
        Ok(target.strip_prefix(&folder).map(Branch::new))
    }

    fn symbolic_target(&self, name: &str) -> Result<Option<String>> {
        if self.has_reftable() {
            return self.git(["symbolic-ref", "--quiet", name]).ask();
        }
        match self.target_of(name)? {
            Some(Target::Symbolic(target)) => Ok(Some(target.to_string())),
            _ => Ok(None),
        }
    }

    /// The remote's default branch, else a branch with a usual name: the project's before a local one.
    pub(crate) fn evident_trunk(&self) -> Result<Option<Branch>> {
        if let Some(default) = self.default_branch()? {
            return Ok(Some(default));
        }
        for name in Self::USUAL_TRUNKS.map(Branch::new) {
            if self.published_tip(&name)?.is_some() {
                return Ok(Some(name));
            }
        }
        for name in Self::USUAL_TRUNKS.map(Branch::new) {
            if self.tip(&name.full_name())?.is_some() {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// Guesses the trunk of a project that has no policy yet: the evident one, or else this branch.
    pub fn likely_trunk(&self) -> Result<Branch> {
        Ok(self.evident_trunk()?.or(self.branch()?).unwrap_or_else(|| Branch::new(Self::USUAL_TRUNKS[0])))
    }
}
