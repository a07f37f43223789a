use std::process::ExitCode;

use clap::Args;

use crate::cli::out;
use crate::error::{Error, Result};
use crate::intent::Workspace;
use crate::repo::{ObjectId, Repo};
use crate::verify::formats::{self, Format};
use crate::verify::{self, Attested, Request, Trust, ci};

/// Check that a person approved exactly what would be merged; in CI it finds the refs itself
#[derive(Args)]
pub struct Verify {
    /// What is merged into; by default the intent's target, or the trunk
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// What is merged; by default HEAD
    #[arg(long, value_name = "REF")]
    head: Option<String>,
    /// Where policy and approvers come from; by default the base, and in CI the default branch
    #[arg(long, value_name = "REF")]
    policy: Option<String>,
    /// The name of the branch that is merged into, where --base is not a branch
    #[arg(long, value_name = "BRANCH")]
    target: Option<String>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let mut repo = Repo::discover()?;
        repo.cache_objects();
        verify::require_whole_history(&repo)?;
        let job = ci::detect(|name| std::env::var(name).ok())?;
        let (base, base_name, target) = match (&self.base, &job) {
            (Some(base), _) => (repo.require(base)?, base.clone(), repo.branch_named_by(base)?.map(|branch| branch.0)),
            (None, Some(job)) => (repo.require(&job.base)?, job.target.clone(), Some(job.target.clone())),
            (None, None) => default_base().map(|(tip, name)| (tip, name.clone(), Some(name)))?,
        };
        let head =
            repo.require(self.head.as_ref().or(job.as_ref().map(|job| &job.head)).map_or("HEAD", String::as_str))?;
        let trust = match self.policy.as_ref().or(job.as_ref().map(|job| &job.policy)) {
            Some(policy) => Trust::at(&repo, repo.require(policy)?, policy)?,
            None => Trust::at(&repo, base, &base_name)?,
        };
        let target = self.target.or(target).or(job.map(|job| job.target));
        let report = verify::verify(
            &repo,
            &trust,
            &Request { base, head, target, now: chrono::Utc::now(), forge: Attested::default() },
        )?;
        out::raw(&formats::render(&report, if self.json { Format::Json } else { self.format }));
        Ok(if report.ok || report.report_only { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn default_base() -> Result<(ObjectId, String)> {
    let workspace = Workspace::open()?;
    // An intent too damaged to load is for the verdict to report.
    let target = workspace.target(workspace.find_intent(None).ok().flatten().as_ref())?;
    let mut tip = workspace.repo.newest_tip(&target)?;
    if workspace.branch_name() == Some(&target) {
        tip = workspace.repo.tips(&target)?.last().copied();
    }
    Ok((
        tip.ok_or_else(|| {
            Error::cannot_run(format!("this clone has no branch {target}")).help("run `git fetch`, or pass --base REF")
        })?,
        target,
    ))
}
