//! What a record's committed files hold, whatever history says.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::reader::FoldedRecord;
use crate::error::Result;
use crate::format::audit::AuditFile;
use crate::format::ledger::Ledger;
use crate::format::{content, route};
use crate::git::Snapshot;
use crate::model::engine::{Action, Event, History, State};
use crate::model::limits::{AUDIT_FILE, CONFIGURATION};
use crate::model::names::RecordPath;
use crate::model::workflow::Route;

/// The record's audit files. Anything else in their folder is ordinary work.
pub fn audit_files(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<BTreeMap<String, AuditFile>> {
    let mut files = BTreeMap::new();
    for (path, file) in snapshot.files_under(&record.audit_folder())? {
        if file.is_regular() && record.audit_owner(&path).is_some() {
            let bytes = snapshot.repo.read_limited(&path, file.id, AUDIT_FILE)?;
            files.insert(path, AuditFile::new(&bytes));
        }
    }
    Ok(files)
}

pub fn ledger(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<Ledger> {
    Ledger::read(&audit_files(snapshot, record)?)
}

/// The route, if it is the one that this record's first event names.
pub fn route(snapshot: Snapshot<'_>, record: &RecordPath, history: &History) -> Result<Option<Arc<Route>>> {
    let Some(bytes) = snapshot.read(&record.route(), CONFIGURATION)? else { return Ok(None) };
    let first = Action::Start { route: content::digest(&bytes) };
    if !history.iter().any(|(_, event)| event.action == first) {
        return Ok(None);
    }
    let route = route::parse(&record.route(), &bytes)?;
    if route.record != *record {
        return Ok(None);
    }
    Ok(Some(Arc::new(route)))
}

/// The events, and the state that they give where the route is sound.
pub fn folded(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<(History, Option<State>)> {
    let folded = FoldedRecord::of_files(snapshot, record)?;
    Ok((folded.history, folded.state))
}

/// The events of the waivers among `records`.
pub fn waivers<'r>(snapshot: Snapshot<'_>, records: impl IntoIterator<Item = &'r RecordPath>) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for record in records.into_iter().filter(|record| record.is_waiver()) {
        events.extend(ledger(snapshot, record)?.events().map(|(_, event)| event.clone()));
    }
    events.retain(|event| matches!(event.action, Action::Waive { .. }));
    Ok(events)
}

/// A record with no route is another tool's.
pub fn is_ours(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<bool> {
    Ok(record.is_waiver() || snapshot.has(&record.route())?)
}
