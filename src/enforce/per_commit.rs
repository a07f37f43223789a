//! The rules about how one commit went: its events, its source changes and its content.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::commit_diff::{Additions, CommitDiff};
use super::rules::checkbox::{self, Naming, PlanChange};
use super::rules::code_before_gate::Permit;
use super::rules::{content, event};
use crate::error::{Error, Result};
use crate::format::ledger::Filed;
use crate::format::{Entry, Malformed, trailers};
use crate::git::{Change, Snapshot};
use crate::model::documents::plan::Plan;
use crate::model::engine::{Event, EventId, History, Ignored, State, fold, fold_showing};
use crate::model::finding::Finding;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{RecordPath, layout};
use crate::model::text;
use crate::model::workflow::{ArtifactKind, Route};
use crate::store::record_files;

/// The state that the audit files alone give.
pub fn filed_state(snapshot: Snapshot<'_>, record: &RecordPath, route: &Arc<Route>) -> Result<State> {
    Ok(fold(Arc::clone(route), &record_files::ledger(snapshot, record)?.history()).state)
}

impl CommitDiff<'_> {
    /// Moves `state` past this commit, showing `visit` each state on the way, the first and the
    /// last too. Returns what is wrong with the events that the commit adds.
    pub fn advance(
        &self,
        record: &RecordPath,
        state: &mut State,
        additions: &Additions,
        mut visit: impl FnMut(&State),
    ) -> Result<Vec<Finding>> {
        visit(state);
        let events = additions.entries.iter().filter_map(|(_, filed)| filed.event());
        let added = History::new(events.map(|(id, event)| (id, event.clone())));
        let mut ignored = Vec::new();
        let mut is_linear = !additions.rewrites && !self.is_merge();
        for (id, event) in added.iter() {
            is_linear &= state.is_extended_by(event);
            if is_linear {
                ignored.extend(state.extend(id, event).err().map(|illegal| (id, Ignored::Illegal(illegal))));
                visit(state);
            }
        }
        if !is_linear {
            let history = record_files::ledger(self.after(), record)?.history();
            let visit_added = |id, state: &State| added.get(id).into_iter().for_each(|_| visit(state));
            let folded = fold_showing(Arc::clone(&state.route), &history, visit_added);
            ignored = folded.ignored.into_iter().collect();
            *state = folded.state;
            visit(state);
        }
        let at = |finding: Finding, id: EventId| {
            let (path, filed) =
                additions.entries.iter().find(|(_, filed)| filed.event().is_some_and(|(other, _)| other == id))?;
            Some(finding.in_file(path).on_line(filed.line))
        };
        ignored.sort_by_key(|(id, _)| *id);
        Ok(ignored.iter().filter_map(|(id, why)| at(event::ignored(added.get(*id)?, why)?, *id)).collect())
    }

    /// Whether the event that the message claims is one that the audit holds.
    pub fn check_trailers<'r>(
        &self,
        message: &str,
        records: impl IntoIterator<Item = (&'r RecordPath, Option<&'r Additions>)>,
    ) -> Result<Option<Finding>> {
        let (id, claimed) = match trailers::event(message) {
            None => return Ok(None),
            Some(Err(Malformed::NewerFormat(format))) => return Err(Error::newer_format("a commit", format)),
            Some(Err(why)) => return Ok(Some(event::trailers(why))),
            Some(Ok(event)) => event,
        };
        let agrees = |(other, filed): (EventId, &Event)| other == id && filed.seal == claimed.seal;
        let records: Vec<_> = records.into_iter().collect();
        let added = records.iter().flat_map(|(_, additions)| *additions).flat_map(|additions| &additions.entries);
        if added.filter_map(|(_, filed)| filed.event()).any(agrees) {
            return Ok(None);
        }
        // An amended commit keeps its message, though its entry is then already there.
        for (record, _) in records {
            if record_files::ledger(self.after(), record)?.events().any(agrees) {
                return Ok(None);
            }
        }
        Ok(Some(event::trailers("the audit doesn't hold it")))
    }

    pub fn check_content(&self, route: &Route) -> Result<Vec<Finding>> {
        let is_generated = |path: &str| {
            RecordPath::containing(path)
                .is_some_and(|(_, inside)| inside.starts_with("audit/") || inside == layout::VIEW)
        };
        let mut findings = Vec::new();
        for Change { path, new, .. } in
            self.own.iter().filter(|change| route.holds(&change.path) && content::is_readable(&change.path))
        {
            let Some(file) = new.filter(|file| file.is_regular() && !is_generated(path)) else { continue };
            match TEXT_ARTIFACT.check(path, self.repo.size(file.id)?) {
                Ok(()) => {
                    findings.extend(content::check(path, route.kind_of(path), &text::decode(&self.repo.blob(file.id)?)))
                }
                Err(too_large) => findings.push(content::finding(path, too_large)),
            }
        }
        Ok(findings)
    }

    /// The plans being worked through, then any other approved plan that this commit changes.
    pub fn plans(&self, permits: &BTreeSet<Permit>, states: &[&State]) -> Result<Vec<PlanChange>> {
        let mut paths: Vec<_> = permits
            .iter()
            .filter_map(|permit| if let Permit::Plan(path) = permit { Some(path) } else { None })
            .collect();
        for Change { path, .. } in &self.own {
            let is_approved_plan = |state: &&State| {
                state.route.holds(path)
                    && state.route.kind_of(path) == ArtifactKind::Plan
                    && state.approved_artifacts().contains_key(path)
            };
            if !paths.contains(&path) && states.iter().any(is_approved_plan) {
                paths.push(path);
            }
        }
        // A plan past the limits is for the content rule to report.
        let read = |snapshot: Snapshot<'_>, path: &str| {
            Plan::parse(&snapshot.read_text(path, TEXT_ARTIFACT).ok().flatten().unwrap_or_default()).ok()
        };
        let change = |path: &String| {
            Some(PlanChange {
                path: path.clone(),
                before: read(self.before(), path)?,
                after: read(self.after(), path)?,
            })
        };
        Ok(paths.into_iter().filter_map(change).collect())
    }
}

pub fn check_steps(
    message: &str,
    plans: &[PlanChange],
    permits: &BTreeSet<Permit>,
    source: &[&Change],
) -> Vec<Finding> {
    let is_required = !source.is_empty() && !permits.is_empty() && !permits.contains(&Permit::Free);
    checkbox::check(message, plans, if is_required { Naming::Required } else { Naming::Optional })
}

/// Added blocks that are no entry, and notes that no added event names.
pub fn check_entries(additions: &Additions) -> Vec<Finding> {
    let events = additions.entries.iter().filter_map(|(_, filed)| filed.event());
    let named: HashSet<_> = events.flat_map(|(_, event)| &event.notes).collect();
    let check = |(path, filed): &(String, Filed)| {
        let finding = match &filed.entry {
            Err(why) => event::malformed(why),
            // A redacted or restored note was named long ago.
            Ok(Entry::Note(id, _)) if !named.contains(id) && !additions.rewrites => event::unnamed_note(),
            Ok(_) => return None,
        };
        Some(finding.in_file(path).on_line(filed.line))
    };
    additions.entries.iter().filter_map(check).collect()
}
