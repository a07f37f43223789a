//! The rules about what a tree holds, however it got there.

use super::rules::approved_changed::Approved;
use super::rules::{audit_append_only, state_file};
use crate::error::Result;
use crate::foreign::logs;
use crate::format::spec_json;
use crate::git::{Change, Repo, Snapshot};
use crate::model::documents::foreign_audit;
use crate::model::engine::{Event, State};
use crate::model::finding::Finding;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::RecordPath;
use crate::store::artifacts::digest_of;

/// Checks those of `paths` that are approved artifacts or the state view.
pub fn check_paths<'p>(
    snapshot: Snapshot<'_>,
    record: &RecordPath,
    state: &State,
    paths: impl IntoIterator<Item = &'p str>,
) -> Result<Vec<Finding>> {
    let paths: Vec<_> = paths.into_iter().filter(|path| state.route.holds(path)).collect();
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let (approved, view) = (Approved::of(state), record.view());
    let mut findings = Vec::new();
    for path in paths {
        if path == view {
            findings.extend(state_file::check(state, path, snapshot.read(path, TEXT_ARTIFACT)?.as_deref()));
        } else if spec_json::path(state).is_some_and(|spec| spec == path) {
            let content = snapshot.read(path, TEXT_ARTIFACT)?.unwrap_or_default();
            findings.extend(state_file::check_spec(state, path, &content));
        } else if approved.place_of(path).is_some() {
            let content = snapshot.file(path)?.map(|file| digest_of(snapshot.repo, file)).transpose()?;
            findings.extend(approved.check(path, content));
        }
    }
    Ok(findings)
}

/// Whether one of the events is a waiver that removes `record`.
pub fn is_removal_waived<'e>(record: &RecordPath, events: impl IntoIterator<Item = &'e Event>) -> bool {
    events.into_iter().any(|event| event.action.removed_records().contains(record))
}

/// For a change that may be to another tool's audit file: what it loses, and what it only misplaces.
pub fn check_foreign_audit(repo: &Repo, change: &Change, all: &[Change]) -> Result<(Option<Finding>, Option<Finding>)> {
    if change.old.is_none() || !foreign_audit::is_audit_path(&change.path) {
        return Ok((None, None));
    }
    let read = |file| logs::read(repo, &change.path, file);
    let (old, new) = (read(change.old)?, read(change.new)?);
    if foreign_audit::merely_extends(old.as_bytes(), new.as_bytes()) {
        return Ok((None, None));
    }
    let elsewhere = logs::written_beside(repo, &change.path, all)?;
    Ok(audit_append_only::check_foreign(&change.path, &old, &new, &elsewhere))
}
