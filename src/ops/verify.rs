//! Checking that a person approved exactly what would be merged, or what has been.

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::names::{Branch, ObjectId};
use crate::proof::verify::ci::{self, PullRequest};
use crate::proof::verify::merged::{self, BranchHistory};
pub use crate::proof::verify::report::{DecisionRow, LandingRow, ProofRow, Report, WaiverRow};
use crate::proof::verify::{self, Attested, Trust, VerifyRequest, prefetch, trunk_name};
use crate::store::Workspace;

/// The revisions that a person named. What they leave out comes from the CI job, or else from the branch
/// at hand.
#[derive(Debug, Default)]
pub struct Revisions {
    /// What is merged into.
    pub base: Option<String>,
    /// What is merged.
    pub head: Option<String>,
    /// Where the policy and the approvers come from.
    pub policy: Option<String>,
    /// The name of the branch that is merged into, for a base that isn't a branch.
    pub target: Option<Branch>,
}

/// Judges a merge that hasn't happened yet.
///
/// What is wrong with it is in the report. An error means that no verdict could be reached, and is never
/// a refusal.
pub fn pull_request(mut repo: Repo, named: Revisions) -> Result<Report> {
    repo.cache_objects();
    verify::require_whole_history(&repo)?;
    judge_pull_request(&repo, named).map_err(Error::without_verdict)
}

/// Judges each change that has landed, by the policy of its time.
///
/// `range` is a revision, or two with `..` between them; without one, all of the trunk is judged. `target`
/// names the branch that the range ends on, where the range doesn't. Errors are as for [`pull_request`].
pub fn merged(mut repo: Repo, range: Option<&str>, target: Option<Branch>) -> Result<Report> {
    repo.cache_objects();
    verify::require_whole_history(&repo)?;
    judge_merged(&repo, range, target).map_err(Error::without_verdict)
}

/// A commit, with the name that the person knows it by.
#[derive(Clone)]
struct NamedCommit {
    id: ObjectId,
    name: String,
}

impl NamedCommit {
    fn resolve(repo: &Repo, name: &str) -> Result<Self> {
        Ok(Self { id: repo.require(name)?, name: name.into() })
    }
}

/// What is merged into.
struct Base {
    commit: NamedCommit,
    /// The branch that it is the tip of, where that is known.
    branch: Option<Branch>,
}

fn judge_pull_request(repo: &Repo, named: Revisions) -> Result<Report> {
    let job = ci::detect(|name| std::env::var(name).ok())?;
    let base = choose_base(repo, &named, job.as_ref())?;
    let head = match (&named.head, &job) {
        (Some(head), _) => repo.require(head)?,
        (None, Some(job)) => repo.require(&job.head)?,
        (None, None) => repo.require("HEAD")?,
    };
    let policy = choose_policy(repo, &named, job.as_ref(), &base.commit)?;
    prefetch::documents(repo, policy.id, &[base.commit.id], head)?;
    let trust = Trust::at(repo, policy.id, &policy.name)?;

    let target_of_job = job.as_ref().map(|job| job.target.clone());
    let target = named.target.or(base.branch).or(target_of_job);
    let mut request = VerifyRequest::new(base.commit.id, head, target);
    if let Some(address) = job.and_then(|job| job.address) {
        request.forge = Attested::ask(repo, &trust, &request, &address)?;
    }
    verify::verify(repo, &trust, &request)
}

fn choose_base(repo: &Repo, named: &Revisions, job: Option<&PullRequest>) -> Result<Base> {
    if let Some(base) = &named.base {
        return Ok(Base { commit: NamedCommit::resolve(repo, base)?, branch: repo.branch_named_by(base)? });
    }
    if let Some(job) = job {
        let commit = NamedCommit { id: repo.require(&job.base)?, name: job.target.to_string() };
        return Ok(Base { commit, branch: Some(job.target.clone()) });
    }
    base_of_branch_at_hand(&Workspace::open()?)
}

fn base_of_branch_at_hand(workspace: &Workspace) -> Result<Base> {
    let repo = &workspace.repo;
    // An intent too damaged to load is for the verdict to report.
    let intent = workspace.find_intent(None).unwrap_or(None);
    let target = workspace.target(intent.as_ref())?;
    // On the target itself, what is judged is what a push would add.
    let id = if workspace.is_on(&target)
        && let Some(pushed) = repo.tips(&target)?.pop()
    {
        pushed
    } else {
        repo.require_tip(&target)?
    };
    Ok(Base { commit: NamedCommit { id, name: target.to_string() }, branch: Some(target) })
}

fn choose_policy(repo: &Repo, named: &Revisions, job: Option<&PullRequest>, base: &NamedCommit) -> Result<NamedCommit> {
    if let Some(policy) = &named.policy {
        return NamedCommit::resolve(repo, policy);
    }
    if let Some(job) = job {
        return NamedCommit::resolve(repo, &job.policy);
    }
    if named.base.is_some() {
        return Ok(base.clone());
    }
    // The branch's own route has named this base, and must not choose its policy that way.
    let trunk = trunk_name(repo)?;
    if base.name == *trunk {
        return Ok(base.clone());
    }
    Ok(NamedCommit { id: repo.require_tip(&trunk)?, name: trunk.to_string() })
}

/// A stretch of one branch's history.
struct Span {
    /// What this commit already has is left out.
    since: Option<ObjectId>,
    tip: ObjectId,
    /// The branch that `tip` is the tip of, where that is known.
    branch: Option<Branch>,
}

impl Span {
    /// Reads `TIP`, `SINCE..TIP` or `SINCE..`, which ends at HEAD.
    fn parse(repo: &Repo, range: &str) -> Result<Self> {
        let (since, tip) = range.split_once("..").unwrap_or(("", range));
        let since = if since.is_empty() { None } else { Some(repo.require(since)?) };
        if tip.is_empty() {
            return Ok(Self { since, tip: repo.require("HEAD")?, branch: repo.branch()? });
        }
        Ok(Self { since, tip: repo.require(tip)?, branch: repo.branch_named_by(tip)? })
    }
}

fn judge_merged(repo: &Repo, range: Option<&str>, target: Option<Branch>) -> Result<Report> {
    let trunk = trunk_name(repo)?;
    let span = match range {
        Some(range) => Span::parse(repo, range)?,
        None => Span { since: None, tip: repo.require_tip(&trunk)?, branch: Some(trunk.clone()) },
    };
    let is_trunk = span.branch.as_ref() == Some(&trunk) || target.as_ref() == Some(&trunk);
    let target = target.or(span.branch);
    let history = if is_trunk {
        BranchHistory::of_trunk(repo, span.tip, target)?
    } else {
        let trunk_tip = repo.require_tip(&trunk)?;
        BranchHistory::beside_trunk(repo, span.tip, target, trunk, trunk_tip)?
    };
    merged::audit(&history, span.since)
}
