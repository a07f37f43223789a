use std::fs::File;
use std::io::Write;
use std::process::ExitCode;

use clap::Args;

use crate::cli::out;
use crate::error::{Context, Error, Result};
use crate::intent::Workspace;
use crate::repo::{ObjectId, Repo};
use crate::verify::formats::{self, Format};
use crate::verify::report::Report;
use crate::verify::{self, Attested, Request, Trust, ci, merged};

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
    /// Audit what has landed on the trunk, or in RANGE, each landing by the policy of its time
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["base", "head", "policy"])]
    merged: Option<Option<String>>,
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
        let report = match &self.merged {
            Some(range) => self.audit(&repo, range.as_deref()),
            None => self.check(&repo),
        }
        .map_err(Error::without_verdict)?;
        out::raw(&formats::render(&report, if self.json { Format::Json } else { self.format }));
        if self.format == Format::Github {
            write_step_summary(&report).unwrap_or_else(out::warn);
        }
        Ok(if report.ok || report.report_only { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn audit(&self, repo: &Repo, range: Option<&str>) -> Result<Report> {
        let (since, tip) = range.map_or(("", ""), |range| range.split_once("..").unwrap_or(("", range)));
        let since = (!since.is_empty()).then(|| repo.require(since)).transpose()?;
        let (tip, branch) = match tip {
            "" if range.is_none() => trunk(repo).map(|(tip, name)| (tip, Some(name)))?,
            "" => (repo.require("HEAD")?, repo.branch()?.map(|branch| branch.0)),
            named => (repo.require(named)?, repo.branch_named_by(named)?.map(|branch| branch.0)),
        };
        let report = merged::audit(repo, since, tip, self.target.clone().or(branch).as_deref())?;
        if report.landings.is_empty() {
            out::warn("there was no landing to judge");
        }
        Ok(report)
    }

    fn check(&self, repo: &Repo) -> Result<Report> {
        let job = ci::detect(|name| std::env::var(name).ok())?;
        let (base, base_name, target) = match (&self.base, &job) {
            (Some(base), _) => (repo.require(base)?, base.clone(), repo.branch_named_by(base)?.map(|branch| branch.0)),
            (None, Some(job)) => (repo.require(&job.base)?, job.target.clone(), Some(job.target.clone())),
            (None, None) => default_base().map(|(tip, name)| (tip, name.clone(), Some(name)))?,
        };
        let head =
            repo.require(self.head.as_ref().or(job.as_ref().map(|job| &job.head)).map_or("HEAD", String::as_str))?;
        let trust = match self.policy.as_ref().or(job.as_ref().map(|job| &job.policy)) {
            Some(policy) => Trust::at(repo, repo.require(policy)?, policy)?,
            None => Trust::at(repo, base, &base_name)?,
        };
        let target = self.target.clone().or(target).or(job.as_ref().map(|job| job.target.clone()));
        let mut request = Request { base, head, target, now: chrono::Utc::now(), forge: Attested::default() };
        if let Some(address) = job.and_then(|job| job.address) {
            request.forge = Attested::ask(repo, &trust, &request, &address)?;
        }
        verify::verify(repo, &trust, &request)
    }
}

fn write_step_summary(report: &Report) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let summary = formats::render(report, Format::Markdown);
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(summary.as_bytes())).could_not("write the step summary")
}

/// Also in a bare repository.
fn trunk(repo: &Repo) -> Result<(ObjectId, String)> {
    let named = repo.head()?.and_then(|head| Trust::at(repo, head, "HEAD").ok()?.policy.trunk);
    let name = named.map_or_else(|| repo.likely_trunk(), Ok)?;
    Ok((repo.newest_tip(&name)?.ok_or_else(|| repo.no_such_branch(&name))?, name))
}

fn default_base() -> Result<(ObjectId, String)> {
    let workspace = Workspace::open()?;
    // An intent too damaged to load is for the verdict to report.
    let target = workspace.target(workspace.find_intent(None).ok().flatten().as_ref())?;
    let mut tip = workspace.repo.newest_tip(&target)?;
    if workspace.branch_name() == Some(&target) {
        tip = workspace.repo.tips(&target)?.last().copied();
    }
    Ok((tip.ok_or_else(|| workspace.repo.no_such_branch(&target))?, target))
}
