//! An action as it is recorded: by whom, after what, and on what evidence.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, SecondsFormat, SubsecRound, Utc};
use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::action::Action;
use crate::model::digest::Digest;
use crate::model::names::{Branch, FormatVersion, IntentId, ObjectId, Writer};

/// The digest of an event's canonical fields, its signature aside.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, derive_more::FromStr, Serialize, Deserialize,
)]
pub struct EventId(pub Digest);

/// When the writer says it happened. Shown, and never used to order or to decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, SerializeDisplay, DeserializeFromStr)]
pub struct Time(DateTime<Utc>);

impl From<DateTime<Utc>> for Time {
    fn from(time: DateTime<Utc>) -> Self {
        Self(time.trunc_subsecs(0))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_rfc3339_opts(SecondsFormat::Secs, true))
    }
}

impl FromStr for Time {
    type Err = chrono::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(DateTime::parse_from_rfc3339(text)?.to_utc().into())
    }
}

/// Free text. Ids and signatures hold only its salted digest, so it can be redacted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prose {
    pub digest: Digest,
    pub content: Content,
}

/// What the record has of a text besides its digest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Written(Body),
    /// It was written, and isn't here: it has been redacted, or this copy comes from trailers.
    Missing,
    /// It never left its writer's clone. The id says so, so a stripped text can't pose as this.
    Private,
}

/// A text, and the random salt without which its digest could be found by guessing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub salt: uuid::Uuid,
    pub text: String,
}

impl Body {
    pub fn digest(&self) -> Digest {
        Digest::of_parts([self.salt.as_bytes(), self.text.as_bytes()])
    }
}

impl From<Body> for Prose {
    fn from(body: Body) -> Self {
        Self { digest: body.digest(), content: Content::Written(body) }
    }
}

impl Prose {
    pub const REDACTED: &str = "[redacted]";
    pub const PRIVATE: &str = "[private: kept in its writer's clone]";

    pub fn new(salt: uuid::Uuid, text: String) -> Self {
        Body { salt, text }.into()
    }

    pub fn body(&self) -> Option<&Body> {
        match &self.content {
            Content::Written(body) => Some(body),
            Content::Missing | Content::Private => None,
        }
    }

    /// The text, or else a note of why it isn't here.
    pub fn text(&self) -> &str {
        match &self.content {
            Content::Written(body) => &body.text,
            Content::Missing => Self::REDACTED,
            Content::Private => Self::PRIVATE,
        }
    }

    /// Drops the text and its salt. The id of whatever holds it stays the same.
    pub fn redact(&mut self) {
        if self.content != Content::Private {
            self.content = Content::Missing;
        }
    }
}

/// What shows that a decision was made. Only a signature is proof; the rest are claims.
///
/// The order of the variants breaks ties between concurrent events, so it never changes.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Evidence {
    /// The harness recorded a person's turn.
    Chat,
    /// Someone confirmed at a terminal.
    Terminal,
    /// A grant of autonomy, or the stage's own condition, stood in for a person.
    Auto,
    /// Another tool's record says so.
    Import,
    /// An approver's key signed.
    Key,
    /// A security key signed, and says that someone touched it.
    Touch,
}

impl Evidence {
    /// Whether it says that a person decided.
    pub fn is_persons(self) -> bool {
        !matches!(self, Self::Auto | Self::Import)
    }
}

/// What a signature vouches for, besides its own event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seal {
    pub target: Branch,
    /// The merge base with the target.
    pub base: ObjectId,
    /// The digest of every path that the branch changes, with its mode and content.
    pub work: Digest,
    /// The digest of the ids of the other events that the branch adds, those that only sign aside.
    pub events: Digest,
    /// Where policy asks for an independent signer, this is true if they wrote some of the work, and false
    /// if the commits name them only because they squashed it. Otherwise there is nothing to say.
    pub is_by_author: Option<bool>,
    /// The digest of the signatures that it covers, which ids leave out. Format 1 doesn't have it.
    pub signatures: Option<Digest>,
    /// An SSHSIG blob in base64. Empty in the event that is about to be signed.
    pub signature: String,
}

/// One transition of an intent. The state follows from the set of these alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
    pub format: FormatVersion,
    pub intent: IntentId,
    pub action: Action,
    /// The latest events before this one, sorted.
    pub prev: Vec<EventId>,
    pub time: Time,
    pub writer: Writer,
    pub evidence: Option<Evidence>,
    /// A person's words, a reason, the description or the agent's summary.
    pub prose: Option<Prose>,
    /// What the command was told, where `prose` holds the words with which a person decided.
    pub reasons: Option<Prose>,
    /// What the tool found worth telling the person at a submission's gate.
    pub gate_notes: Option<Prose>,
    /// The ids of the audit entries, prompts mostly, that were committed with it.
    pub notes: Vec<Digest>,
    pub seal: Option<Seal>,
}

impl Event {
    pub fn words(&self) -> Option<&str> {
        self.prose.as_ref().map(Prose::text)
    }

    /// Every free text that it holds.
    pub fn texts(&self) -> impl Iterator<Item = &Prose> {
        [&self.prose, &self.reasons, &self.gate_notes].into_iter().flatten()
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut Prose> {
        [&mut self.prose, &mut self.reasons, &mut self.gate_notes].into_iter().flatten()
    }

    /// The words that decided, and whatever reasons the command was given besides.
    pub fn words_and_reasons(&self) -> (Option<&str>, Option<&str>) {
        let is_claim = self.action.is_decision() && matches!(self.evidence, Some(Evidence::Chat | Evidence::Terminal));
        // Format 1 has one text, in which a blank line parts the two.
        if self.format == FormatVersion::One
            && is_claim
            && let Some((words, reasons)) = self.words().and_then(|words| words.split_once("\n\n"))
        {
            return (Some(words), Some(reasons));
        }
        (self.words(), self.reasons.as_ref().map(Prose::text))
    }

    /// All of its texts as one passage, for a person or an agent to read.
    pub fn full_text(&self) -> Option<String> {
        let is_feedback = matches!(self.action, Action::Reject { .. } | Action::JumpBack { .. });
        let mut lines = Vec::new();
        if let Some(words) = self.words() {
            lines.push(words.to_owned());
        }
        if let Some(reasons) = &self.reasons {
            let source = if is_feedback { "In the agent's words: " } else { "" };
            lines.push(format!("\n{source}{}", reasons.text()));
        }
        if let Some(notes) = &self.gate_notes {
            lines.push(notes.text().to_owned());
        }
        if lines.is_empty() { None } else { Some(lines.join("\n")) }
    }
}
