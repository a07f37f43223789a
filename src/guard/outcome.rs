//! The rules about what a tree holds, however it got there.

use crate::checks::approved_changed::Approved;
use crate::checks::{Finding, audit_append_only, state_file};
use crate::documents::foreign_audit;
use crate::engine::{Action, Event, State};
use crate::error::Result;
use crate::intent::artifacts::digest_of;
use crate::limits::{AUDIT_FILE, TEXT_ARTIFACT};
use crate::record::RecordPath;
use crate::repo::{Change, File, Repo, Snapshot};
use crate::text;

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
        } else if approved.place_of(path).is_some() {
            findings.extend(
                approved.check(path, snapshot.file(path)?.map(|file| digest_of(snapshot.repo, file)).transpose()?),
            );
        }
    }
    Ok(findings)
}

/// Whether one of the events is a waiver that removes `record`.
pub fn is_removal_waived<'e>(record: &RecordPath, events: impl IntoIterator<Item = &'e Event>) -> bool {
    events.into_iter().any(|event| matches!(&event.action, Action::Waive { removes } if removes.iter().any(|path| path == record.as_str())))
}

pub fn read_foreign_audit(repo: &Repo, path: &str, file: Option<File>) -> Result<String> {
    let bytes = file.filter(File::is_regular).map(|file| repo.read_limited(path, file.id, AUDIT_FILE)).transpose()?;
    Ok(text::decode(&bytes.unwrap_or_default()).into_owned())
}

/// For a change that may be to another tool's audit file: what it loses, and what it only misplaces.
pub fn check_foreign_audit(repo: &Repo, change: &Change) -> Result<(Option<Finding>, Option<Finding>)> {
    if change.old.is_none() || !foreign_audit::is_audit_path(&change.path) {
        return Ok((None, None));
    }
    let read = |file| read_foreign_audit(repo, &change.path, file);
    Ok(audit_append_only::check_foreign(&change.path, &read(change.old)?, &read(change.new)?))
}
