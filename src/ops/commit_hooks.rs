//! What git's hooks ask before a commit is made.

use tracing::Level;

use crate::enforce::hooks;
pub use crate::enforce::hooks::CommitKind;
use crate::error::Result;
use crate::format::trailers::RawMessage;
pub use crate::format::trailers::STEP;
use crate::model::finding::Finding;
use crate::store::{Intent, Workspace};

/// What the rules say about the commit that is being made.
pub struct CommitRuling {
    /// Why the commit must not be made. It may go ahead if there is nothing here.
    pub refusals: Vec<Finding>,
    /// What is worth saying, but refuses nothing.
    pub warnings: Vec<Finding>,
    /// The message with the trailers that it lacked, if it lacked any and the commit may go ahead.
    pub completed_message: Option<Vec<u8>>,
}

/// Judges the index by every rule that doesn't need the commit's message.
pub fn check_index(workspace: &Workspace) -> Result<CommitRuling> {
    let found = hooks::check_index(workspace, find_intent(workspace)?)?;
    Ok(CommitRuling { refusals: found.refusals, warnings: found.warnings, completed_message: None })
}

/// Judges the commit together with its `message`, which is the file as git hands it over, comments
/// and all. Where no editor was opened, this judges the index too.
pub fn check_message(workspace: &Workspace, message: &[u8], kind: CommitKind) -> Result<CommitRuling> {
    let stand_in;
    let text = match str::from_utf8(message) {
        Ok(text) => text,
        Err(_) => {
            stand_in = ascii_stand_in(message);
            &stand_in
        }
    };
    let comment_marker = workspace.repo.comment_marker(text);
    let draft = RawMessage::new(text, comment_marker.as_deref());
    let found = hooks::check_message(workspace, find_intent(workspace)?, &draft.message(), kind)?;
    let mut completed_message = None;
    if found.refusals.is_empty()
        && let Some((offset, added)) = draft.insertion(&found.trailers)
    {
        completed_message = Some([&message[..offset], added.as_bytes(), &message[offset..]].concat());
    }
    Ok(CommitRuling { refusals: found.refusals, warnings: found.warnings, completed_message })
}

/// Whatever the message's encoding is, each byte keeps its offset, so trailers can go into the original.
fn ascii_stand_in(message: &[u8]) -> String {
    message.iter().map(|byte| if byte.is_ascii() { char::from(*byte) } else { '_' }).collect()
}

fn find_intent(workspace: &Workspace) -> Result<Option<Intent>> {
    let intent = workspace.find_intent(None)?;
    if tracing::enabled!(Level::DEBUG) {
        log_surroundings(workspace, intent.as_ref())?;
    }
    Ok(intent)
}

/// The names of an intent's record and branch are made from a person's request, so only its id is logged.
fn log_surroundings(workspace: &Workspace, intent: Option<&Intent>) -> Result<()> {
    tracing::debug!(trunk = %workspace.trunk, tips = ?workspace.trunk_tips()?, "found the trunk");
    match workspace.trunk_policy() {
        Ok(Some(_)) => tracing::debug!("the policy is the trunk's"),
        Ok(None) => tracing::debug!("the policy is the default, since the trunk has none"),
        Err(_) => tracing::debug!("the policy is the default, since the trunk's can't be read"),
    }
    let Some(intent) = intent else {
        tracing::debug!("the branch has no intent, so only the audit files are guarded");
        return Ok(());
    };
    let stage = intent.cursor().map(|(_, place)| tracing::field::display(place.stage));
    tracing::debug!(id = %intent.state.route.intent, status = %intent.state.status(), stage, "found the intent");
    Ok(())
}
