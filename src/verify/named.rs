//! From the revisions that a person named, a CI job or the branch at hand, to a verdict.

use super::report::Report;
use super::{Attested, Request, Trust, ci, merged};
use crate::error::Result;
use crate::intent::Workspace;
use crate::names::{Branch, ObjectId};
use crate::repo::Repo;

pub struct Named {
    pub base: Option<String>,
    pub head: Option<String>,
    pub policy: Option<String>,
    pub target: Option<Branch>,
}

impl Named {
    pub fn check(self, repo: &Repo) -> Result<Report> {
        let job = ci::detect(|name| std::env::var(name).ok())?;
        let (base, base_name, target) = match (self.base, &job) {
            (Some(base), _) => (repo.require(&base)?, base.clone(), repo.branch_named_by(&base)?),
            (None, Some(job)) => (repo.require(&job.base)?, job.target.to_string(), None),
            (None, None) => default_base().map(|(tip, target)| (tip, target.to_string(), Some(target)))?,
        };
        let head = repo.require(self.head.as_deref().or(job.as_ref().map(|job| &*job.head)).unwrap_or("HEAD"))?;
        let trust = match self.policy.as_ref().or(job.as_ref().map(|job| &job.policy)) {
            Some(policy) => Trust::at(repo, repo.require(policy)?, policy)?,
            None => Trust::at(repo, base, &base_name)?,
        };
        let target = self.target.or(target).or(job.as_ref().map(|job| job.target.clone()));
        let mut request = Request::new(base, head, target);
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
        merged::audit(repo, since, tip, self.target.or(branch).as_ref())
    }
}

/// Also in a bare repository.
fn trunk(repo: &Repo) -> Result<Branch> {
    let named = repo.head()?.and_then(|head| Trust::at(repo, head, "HEAD").ok()?.policy.trunk);
    named.map_or_else(|| repo.likely_trunk(), Ok)
}

fn default_base() -> Result<(ObjectId, Branch)> {
    let workspace = Workspace::open()?;
    // An intent too damaged to load is for the verdict to report.
    let target = workspace.target(workspace.find_intent(None).ok().flatten().as_ref())?;
    // On the target itself, what is judged is what a push would add.
    let pushed = workspace.repo.tips(&target)?.pop().filter(|_| workspace.is_on(&target));
    Ok((pushed.map_or_else(|| workspace.repo.require_tip(&target), Ok)?, target))
}
