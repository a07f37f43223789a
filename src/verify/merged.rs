//! The audit of merged history: each landing is judged by the policy that its base had.

use std::collections::HashSet;

use chrono::{DateTime, Utc};

use super::landings::{self, Landing};
use super::report::{LandingRow, Report};
use super::{Request, Trust};
use crate::checks::{Finding, Rule};
use crate::error::{Error, Result};
use crate::names::layout::SETTINGS;
use crate::names::{Branch, ObjectId, RecordPath, short_id};
use crate::repo::Repo;
use crate::text;

/// Judges what `tip` has and `since` hasn't, from the first policy that names an approver or a reviewer.
pub fn audit(repo: &Repo, since: Option<ObjectId>, tip: ObjectId, target: Option<&Branch>) -> Result<Report> {
    let Some(first) = first_policy(repo, tip)? else {
        let error = Error::cannot_run("this history never had a policy with an approver, so there is nothing to audit");
        return Err(error.help("an administrator runs `git aidlc init` and `git aidlc keys add` on the trunk"));
    };
    let settled: Vec<_> = since.into_iter().chain([first]).collect();
    let due: HashSet<_> = repo.commits_between(&settled, tip)?.into_iter().map(|commit| commit.id).collect();
    let landings = landings_while(repo, tip, |landing| Ok(due.contains(&landing.tip.id)))?;
    let base = landings.first().map_or(tip, |landing| landing.base.id);
    let mut audit = Report::new(base, tip);
    landings.iter().for_each(|landing| add(&mut audit, landing, judge(repo, landing, target)));
    Ok(audit)
}

/// Judges the landings that changed `record`.
pub fn audit_record(repo: &Repo, tip: ObjectId, target: &Branch, record: &RecordPath) -> Result<Report> {
    let folder = |tree| repo.subtree(tree, record.as_str());
    let mut audit = Report::new(tip, tip);
    for landing in landings_while(repo, tip, |landing| Ok(folder(landing.tip.tree)?.is_some()))? {
        if folder(landing.base.tree)? != folder(landing.tip.tree)? {
            add(&mut audit, &landing, judge(repo, &landing, Some(target)));
        }
    }
    Ok(audit)
}

/// Oldest first.
fn landings_while(repo: &Repo, tip: ObjectId, is_due: impl Fn(&Landing) -> Result<bool>) -> Result<Vec<Landing>> {
    let mut due = Vec::new();
    for landing in landings::back_from(repo, repo.commit(tip)?) {
        match landing? {
            landing if is_due(&landing)? => due.push(landing),
            _ => break,
        }
    }
    due.reverse();
    Ok(due)
}

/// Nothing up to this commit could have been proven: the first key reaches the trunk by hand.
fn first_policy(repo: &Repo, tip: ObjectId) -> Result<Option<ObjectId>> {
    let can_prove = |trust: Trust| !trust.approvers.0.is_empty() || !trust.policy.reviewers.is_empty();
    Ok(repo.landings_of(tip, SETTINGS)?.into_iter().find(|id| Trust::at(repo, *id, "").is_ok_and(can_prove)))
}

fn judge(repo: &Repo, Landing { base, tip }: &Landing, target: Option<&Branch>) -> Result<Report> {
    let trust = Trust::at(repo, base.id, "the commit before it")?;
    // Git has no clock of the forge's. Backdating gets no further back than the landing before.
    let now = DateTime::from_timestamp(base.time.max(tip.time), 0).map_or(Utc::now(), |then| then.min(Utc::now()));

    super::verify(repo, &trust, &Request { now, ..Request::new(base.id, tip.id, target.cloned()) })
}

/// A landing that can't be judged fails, and the audit goes on.
fn add(audit: &mut Report, Landing { base, tip }: &Landing, verdict: Result<Report>) {
    let report = verdict.unwrap_or_else(|error| Report {
        ok: false,
        findings: vec![Finding::new(Rule::Unproven, format!("no verdict: {error}"), "")],
        ..Report::new(base.id, tip.id)
    });
    let look = format!("git log --patch {}..{}", short_id(base.id), short_id(tip.id));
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
