//! What happens in an agent's chat: the person's turns, and compactions of the agent's context. Each waits in the
//! clone until the next event commits it.

use crate::error::Result;
use crate::format::NoteKind;
use crate::store::waiting_prompts::Inbox;
use crate::store::{Intent, Workspace, compaction};

/// Keeps what the person has just typed or picked, for the intent of this branch or for one that is about to start.
pub fn record_turn(workspace: &Workspace, words: &str) -> Result<()> {
    // The words are kept even where the intent is too damaged to load.
    let intent = workspace.find_intent(None).unwrap_or_default();
    Inbox(&workspace.repo).add(intent.as_ref(), NoteKind::HumanTurn, words)
}

/// Notes that the agent's context is about to be compacted, and where the intent stands at that moment.
pub fn record_compaction(workspace: &Workspace, intent: &Intent) -> Result<()> {
    compaction::note(&workspace.repo, intent)
}

/// Says, once, that the intent has moved since the agent's context was last compacted.
pub fn take_compaction_warning(workspace: &Workspace, intent: &Intent) -> Option<String> {
    compaction::take_warning(&workspace.repo, intent)
}
