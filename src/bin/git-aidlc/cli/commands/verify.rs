use std::process::ExitCode;

use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::{Repo, disk};
use git_aidlc::model::names::Branch;
use git_aidlc::ops::verify::{self, Report, Revisions};

use crate::screens::out;
use crate::screens::verdict::{self, Format};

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
    target: Option<Branch>,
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
        let repo = Repo::discover()?;
        let report = match &self.merged {
            Some(range) => verify::merged(repo, range.as_deref(), self.target)?,
            None => {
                let named = Revisions { base: self.base, head: self.head, policy: self.policy, target: self.target };
                verify::pull_request(repo, named)?
            }
        };
        if self.merged.is_some() && report.landings.is_empty() {
            out::warn("there was no landing to judge");
        }
        let format = if self.json { Format::Json } else { self.format };
        out::raw(&verdict::render(&report, format));
        if format == Format::Github {
            write_step_summary(&report).unwrap_or_else(out::warn);
        }
        Ok(if report.ok || report.report_only { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn write_step_summary(report: &Report) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    disk::append(path.as_ref(), verdict::render(report, Format::Markdown).as_bytes())
}
