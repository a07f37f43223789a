//! From the revisions that a person named, a CI job or the branch at hand, to a verdict.

use super::merged::{self, Line};
use super::report::Report;
use super::{Attested, Trust, VerifyRequest, ci};
use crate::error::Result;
use crate::git::Repo;
use crate::model::names::layout::{SETTINGS, SPACES};
use crate::model::names::{Branch, ObjectId};
use crate::store::Workspace;

pub struct Named {
    pub base: Option<String>,
    pub head: Option<String>,
    pub policy: Option<String>,
    pub target: Option<Branch>,
}

impl Named {
    pub fn check(self, repo: &Repo) -> Result<Report> {
        let job = ci::detect(|name| std::env::var(name).ok())?;
        let is_base_inferred = self.base.is_none() && job.is_none();
        let (base, base_name, target) = match (self.base, &job) {
            (Some(base), _) => (repo.require(&base)?, base.clone(), repo.branch_named_by(&base)?),
            (None, Some(job)) => (repo.require(&job.base)?, job.target.to_string(), None),
            (None, None) => default_base().map(|(tip, target)| (tip, target.to_string(), Some(target)))?,
        };
        let head = repo.require(self.head.as_deref().or(job.as_ref().map(|job| &*job.head)).unwrap_or("HEAD"))?;
        let (policy, policy_name) = match self.policy.as_ref().or(job.as_ref().map(|job| &job.policy)) {
            Some(named) => (repo.require(named)?, named.clone()),
            None if is_base_inferred => inferred_policy(repo, base, base_name)?,
            None => (base, base_name),
        };
        fetch_documents(repo, policy, &[base], head)?;
        let trust = Trust::at(repo, policy, &policy_name)?;
        let target = self.target.or(target).or(job.as_ref().map(|job| job.target.clone()));
        let mut request = VerifyRequest::new(base, head, target);
        if let Some(address) = job.and_then(|job| job.address) {
            request.forge = Attested::ask(repo, &trust, &request, &address)?;
        }
        super::verify(repo, &trust, &request)
    }

    /// Judges what has landed in `range`, or else on the trunk.
    pub fn audit(self, repo: &Repo, range: Option<&str>) -> Result<Report> {
        let (since, tip) = range.map_or(("", ""), |range| range.split_once("..").unwrap_or(("", range)));
        let since = (!since.is_empty()).then(|| repo.require(since)).transpose()?;
        let (tip, branch) = match tip {
            "" if range.is_none() => trunk(repo).and_then(|trunk| Ok((repo.require_tip(&trunk)?, Some(trunk))))?,
            "" => (repo.require("HEAD")?, repo.branch()?),
            named => (repo.require(named)?, repo.branch_named_by(named)?),
        };
        let trunk = trunk(repo)?;
        let is_trunk = branch.as_ref() == Some(&trunk) || self.target.as_ref() == Some(&trunk);
        let target = self.target.or(branch);
        let line = if is_trunk {
            Line::of_trunk(repo, tip, target)?
        } else {
            let trunk_tip = repo.require_tip(&trunk)?;
            Line::beside_trunk(repo, tip, target, trunk, trunk_tip)?
        };
        merged::audit(&line, since)
    }
}

/// Gives a partial clone, in one request, what a verdict is going to read: the settings at `policy`,
/// and each version of a record or a document from `bases` to `head`.
pub(super) fn fetch_documents(repo: &Repo, policy: ObjectId, bases: &[ObjectId], head: ObjectId) -> Result<()> {
    if !repo.is_partial() {
        return Ok(());
    }
    let mut files: Vec<_> = repo.snapshot_at(policy)?.files_under(SETTINGS)?.into_values().collect();
    for commit in repo.commits_between(bases, head)? {
        let before = repo.first_parent(&commit)?.map_or(repo.empty_tree(), |parent| parent.tree);
        for change in repo.diff(before, commit.tree)? {
            if change.path.starts_with(SPACES) || change.path.starts_with(SETTINGS) || change.path.ends_with(".md") {
                files.extend(change.old.into_iter().chain(change.new));
            }
        }
    }
    repo.fetch_missing(files)
}

/// Also in a bare repository.
pub(super) fn trunk(repo: &Repo) -> Result<Branch> {
    if repo.root().is_err() {
        // A server's HEAD is the project's default branch, so its policy may name the trunk.
        let named = repo.head()?.and_then(|head| Trust::at(repo, head, "HEAD").ok()?.policy.trunk);
        if let Some(named) = named {
            return Ok(named);
        }
    }
    Workspace::adopted_trunk(repo)?.map_or_else(|| Workspace::provisional_trunk(repo, None), Ok)
}

/// The branch's own route names an inferred base, and must not choose its policy that way.
fn inferred_policy(repo: &Repo, base: ObjectId, base_name: String) -> Result<(ObjectId, String)> {
    let trunk = trunk(repo)?;
    if base_name == *trunk {
        return Ok((base, base_name));
    }
    Ok((repo.require_tip(&trunk)?, trunk.to_string()))
}

fn default_base() -> Result<(ObjectId, Branch)> {
    let workspace = Workspace::open()?;
    // An intent too damaged to load is for the verdict to report.
    let target = workspace.target(workspace.find_intent(None).ok().flatten().as_ref())?;
    // On the target itself, what is judged is what a push would add.
    let pushed = workspace.repo.tips(&target)?.pop().filter(|_| workspace.is_on(&target));
    Ok((pushed.map_or_else(|| workspace.repo.require_tip(&target), Ok)?, target))
}
