//! An agent's summary of its context goes out of date, so where the intent stood is kept beside it.

use serde::{Deserialize, Serialize};

use super::Intent;
use super::waiting_prompts::{Inbox, Moment};
use crate::error::Result;
use crate::format::NoteKind;
use crate::git::{Repo, disk};
use crate::model::names::IntentId;

const RECOVERY_POINT: &str = "recovery-point";

/// Where an intent stood when the agent's context was last compacted.
#[derive(Serialize, Deserialize)]
struct RecoveryPoint {
    intent: IntentId,
    moment: Moment,
    place: String,
}

/// Notes that the agent's context is about to be compacted.
pub fn note(repo: &Repo, intent: &Intent) -> Result<()> {
    let place = match intent.cursor() {
        Some((_, place)) => place.to_string(),
        None => "the end".into(),
    };
    Inbox(repo).add(Some(intent), NoteKind::SessionCompacted, &format!("The context was compacted at {place}."))?;
    let point = RecoveryPoint { intent: intent.state.route.intent, moment: intent.moment(), place };
    disk::write_json(&repo.local_file(RECOVERY_POINT), &point)
}

/// Says once whether the intent has moved since the last compaction. It is only advice, so it never fails.
pub fn take_warning(repo: &Repo, intent: &Intent) -> Option<String> {
    let file = repo.local_file(RECOVERY_POINT);
    let point: RecoveryPoint = disk::read_json(&file).ok()??;
    if point.intent != intent.state.route.intent {
        return None;
    }
    disk::remove(&file).ok()?;
    if point.moment == intent.moment() {
        return None;
    }
    let place = point.place;
    Some(format!(
        "The intent has moved since the context was compacted at {place}. Trust this brief, not your summary."
    ))
}
