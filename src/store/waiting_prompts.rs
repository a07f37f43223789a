//! Prompts and compactions, waiting in `.git/aidlc/` for the next event to commit them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Intent;
use super::put_question::{self, Topic};
use crate::error::{Context, Result};
use crate::format::NoteKind;
use crate::git::{Repo, disk};
use crate::model::digest::Digest;
use crate::model::engine::{Body, Prose, Time};
use crate::model::names::IntentId;
use crate::model::{limits, secrets};

const INBOX: &str = "inbox.jsonl";

/// A note that no event has committed yet.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Waiting {
    /// The salt is also the note's identity.
    pub salt: Uuid,
    pub kind: NoteKind,
    pub time: Time,
    /// Credentials are already masked.
    pub text: String,
    /// The intent that it belongs to, and where that stood.
    pub during: Option<(IntentId, Moment)>,
    /// It led to a proposal from `start`, so it is kept beside the answer.
    pub is_pinned: bool,
    /// It was the first turn after the tool put this question.
    pub answers: Option<Topic>,
}

impl Waiting {
    pub fn body(&self) -> Body {
        Body { salt: self.salt, text: self.text.clone() }
    }

    fn is_turn(&self) -> bool {
        self.kind == NoteKind::HumanTurn
    }
}

/// One state of an intent, as one branch sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment(Digest);

impl Intent {
    pub(super) fn moment(&self) -> Moment {
        let unit = self.unit.iter().map(|unit| unit.as_str().as_bytes());
        Moment(Digest::of_parts(self.state.heads.iter().map(|head| head.0.as_ref()).chain(unit)))
    }
}

/// Stands in for a prompt that is too long to keep.
fn by_digest(salt: Uuid, text: &str) -> String {
    let digest = Digest::of([salt.simple().to_string().as_bytes(), text.as_bytes()].concat());
    format!("[recorded by size and digest only: {} bytes, SHA-256 of salt and text {digest}]", text.len())
}

/// The inbox holds the waiting notes of one working tree.
pub struct Inbox<'a>(pub &'a Repo);

impl Inbox<'_> {
    /// The inbox has its own lock, so that a prompt never waits for someone's passphrase.
    fn lock(&self) -> Result<fs_err::File> {
        disk::lock(&self.0.local_file("inbox.lock"))
    }

    /// The oldest comes first. A line that a crash cut short is passed over.
    pub(crate) fn all(&self) -> Result<Vec<Waiting>> {
        let content = disk::read(&self.0.local_file(INBOX))?.unwrap_or_default();
        Ok(content.split(|b| *b == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    pub fn of(&self, intent: IntentId) -> Result<Vec<Waiting>> {
        Ok(self.all()?.into_iter().filter(|waiting| waiting.during.is_some_and(|(id, _)| id == intent)).collect())
    }

    fn line(waiting: &Waiting) -> Result<String> {
        Ok(format!("\n{}", serde_json::to_string(waiting).could_not("keep the prompt")?))
    }

    fn rewrite(&self, change: impl FnOnce(&mut Vec<Waiting>)) -> Result<()> {
        let _lock = self.lock()?;
        let mut all = self.all()?;
        change(&mut all);
        disk::replace(&self.0.local_file(INBOX), all.iter().map(Self::line).collect::<Result<String>>()?.as_bytes())
    }

    /// With no intent, only the latest prompt is kept, for `start` to record.
    pub fn add(&self, intent: Option<&Intent>, kind: NoteKind, text: &str) -> Result<()> {
        let salt = Uuid::new_v4();
        let text = if text.len() > limits::PROMPT_BYTES { by_digest(salt, text) } else { secrets::mask(text) };
        let during = intent.map(|intent| (intent.state.route.intent, intent.moment()));
        let answers = match kind {
            NoteKind::HumanTurn => put_question::take(self.0, intent.map(Intent::moment)),
            _ => None,
        };
        let waiting = Waiting { salt, kind, time: chrono::Utc::now().into(), text, during, is_pinned: false, answers };
        if during.is_none() {
            return self.rewrite(|all| {
                all.retain(|earlier| earlier.during.is_some() || earlier.is_pinned);
                all.push(waiting);
            });
        }
        let _lock = self.lock()?;
        disk::append(&self.0.local_file(INBOX), Self::line(&waiting)?.as_bytes())
    }

    /// Drops the notes that were committed, and any earlier prompt that had no intent: it can no
    /// longer be the one that leads to `start`.
    pub fn remove(&self, salts: &[Uuid]) -> Result<()> {
        let salts: HashSet<_> = salts.iter().collect();
        if salts.is_empty() {
            return Ok(());
        }
        self.rewrite(|all| {
            let Some(last_committed) = all.iter().rposition(|waiting| salts.contains(&waiting.salt)) else { return };
            let later = all.split_off(last_committed + 1);
            all.retain(|waiting| waiting.during.is_some() && !salts.contains(&waiting.salt));
            all.extend(later);
        })
    }

    /// Takes the text out of the notes that have these digests. They keep their places, since an
    /// earlier turn must not become the latest again.
    pub(crate) fn redact(&self, texts: &HashSet<Digest>) -> Result<()> {
        self.rewrite(|all| {
            for waiting in all.iter_mut().filter(|waiting| texts.contains(&waiting.body().digest())) {
                waiting.text = Prose::REDACTED.into();
            }
        })
    }

    /// The person's latest words, if they came while the intent stood where it stands now. Any
    /// event commits them, so they buy one decision.
    pub fn turn(&self, intent: &Intent) -> Result<Option<Waiting>> {
        let latest = self.all()?.into_iter().rfind(Waiting::is_turn);
        Ok(latest.filter(|turn| turn.during.is_some_and(|(_, moment)| moment == intent.moment())))
    }

    /// Gives the person's latest words to `intent`, if they came on a branch with none and are `about` it.
    pub fn adopt_turn(&self, intent: &Intent, is_about: impl Fn(&str) -> bool) -> Result<()> {
        self.rewrite(|all| {
            if let Some(turn) = all.iter_mut().rfind(|waiting| waiting.is_turn()).filter(|turn| is_about(&turn.text)) {
                turn.during.get_or_insert((intent.state.route.intent, intent.moment()));
            }
        })
    }

    /// The prompt that led to `start`, and the answer to its proposal if there was one.
    pub fn leading_to_start(&self) -> Result<Vec<Waiting>> {
        let turns: Vec<_> = self.all()?.into_iter().filter(Waiting::is_turn).collect();
        let latest = turns.last().map(|latest| latest.salt);
        Ok(turns.into_iter().filter(|turn| turn.is_pinned || Some(turn.salt) == latest).collect())
    }

    pub fn pin_latest(&self) -> Result<()> {
        self.rewrite(|all| {
            let latest = all.iter().rposition(Waiting::is_turn);
            for (index, waiting) in all.iter_mut().enumerate() {
                waiting.is_pinned = Some(index) == latest;
            }
        })
    }
}
