//! The audit of merged history: each landing is judged by the trunk's policy of its time.

mod adoption;
mod branch_history;
mod format_1;
mod trunk_history;

pub use self::branch_history::BranchHistory;
use self::format_1::judge_with_allowance;
use super::landings::Landing;
use super::report::{LandingRow, Report};
use super::{prefetch, trunk_name};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, ObjectId, RecordPath};
use crate::model::remedy::{Help, Remedy};
use crate::model::text;

/// Judges what `branch` has and `since` hasn't, from the first policy that names an approver or a reviewer.
pub fn audit(branch: &BranchHistory<'_>, since: Option<ObjectId>) -> Result<Report> {
    if branch.adoption.commits.is_empty() {
        let error = Error::cannot_run("this history never had a policy with an approver, so there is nothing to audit");
        return Err(error.help(Help::AdministratorSetsUpTrunk));
    }
    let settled: Vec<_> = branch.adoption.commits.iter().copied().chain(since).collect();
    prefetch::documents(branch.repo, branch.tip, &settled, branch.tip)?;
    let landings = branch.landings_between(since, branch.tip)?;
    let base = landings.first().map_or(branch.tip, |landing| landing.base.id);
    let mut audit = Report::new(base, branch.tip);
    for landing in &landings {
        add(&mut audit, landing, judge_with_allowance(branch, landing));
    }
    Ok(audit)
}

/// Judges the landings that changed `record`.
pub fn audit_record(repo: &Repo, tip: ObjectId, target: &Branch, record: &RecordPath) -> Result<Report> {
    let trunk = trunk_name(repo)?;
    let branch = if *target == trunk {
        BranchHistory::of_trunk(repo, tip, Some(trunk))?
    } else {
        let trunk_tip = repo.require_tip(&trunk)?;
        BranchHistory::beside_trunk(repo, tip, Some(target.clone()), trunk, trunk_tip)?
    };
    let record_in = |tree| repo.subtree(tree, record.as_str());
    let mut audit = Report::new(tip, tip);
    for landing in branch.landings_while(tip, |commit| Ok(record_in(commit.tree)?.is_some()))? {
        if record_in(landing.base.tree)? != record_in(landing.tip.tree)? {
            add(&mut audit, &landing, judge_with_allowance(&branch, &landing));
        }
    }
    Ok(audit)
}

/// A landing that can't be judged fails, and the audit goes on.
fn add(audit: &mut Report, Landing { base, tip }: &Landing, verdict: Result<Report>) {
    let report = verdict.unwrap_or_else(|error| Report {
        ok: false,
        findings: vec![no_verdict(&error)],
        ..Report::new(base.id, tip.id)
    });
    let read_its_commits = Remedy::ReadCommits { base: base.id, tip: tip.id };
    let in_this_landing = |finding: Finding| Finding {
        commit: finding.commit.or(Some(tip.id)),
        remedy: read_its_commits.clone(),
        ..finding
    };
    audit.ok &= report.ok;
    audit.findings.extend(report.findings.into_iter().map(in_this_landing));
    audit.notes.extend(report.notes.into_iter().map(in_this_landing));
    audit.decisions.extend(report.decisions);
    audit.waivers.extend(report.waivers);
    audit.landings.push(LandingRow {
        base: base.id,
        head: tip.id,
        subject: text::shortened(tip.message.lines().next().unwrap_or_default(), 100).into(),
        ok: report.ok,
        proofs: report.proofs,
    });
}

fn no_verdict(error: &Error) -> Finding {
    Finding::new(Rule::Unproven, format!("no verdict: {error}"), Remedy::Verify)
}
