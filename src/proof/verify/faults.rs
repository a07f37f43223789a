//! What is wrong with the tree that would be merged, whoever signs it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::record_change::RecordChange;
use super::{Proposal, Trust, loosening};
use crate::enforce::per_tree;
use crate::enforce::rules::approved_changed::{self, Approved};
use crate::enforce::rules::{audit_append_only, audit_own_file, code_in_record, incomplete, no_intent, work_changed};
use crate::error::Result;
use crate::git::Change;
use crate::model::engine::{Action, State, Status, fold};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, layout};
use crate::model::policy::{Edition, Policy};
use crate::model::remedy::Remedy;

impl Proposal<'_> {
    pub fn lacks_intent(&self, guarded: &[&str]) -> Option<Finding> {
        // Redacting a merged waiver changes its audit and nothing else, so there is nothing to waive.
        let redacts = self.events().any(|(_, _, event)| matches!(event.action, Action::Redact { .. }));
        if redacts && self.work().next().is_none() {
            return None;
        }
        let has_intent = self.records.iter().any(|record| record.is_worked_on() && !record.path.is_waiver());
        no_intent::finding(guarded).filter(|_| !has_intent && self.waivers().next().is_none())
    }

    pub fn faults(&self, policy: &Policy, target: Option<&Branch>) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for record in &self.records {
            findings.extend(self.audit_faults(record)?);
            findings.extend(self.artifact_faults(record)?);
        }
        findings.extend(self.broken_policy(policy.edition)?);
        let is_ours =
            |change: &&Change| self.records.iter().any(|record| record.path.audit_owner(&change.path).is_some());
        for change in self.changes.iter().filter(|change| !is_ours(change)) {
            findings.extend(per_tree::check_foreign_audit(self.repo, change, &self.changes)?.0);
            findings.extend(code_in_record::check(change, self.routes()));
        }
        let has_source = self.work().any(|change| policy.is_source(&change.path, self.routes()));
        // Whoever abandons an intent can still have its source waived, or carry it on under another.
        let is_carried =
            self.waivers().next().is_some() || self.intents().any(|(_, state)| state.status() != Status::Abandoned);
        for (_, state) in self.intents().filter(|(_, state)| !(is_carried && state.status() == Status::Abandoned)) {
            findings.extend(incomplete::check(state, policy, target).filter(|_| has_source));
            findings.extend(incomplete::check_scope(state, policy).filter(|_| state.status() != Status::Abandoned));
        }
        Ok(findings)
    }

    /// Once on the trunk, a broken policy would stop every other pull request.
    fn broken_policy(&self, edition: Edition) -> Result<Option<Finding>> {
        let Some(changed) = self.changes.iter().find(|change| layout::is_setting(&change.path)) else {
            return Ok(None);
        };
        let read = Trust::read(self.repo.snapshot(self.tree));
        let merged = read.and_then(|merged| merged.map(|merged| merged.sound(edition)).transpose());
        let problem = match merged {
            Err(error) => Some(error.to_string()),
            Ok(Some(merged)) if edition > Edition::First => {
                Trust::if_set_up(self.repo, self.base)?.and_then(|on_base| loosening::lockout(&on_base, &merged))
            }
            Ok(_) => None,
        };
        let remedy = Remedy::RestoreSettingsFrom(self.base);
        Ok(problem.map(|problem| Finding::new(Rule::Content, problem, remedy).in_file(&changed.path)))
    }

    fn audit_faults(&self, record: &RecordChange) -> Result<Vec<Finding>> {
        let path = &record.path;
        if self.repo.lookup(self.tree, path.as_str())?.is_none() {
            let is_waived = per_tree::is_removal_waived(path, self.waivers().map(|(_, event)| event));
            return Ok(Vec::from_iter((!is_waived).then(|| audit_append_only::removed(path))));
        }
        let owed = self.branch_commits.required_record(path, &[])?;
        let mut findings = audit_append_only::check(&owed.ledger, &record.ledger);
        let settled: HashSet<_> = record.settled.iter().map(|(_, filed)| filed.identity()).collect();
        let new = record.ledger.iter().filter(|(_, filed)| !settled.contains(&filed.identity()));
        findings.extend(new.filter_map(|(file, filed)| audit_own_file::check(path, file, filed)));
        let is_same_route =
            |state: &State| owed.route.as_ref().is_none_or(|(route, _)| *route == state.route.at_start());
        if !path.is_waiver() && !record.state.as_ref().is_some_and(is_same_route) {
            findings.push(approved_changed::route_changed(path));
        } else {
            findings.extend(work_changed::check_audit(record.id(), &settled, &record.ledger));
        }
        Ok(findings)
    }

    /// Checks every changed path, and every artifact whose approval is new.
    fn artifact_faults(&self, record: &RecordChange) -> Result<Vec<Finding>> {
        let Some(state) = &record.state else { return Ok(Vec::new()) };
        let view = record.path.view();
        let before = fold(Arc::clone(&state.route), &record.settled.history()).state;
        let (settled, now, approved) = (before.approved_artifacts(), state.approved_artifacts(), Approved::of(state));
        let fresh = approved.paths().filter(|path| settled.get(*path) != now.get(*path)).map(String::as_str);
        let own_view = before.started.is_none().then_some(view.as_str());
        let paths: BTreeSet<_> =
            self.changes.iter().map(|change| change.path.as_str()).chain(fresh).chain(own_view).collect();
        per_tree::check_paths(self.repo.snapshot(self.tree), &record.path, state, paths)
    }
}
