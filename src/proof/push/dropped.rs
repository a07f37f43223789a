//! Events that a forced push or a deletion would take from the remote.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::BranchUpdate;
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
/// `remote` is the name that this clone has for the remote, and is absent on the server itself.
pub fn check(repo: &Repo, remote: Option<&str>, updates: &[BranchUpdate]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for update in updates {
        let Some(old) = update.old else { continue };
        if !repo.has_commit(old) {
            let message = format!("the remote's {} has commits that this clone hasn't seen", update.branch);
            findings.push(Finding::new(Rule::AuditAppendOnly, message, Remedy::Fetch));
        } else if !update.only_adds(repo)? {
            findings.extend(check_rewritten(repo, update, old, &tips_after(repo, remote, updates)?)?);
        }
    }
    Ok(findings)
}

/// The tips of the remote's branches once the push is in.
fn tips_after(repo: &Repo, remote: Option<&str>, updates: &[BranchUpdate]) -> Result<Vec<ObjectId>> {
    let mut tips: Vec<_> = updates.iter().filter_map(|update| update.new).collect();
    for (other, tip) in repo.branches()? {
        let is_updated = updates.iter().any(|update| update.branch == other.branch);
        if other.remote.as_deref() == remote && !is_updated {
            tips.push(tip);
        }
    }
    Ok(tips)
}

/// Finds each record that has events at `old` which none of the `tips` has.
fn check_rewritten(repo: &Repo, update: &BranchUpdate, old: ObjectId, tips: &[ObjectId]) -> Result<Vec<Finding>> {
    let branch_commits = BranchCommits::walk(repo, tips, &[old])?;
    let mut findings = Vec::new();
    for record in branch_commits.records().collect::<BTreeSet<_>>() {
        let required = branch_commits.required_record(record, &[repo.tree_of(old)?])?;
        let lost = count_lost(repo, record, &required, tips)?;
        if lost == 0 || (update.new.is_none() && may_be_deleted(&required)) {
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

fn count_lost(repo: &Repo, record: &RecordPath, required: &RequiredRecord, tips: &[ObjectId]) -> Result<usize> {
    let mut lost: HashSet<_> = required.ledger.events().map(|(id, _)| id).collect();
    let mut audits_read = HashSet::new();
    for tip in tips {
        let tree = repo.tree_of(*tip)?;
        if !lost.is_empty() && audits_read.insert(repo.subtree(tree, &record.audit_folder())?) {
            for (id, _) in record_files::ledger(repo.snapshot(tree), record)?.events() {
                lost.remove(&id);
            }
        }
    }
    Ok(lost.len())
}

/// An abandoned intent goes with its branch, and so does a waiver, which has no route and can't be abandoned.
fn may_be_deleted(required: &RequiredRecord) -> bool {
    let Some((route, _)) = &required.route else { return true };
    fold(Arc::clone(route), &required.ledger.history()).state.status() == Status::Abandoned
}
