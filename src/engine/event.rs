//! An action as it is recorded: by whom, after what, and on what evidence.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, SecondsFormat, SubsecRound, Utc};
use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::action::Action;
use crate::digest::Digest;
use crate::names::{Branch, FormatVersion, IntentId, ObjectId, Writer};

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
    /// Absent once redacted, and in trailers.
    pub body: Option<Body>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub salt: uuid::Uuid,
    pub text: String,
}

impl Prose {
    pub fn new(salt: uuid::Uuid, text: String) -> Self {
        Self { digest: Digest::of_parts([salt.as_bytes(), text.as_bytes()]), body: Some(Body { salt, text }) }
    }

    pub fn text(&self) -> &str {
        self.body.as_ref().map_or("[redacted]", |body| &body.text)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Evidence {
    Chat,
    Terminal,
    Auto,
    /// Another tool's record says so.
    Import,
    Key,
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
    pub work: Digest,
    /// Of the ids of the other events that the branch adds, those that only sign aside.
    pub events: Digest,
    /// An SSHSIG blob in base64. Empty in the event that is about to be signed.
    pub signature: String,
}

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
    /// The ids of the audit entries, prompts mostly, that were committed with it.
    pub notes: Vec<Digest>,
    pub seal: Option<Seal>,
}

impl Event {
    pub fn words(&self) -> Option<&str> {
        self.prose.as_ref().map(Prose::text)
    }

    /// A claim holds the words that decided, and below them whatever reasons the command was given.
    pub fn words_and_reasons(&self) -> (Option<&str>, Option<&str>) {
        let is_claim = self.action.is_decision() && matches!(self.evidence, Some(Evidence::Chat | Evidence::Terminal));
        match self.words().and_then(|words| words.split_once("\n\n")).filter(|_| is_claim) {
            Some((words, reasons)) => (Some(words), Some(reasons)),
            None => (self.words(), None),
        }
    }
}
