//! Events that a forced push or a deletion would take from the remote.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::{Update, tips_after};
use crate::enforce::branch_commits::{BranchCommits, RequiredRecord};
use crate::error::Result;
use crate::git::Repo;
use crate::model::engine::{Status, fold};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{ObjectId, RecordPath};
use crate::model::remedy::Remedy;
use crate::model::text;
use crate::store::record_files;

/// An event may move to another commit or another branch, as in a rebase or a squash, but it may not vanish.
pub fn check(repo: &Repo, remote: Option<&str>, updates: &[Update]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for update in updates {
        let Some(old) = update.old else { continue };
        if !repo.has_commit(old) {
            let message = format!("the remote's {} has commits that this clone hasn't seen", update.branch);
            findings.push(Finding::new(Rule::AuditAppendOnly, message, Remedy::Fetch));
        } else if !update.new.map_or(Ok(false), |new| repo.is_ancestor(old, new))? {
            findings.extend(check_one(repo, update, old, &tips_after(repo, remote, updates)?)?);
        }
    }
    Ok(findings)
}

fn check_one(repo: &Repo, update: &Update, old: ObjectId, tips: &[ObjectId]) -> Result<Vec<Finding>> {
    let branch_commits = BranchCommits::walk(repo, tips, &[old])?;
    let mut findings = Vec::new();
    for record in branch_commits.records().collect::<BTreeSet<_>>() {
        let owed = branch_commits.required_record(record, &[repo.tree_of(old)?])?;
        let lost = count_lost(repo, record, &owed, tips)?;
        if lost == 0 || (update.new.is_none() && may_be_deleted(&owed)) {
            continue;
        }
        let message =
            format!("this push would drop {} from the remote's {}", text::counted(lost, "event"), update.branch);
        let finding = match update.new {
            Some(_) => Finding::new(Rule::AuditAppendOnly, message, Remedy::Merge(old)),
            None => Finding::new(
                Rule::AuditAppendOnly,
                message + "; unless the work is merged, abandon it on that branch and push that first",
                Remedy::Fetch,
            ),
        };
        findings.push(finding.in_file(record));
    }
    Ok(findings)
}

fn count_lost(repo: &Repo, record: &RecordPath, owed: &RequiredRecord, tips: &[ObjectId]) -> Result<usize> {
    let mut lost: HashSet<_> = owed.ledger.events().map(|(id, _)| id).collect();
    let mut read = HashSet::new();
    for tip in tips {
        let tree = repo.tree_of(*tip)?;
        if !lost.is_empty() && read.insert(repo.subtree(tree, &record.audit_folder())?) {
            record_files::ledger(repo.snapshot(tree), record)?.events().for_each(|(id, _)| _ = lost.remove(&id));
        }
    }
    Ok(lost.len())
}

/// An abandoned intent goes with its branch, and so does a waiver, which has no route and can't be abandoned.
fn may_be_deleted(owed: &RequiredRecord) -> bool {
    let status = |route| fold(Arc::clone(route), &owed.ledger.history()).state.status();
    owed.route.as_ref().is_none_or(|(route, _)| status(route) == Status::Abandoned)
}
