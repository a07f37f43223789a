//! The question that the tool last put to the person in this working tree. Their next turn takes it, so a bare "yes"
//! can be told from one that answers something else.

use serde::{Deserialize, Serialize};

use super::Intent;
use super::waiting_prompts::Moment;
use crate::error::Result;
use crate::git::{Repo, disk};
use crate::model::digest::Digest;
use crate::model::engine::{Action, Next};
use crate::model::names::Slug;

const FILE: &str = "question.json";

/// What the tool asked about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// It asked about the open gate, or the stale stages.
    Gate,
    /// It proposed the action with this digest.
    Proposal(Digest),
    /// It proposed this scope for a new intent.
    Scope(Slug),
}

impl Topic {
    /// The question to which `action` would be the yes.
    pub fn of(action: &Action) -> Self {
        match action {
            Action::Approve { .. } | Action::Keep { .. } => Self::Gate,
            // The debug form has every field, and need only stay the same from one command to the next.
            _ => Self::Proposal(Digest::of(format!("{action:?}"))),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct PutQuestion {
    topic: Topic,
    /// Where the working tree's intent stood, if it had one.
    moment: Option<Moment>,
}

/// Notes a question, in place of any that is still unanswered.
pub fn put(repo: &Repo, intent: Option<&Intent>, topic: Topic) -> Result<()> {
    disk::write_json(&repo.local_file(FILE), &PutQuestion { topic, moment: intent.map(Intent::moment) })
}

/// Notes the question of the intent's gate, if it stands at one.
pub fn put_gate(repo: &Repo, intent: &Intent) -> Result<()> {
    if matches!(intent.next(), Next::Gate { .. } | Next::Stale { .. }) {
        put(repo, Some(intent), Topic::Gate)?;
    }
    Ok(())
}

/// Notes the gate that `action` has led to, unless the action is one after which no gate is shown.
pub(super) fn put_gate_after(repo: &Repo, intent: &Intent, action: &Action) {
    use Action::*;
    if !matches!(action, Amend { .. } | Learn | Redact { .. } | RenameFolder { .. } | Sign | StartUnit { .. }) {
        // The event is recorded, so this must not fail the command. Without the note, the person is asked again.
        let _ = put_gate(repo, intent);
    }
}

/// Takes the open question for a turn that came at `moment`. It never fails, since the turn must be kept in any
/// case: a question that can't be read or removed is one that the turn doesn't answer.
pub(super) fn take(repo: &Repo, moment: Option<Moment>) -> Option<Topic> {
    let file = repo.local_file(FILE);
    let question: PutQuestion = disk::read_json(&file).ok()??;
    disk::remove(&file).ok()?;
    if question.moment == moment { Some(question.topic) } else { None }
}
