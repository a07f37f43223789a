//! An agent's summary of its context goes out of date, so where the intent stood is kept beside it.

use super::Intent;
use super::waiting_prompts::{Inbox, Moment};
use crate::error::Result;
use crate::format::NoteKind;
use crate::git::{Repo, disk};
use crate::model::names::IntentId;

const RECOVERY_POINT: &str = "recovery-point";

/// Notes that the agent's context is about to be compacted.
pub fn note(repo: &Repo, intent: &Intent) -> Result<()> {
    let at = intent.cursor().map_or("the end".into(), |(_, place)| place.to_string());
    Inbox(repo).add(Some(intent), NoteKind::SessionCompacted, &format!("The context was compacted at {at}."))?;
    disk::write_json(&repo.local_file(RECOVERY_POINT), &(intent.state.route.intent, intent.moment(), at))
}

/// Says once whether the intent has moved since the last compaction. It is only advice, so it never fails.
pub fn take_warning(repo: &Repo, intent: &Intent) -> Option<String> {
    let file = repo.local_file(RECOVERY_POINT);
    let (id, moment, at): (IntentId, Moment, String) = disk::read_json(&file).ok()??;
    let has_moved = id == intent.state.route.intent && disk::remove(&file).is_ok() && moment != intent.moment();
    has_moved.then(|| {
        format!("The intent has moved since the context was compacted at {at}. Trust this brief, not your summary.")
    })
}
