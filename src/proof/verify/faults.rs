//! What is wrong with the tree that would be merged, whoever signs it. The rules are those that the
//! hooks run; this file tells them what the pull request holds.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::record_change::RecordChange;
use super::{Proposal, Trust, loosening};
use crate::enforce::Topic;
use crate::enforce::per_tree::{self, ComparedRecord, JudgedTree, MergedAudit, NewEntry, ProposedMerge, TouchedIntent};
use crate::enforce::rules::audit_append_only::RewrittenForeignAudit;
use crate::enforce::rules::no_intent;
use crate::error::Result;
use crate::model::engine::{Action, State, fold};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, layout};
use crate::model::policy::{Edition, Policy};
use crate::model::remedy::Remedy;

impl Proposal<'_> {
    /// `guarded` are the changed paths that need a proof.
    pub fn lacks_intent(&self, guarded: &[&str]) -> Option<Finding> {
        // Redacting a merged waiver changes its audit and nothing else, so there is nothing to waive.
        let redacts = self.events().any(|(_, _, event)| matches!(event.action, Action::Redact { .. }));
        if redacts && self.work().next().is_none() {
            return None;
        }
        let has_intent = self.records.iter().any(|record| record.is_worked_on() && !record.path.is_waiver());
        if has_intent || self.waivers().next().is_some() {
            return None;
        }
        no_intent::finding(guarded)
    }

    pub fn faults(&self, policy: &Policy, target: Option<&Branch>) -> Result<Vec<Finding>> {
        let mut findings = self.judged_tree(policy, target)?.check(|topic| topic != Topic::Warnings)?;
        findings.extend(self.broken_settings(policy.edition)?);
        Ok(findings)
    }

    fn judged_tree<'t>(&'t self, policy: &'t Policy, target: Option<&'t Branch>) -> Result<JudgedTree<'t>> {
        let mut tree = JudgedTree::new(self.repo.snapshot(self.tree));
        tree.routes = self.routes().collect();
        for change in &self.changes {
            let is_our_audit = self.records.iter().any(|record| record.path.audit_owner(&change.path).is_some());
            if !is_our_audit {
                tree.changes.push(change);
                tree.foreign_audits.extend(RewrittenForeignAudit::read(self.repo, change, &self.changes)?);
            }
        }
        let mut merge = ProposedMerge {
            policy,
            target,
            states: self.intents().map(|(_, state)| state).collect(),
            changes_source: self.work().any(|change| policy.is_source(&change.path, self.routes())),
            has_waiver: self.waivers().next().is_some(),
            audits: Vec::new(),
        };
        for record in &self.records {
            if self.repo.lookup(self.tree, record.path.as_str())?.is_some() {
                self.add_audit(record, &mut tree, &mut merge)?;
            } else if !per_tree::is_removal_waived(&record.path, self.waivers().map(|(_, event)| event)) {
                tree.removed_records.push(record.path.clone());
            }
            if let Some(state) = &record.state {
                tree.intents.push(self.touched_intent(record, state));
            }
        }
        tree.merge = Some(merge);
        Ok(tree)
    }

    fn add_audit<'t>(
        &self,
        record: &'t RecordChange,
        tree: &mut JudgedTree<'t>,
        merge: &mut ProposedMerge<'t>,
    ) -> Result<()> {
        let settled: HashSet<_> = record.settled.iter().map(|(_, filed)| filed.identity()).collect();
        for (path, filed) in record.ledger.iter() {
            if !settled.contains(&filed.identity()) {
                tree.new_entries.push(NewEntry { record: &record.path, path, filed });
            }
        }
        let required = self.branch_commits.required_record(&record.path, &[])?;
        let is_route_changed = match (&record.state, &required.route) {
            (Some(state), Some((started_with, _))) => *started_with != state.route.at_start(),
            (Some(_), None) => false,
            // Only a waiver has no route.
            (None, _) => !record.path.is_waiver(),
        };
        tree.compared_records.push(ComparedRecord {
            record: record.path.clone(),
            required: required.ledger,
            present: Cow::Borrowed(&record.ledger),
            is_route_changed,
        });
        // Without the right route, nobody can say which intent the entries should belong to.
        if !is_route_changed {
            merge.audits.push(MergedAudit { intent: record.id(), settled, ledger: &record.ledger });
        }
        Ok(())
    }

    /// Every changed path is looked at, and so are each artifact whose approval is new and the view
    /// of a new intent, since those may be wrong without having changed.
    fn touched_intent<'t>(&self, record: &'t RecordChange, state: &'t State) -> TouchedIntent<'t> {
        let on_base = fold(Arc::clone(&state.route), &record.settled.history()).state;
        let approved_on_base = on_base.approved_artifacts();
        let approved_now = state.approved_artifacts();
        let view = record.path.view();

        let mut paths: BTreeSet<_> = self.changes.iter().map(|change| change.path.as_str()).collect();
        for (path, approval) in &approved_now {
            if approved_on_base.get(path) != Some(approval) {
                paths.insert(path);
            }
        }
        if on_base.started.is_none() {
            paths.insert(&view);
        }
        TouchedIntent::new(&record.path, state, paths)
    }

    /// Once on the trunk, a broken policy would stop every other pull request. This is no rule of the
    /// list, since it needs the base's approvers, which a hook doesn't read.
    fn broken_settings(&self, edition: Edition) -> Result<Option<Finding>> {
        let Some(changed) = self.changes.iter().find(|change| layout::is_setting(&change.path)) else {
            return Ok(None);
        };
        let Some(problem) = self.problem_with_settings(edition)? else { return Ok(None) };
        let remedy = Remedy::RestoreSettingsFrom(self.base);
        Ok(Some(Finding::new(Rule::Content, problem, remedy).in_file(&changed.path)))
    }

    fn problem_with_settings(&self, edition: Edition) -> Result<Option<String>> {
        let merged = match Trust::read(self.repo.snapshot(self.tree)) {
            Ok(Some(merged)) => merged.sound(edition),
            Ok(None) => return Ok(None),
            Err(error) => Err(error),
        };
        let merged = match merged {
            Ok(merged) => merged,
            Err(error) => return Ok(Some(error.to_string())),
        };
        if edition > Edition::First
            && let Some(on_base) = Trust::if_set_up(self.repo, self.base)?
        {
            return Ok(loosening::lockout(&on_base, &merged));
        }
        Ok(None)
    }
}
