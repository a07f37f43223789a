//! What can happen to an intent.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, SecondsFormat, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::documents::units::{Unit, UnitName};
use crate::text::{self, serde_as_text};
use crate::workflow::{IntentId, Level, Part, Place, Slug};

/// The digest of an event's canonical fields, its signature aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId(pub Digest);

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for EventId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

/// When the writer says it happened. Shown, and never used to order or to decide.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

serde_as_text!(Time);

/// `<host>-<clone>`: one branch of one working tree.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Writer(String);

impl Writer {
    pub fn new(host: &str, clone: Digest) -> Self {
        let host = host.to_lowercase();
        let words: Vec<_> = host.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let host: String = words.join("-").chars().take(48).collect();
        Self(format!("{}-{}", if host.is_empty() { "host" } else { &host }, clone.short()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Writer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name =
            (1..=64).contains(&text.len()) && text.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        is_name.then(|| Self(text.into())).ok_or_else(|| format!("`{text}` is not a writer"))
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

/// The content digest of each artifact, by its path: relative to the stage's folder, or with a
/// leading `/` to the repository.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifacts(pub BTreeMap<String, Digest>);

impl Artifacts {
    pub fn insert(&mut self, folder: &str, path: &str, content: Digest) {
        let inside = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'));
        self.0.insert(inside.map_or_else(|| format!("/{path}"), str::to_owned), content);
    }

    /// With paths relative to the repository.
    pub fn resolved(&self, folder: &str) -> BTreeMap<String, Digest> {
        let resolve = |name: &str| name.strip_prefix('/').map_or_else(|| format!("{folder}/{name}"), str::to_owned);
        self.0.iter().map(|(name, content)| (resolve(name), *content)).collect()
    }

    pub fn digest(&self) -> Digest {
        Digest::of_parts(self.0.iter().flat_map(|(name, content)| [name.as_bytes(), content.as_ref()]))
    }
}

/// What a stage hands in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub artifacts: Artifacts,
    /// The graph, in dependency order, from a stage that draws one.
    pub units: Vec<Unit>,
    /// From a stage that sets the route.
    pub route: RouteChange,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RouteChange {
    pub add: Vec<Slug>,
    pub drop: Vec<Slug>,
}

impl RouteChange {
    pub fn is_empty(&self) -> bool {
        self.add.is_empty() && self.drop.is_empty()
    }
}

impl fmt::Display for RouteChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [("add", &self.add), ("drop", &self.drop)].into_iter().filter(|(_, stages)| !stages.is_empty());
        f.write_str(
            &parts.map(|(verb, stages)| format!("{verb} {}", text::listed(stages))).collect::<Vec<_>>().join("; "),
        )
    }
}

/// Which gates pass without a person.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Autonomy {
    /// A person decides at every gate
    #[default]
    Gated,
    /// The gates of the units after the first pass by themselves
    Units,
    /// The gates that the workflow opens to -y pass by themselves
    Yes,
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Start {
        route: Digest,
    },
    /// Opens a gate, in place of the one that it `replaces`.
    Submit {
        at: Place,
        part: Part,
        submission: Submission,
        source: Digest,
        replaces: Option<EventId>,
    },
    /// Ends a stage that has no gate.
    Finish {
        at: Place,
        submission: Submission,
    },
    Approve {
        at: Place,
        part: Part,
        gate: EventId,
        content: Digest,
    },
    AcceptAsIs {
        at: Place,
        part: Part,
        gate: EventId,
        content: Digest,
    },
    Reject {
        at: Place,
        gate: EventId,
    },
    Amend {
        at: Place,
        submission: Submission,
    },
    Skip {
        at: Place,
    },
    /// Without a unit, a jump concerns every unit.
    JumpForward {
        to: Place,
    },
    JumpBack {
        to: Place,
    },
    /// Keeps stale stages as they are.
    Keep {
        places: Vec<Place>,
    },
    Recompose {
        change: RouteChange,
    },
    SetScope {
        scope: Slug,
        change: RouteChange,
    },
    SetDepth(Level),
    SetTestStrategy(Level),
    SetAutonomy(Autonomy),
    Park,
    Resume,
    Abandon,
    StartUnit {
        unit: UnitName,
        branch: String,
    },
    Learn,
    /// Names the digests of the texts that it removes.
    Redact {
        texts: Vec<Digest>,
    },
    Sign,
    Waive {
        removes: Vec<String>,
    },
}

impl Action {
    /// Whether it passes or removes a gate, and so needs evidence.
    pub fn is_decision(&self) -> bool {
        use Action::*;
        match self {
            SetAutonomy(autonomy) => *autonomy != Autonomy::Gated,
            Approve { .. } | AcceptAsIs { .. } | Amend { .. } | Skip { .. } | JumpForward { .. } | Keep { .. } => true,
            Recompose { .. } | SetScope { .. } | Redact { .. } | Waive { .. } => true,
            _ => false,
        }
    }

