//! Whether the commit that is being made keeps every audit entry.

use std::collections::BTreeSet;

use super::branch_commits::BranchCommits;
use super::hooks::Verdict;
use super::pending::Pending;
use super::per_tree;
use super::rules::{approved_changed, audit_append_only};
use crate::error::Result;
use crate::git::Change;
use crate::model::documents::foreign_audit;
use crate::model::finding::Finding;
use crate::model::names::RecordPath;
use crate::store::{record_files, registry};

impl Pending<'_> {
    /// How the commit differs from each parent, leaving out what only the other side of a merge did.
    fn changes_to_answer_for(&self) -> Result<Vec<Change>> {
        let (repo, diff) = (&self.workspace.repo, &self.diff);
        if !diff.is_merge() {
            return Ok(diff.changes.clone());
        }
        let mut changes = diff.own.clone();
        for parent in &diff.parents {
            let written = repo.diff(diff.common, *parent)?.into_iter().filter(|change| change.path.contains("audit"));
            for Change { raw_path, path, new: theirs, .. } in written {
                let merged = diff.after().file(&path)?;
                changes.extend((merged != theirs).then(|| Change::new(raw_path, theirs, merged)));
            }
        }
        Ok(changes)
    }

    /// Adding to the end is quick to see. Anything else is held against the branch's whole history,
    /// which is what lets a repair through.
    pub fn check_audits(&self, verdict: &mut Verdict) -> Result<()> {
        let diff = &self.diff;
        let mut doubtful = BTreeSet::new();
        let changes = self.changes_to_answer_for()?;
        for change in changes.iter().filter(|change| change.old.is_some()) {
            let record = RecordPath::containing(&change.path).map(|(record, _)| record);
            match record {
                Some(record) if record.audit_owner(&change.path).is_some() && diff.is_ours(&record)? => {
                    let before = diff.read_audit(&change.path, change.old)?;
                    let after = diff.read_audit(&change.path, change.new)?;
                    doubtful.extend(after.blocks_after(&before).is_none().then_some(record));
                }
                Some(record) if change.path == record.route() => drop(doubtful.insert(record)),
                _ if foreign_audit::is_audit_path(&change.path) => {
                    let (lost, misplaced) = per_tree::check_foreign_audit(diff.repo, change, &changes)?;
                    verdict.refusals.extend(lost);
                    // Where both sides added entries, one side's have to come first.
                    verdict.warnings.extend(misplaced.filter(|_| !diff.is_merge()));
                }
                _ => {}
            }
        }
        doubtful
            .iter()
            .try_for_each(|record| self.check_against_history(record).map(|findings| verdict.refusals.extend(findings)))
    }

    fn check_against_history(&self, record: &RecordPath) -> Result<Vec<Finding>> {
        let (repo, after) = (&self.workspace.repo, self.diff.after());
        if after.files_under(record.as_str())?.is_empty() {
            let committed = registry::records(repo, self.workspace.head.tree)?.into_iter().map(|(other, _)| other);
            let waivers = committed.chain(self.diff.records()).filter(RecordPath::is_waiver);
            let waivers = waivers.map(|waiver| record_files::ledger(after, &waiver)).collect::<Result<Vec<_>>>()?;
            let events = waivers.iter().flat_map(|ledger| ledger.events()).map(|(_, event)| event);
            let is_waived = per_tree::is_removal_waived(record, events);
            return Ok(Vec::from_iter((!is_waived).then(|| audit_append_only::removed(record))));
        }
        let owed =
            BranchCommits::since_trunk(self.workspace, &self.parents)?.required_record(record, &self.diff.parents)?;
        let now = record_files::ledger(after, record)?;
        let mut findings = audit_append_only::check(&owed.ledger, &now);
        if owed.route.is_some() && record_files::route(after, record, &owed.ledger.history())?.is_none() {
            findings.push(approved_changed::route_changed(record));
        }
        Ok(findings)
    }
}
