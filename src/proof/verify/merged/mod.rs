//! The audit of merged history: each landing is judged by the trunk's policy of its time.

mod adoption;
mod format_1;
mod line;
mod trunk;

use self::format_1::judge_with_allowance;
pub use self::line::Line;
use super::landings::Landing;
use super::named;
use super::report::{LandingRow, Report};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, ObjectId, RecordPath};
use crate::model::remedy::{Help, Remedy};
use crate::model::text;

/// Judges what `line` has and `since` hasn't, from the first policy that names an approver or a reviewer.
pub fn audit(line: &Line<'_>, since: Option<ObjectId>) -> Result<Report> {
    if line.adoption.commits.is_empty() {
        let error = Error::cannot_run("this history never had a policy with an approver, so there is nothing to audit");
        return Err(error.help(Help::AdministratorSetsUpTrunk));
    }
    let settled: Vec<_> = line.adoption.commits.iter().copied().chain(since).collect();
    named::fetch_documents(line.repo, line.tip, &settled, line.tip)?;
    let landings = line.landings_between(since, line.tip)?;
    let base = landings.first().map_or(line.tip, |landing| landing.base.id);
    let mut audit = Report::new(base, line.tip);
    for landing in &landings {
        add(&mut audit, landing, judge_with_allowance(line, landing));
    }
    Ok(audit)
}

/// Judges the landings that changed `record`.
pub fn audit_record(repo: &Repo, tip: ObjectId, target: &Branch, record: &RecordPath) -> Result<Report> {
    let trunk = named::trunk(repo)?;
    let line = if *target == trunk {
        Line::of_trunk(repo, tip, Some(trunk))?
    } else {
        let trunk_tip = repo.require_tip(&trunk)?;
        Line::beside_trunk(repo, tip, Some(target.clone()), trunk, trunk_tip)?
    };
    let folder = |tree| repo.subtree(tree, record.as_str());
    let mut audit = Report::new(tip, tip);
    for landing in line.landings_while(tip, |commit| Ok(folder(commit.tree)?.is_some()))? {
        if folder(landing.base.tree)? != folder(landing.tip.tree)? {
            add(&mut audit, &landing, judge_with_allowance(&line, &landing));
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
    let look = Remedy::ReadCommits { base: base.id, tip: tip.id };
    let place = |finding: Finding| Finding { commit: finding.commit.or(Some(tip.id)), remedy: look.clone(), ..finding };
    audit.ok &= report.ok;
    audit.findings.extend(report.findings.into_iter().map(place));
    audit.notes.extend(report.notes.into_iter().map(place));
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