    pub fn place(&self) -> Option<&Place> {
        use Action::*;
        match self {
            Submit { at, .. } | Finish { at, .. } | Approve { at, .. } | AcceptAsIs { at, .. } | Reject { at, .. } => {
                Some(at)
            }
            Amend { at, .. } | Skip { at } | JumpForward { to: at } | JumpBack { to: at } => Some(at),
            _ => None,
        }
    }

    pub fn passed_gate(&self) -> Option<EventId> {
        match self {
            Self::Approve { gate, .. } | Self::AcceptAsIs { gate, .. } => Some(*gate),
            _ => None,
        }
    }

    /// The gate that it closes without passing it.
    pub fn withdrawn_gate(&self) -> Option<EventId> {
        match self {
            Self::Reject { gate, .. } => Some(*gate),
            Self::Submit { replaces, .. } => *replaces,
            _ => None,
        }
    }
}

/// An imperative phrase, such as "approve code-generation (plan)".
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plan = |part: &Part| if *part == Part::Plan { " (plan)" } else { "" };
        match self {
            Self::Start { .. } => write!(f, "start"),
            Self::Submit { at, part, .. } => write!(f, "submit {at}{}", plan(part)),
            Self::Finish { at, .. } => write!(f, "finish {at}"),
            Self::Approve { at, part, .. } => write!(f, "approve {at}{}", plan(part)),
            Self::AcceptAsIs { at, part, .. } => write!(f, "accept {at}{} as-is", plan(part)),
            Self::Reject { at, .. } => write!(f, "request changes to {at}"),
            Self::Amend { at, .. } => write!(f, "amend {at}"),
            Self::Skip { at } => write!(f, "skip {at}"),
            Self::JumpForward { to } => write!(f, "jump forward to {to}"),
            Self::JumpBack { to } => write!(f, "redo {to}"),
            Self::Keep { places } => write!(f, "keep {}", text::listed(places)),
            Self::Recompose { change } => write!(f, "{change}"),
            Self::SetScope { scope, .. } => write!(f, "set the scope to {scope}"),
            Self::SetDepth(level) => write!(f, "set the depth to {level}"),
            Self::SetTestStrategy(level) => write!(f, "set the test strategy to {level}"),
            Self::SetAutonomy(autonomy) => write!(f, "set autonomy to {autonomy}"),
            Self::Park => write!(f, "park"),
            Self::Resume => write!(f, "resume"),
            Self::Abandon => write!(f, "abandon"),
            Self::StartUnit { unit, .. } => write!(f, "give {unit} its own branch"),
            Self::Learn => write!(f, "learn a rule"),
            Self::Redact { texts } => write!(f, "redact {}", text::counted(texts.len(), "text")),
            Self::Sign => write!(f, "sign"),
            Self::Waive { .. } => write!(f, "waive"),
        }
    }
}

/// What a signature vouches for, besides its own event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Seal {
    pub target: String,
    /// The merge base with the target.
    pub base: gix::ObjectId,
    pub work: Digest,
    /// Of the ids of the other events that the branch adds, those that only sign aside.
    pub events: Digest,
    /// An SSHSIG blob in base64. Empty in the event that is about to be signed.
    pub signature: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Event {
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
}
