//! What can happen to an intent.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::event::EventId;
use crate::model::digest::Digest;
use crate::model::documents::units::Unit;
use crate::model::names::{Branch, Label, Place, RecordPath, Slug, UnitName};
use crate::model::text;
use crate::model::workflow::{Level, Part, Stage};

/// The content digest of each artifact, by its path: relative to the stage's folder, or with a
/// leading `/` to the repository.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Artifacts(pub BTreeMap<String, Digest>);

impl Artifacts {
    pub fn insert(&mut self, folder: &str, path: &str, content: Digest) {
        let name = match path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) {
            Some(inside) => inside.to_owned(),
            None => format!("/{path}"),
        };
        self.0.insert(name, content);
    }

    /// Returns the same digests by their paths from the top of the repository.
    pub fn resolved(&self, folder: &str) -> BTreeMap<String, Digest> {
        let resolve = |name: &str| match name.strip_prefix('/') {
            Some(from_the_top) => from_the_top.to_owned(),
            None => format!("{folder}/{name}"),
        };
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
    /// A stage that draws the graph of units hands them in here, in dependency order.
    pub units: Vec<Unit>,
    /// A stage that sets the route hands in the change that approving it makes.
    pub route: RouteChange,
}

/// The stages that go onto the route, and those that come off it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RouteChange {
    pub add: Vec<Slug>,
    pub drop: Vec<Slug>,
    /// An event defines the stages that it adds, where the record didn't hold them yet.
    #[serde(skip)]
    pub definitions: Option<Box<StageDefinitions>>,
}

/// The stages that an event adds to its intent's copy of the workflow.
#[derive(Debug, Clone, PartialEq)]
pub struct StageDefinitions {
    pub stages: Vec<Stage>,
    /// Every stage of the workflow that they come from, in order. It places them among the recorded
    /// stages, even those that another clone adds at the same time.
    pub order: Vec<Slug>,
}

impl Eq for StageDefinitions {}

impl RouteChange {
    pub fn new(add: Vec<Slug>, drop: Vec<Slug>) -> Self {
        Self { add, drop, definitions: None }
    }

    pub fn is_empty(&self) -> bool {
        self.add.is_empty() && self.drop.is_empty()
    }
}

impl fmt::Display for RouteChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.add.as_slice(), self.drop.as_slice()) {
            ([], []) => f.write_str("change the route"),
            (add, []) => write!(f, "add {}", text::listed(add)),
            ([], drop) => write!(f, "drop {}", text::listed(drop)),
            (add, drop) => write!(f, "add {}; drop {}", text::listed(add), text::listed(drop)),
        }
    }
}

/// Which gates pass without a person.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Autonomy {
    /// A person decides at every gate.
    #[default]
    Gated,
    /// The gates of the units after the first pass by themselves.
    Units,
    /// The gates that the workflow marks `person-or-yes` pass by themselves.
    Yes,
}

/// What an event does, apart from who recorded it and on what evidence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Begins the intent, on the route whose file has this digest.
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
        branch: Branch,
    },
    /// Moves the artifacts to the folder that the workflow has for this label.
    RenameFolder {
        label: Label,
    },
    Learn,
    /// Names the digests of the texts that it removes.
    Redact {
        texts: Vec<Digest>,
    },
    Sign,
    Waive {
        removes: Vec<RecordPath>,
    },
}

impl Action {
    /// Whether it passes or removes a gate, and so needs evidence.
    pub fn is_decision(&self) -> bool {
        match self {
            Self::SetAutonomy(autonomy) => *autonomy != Autonomy::Gated,
            Self::Approve { .. }
            | Self::AcceptAsIs { .. }
            | Self::Amend { .. }
            | Self::Skip { .. }
            | Self::JumpForward { .. }
            | Self::Keep { .. }
            | Self::Recompose { .. }
            | Self::SetScope { .. }
            | Self::Redact { .. }
            | Self::Waive { .. } => true,
            _ => false,
        }
    }

    /// Whether a signature on it lets work merge. A signed rejection or abandonment only shows who objected.
    pub fn is_yes(&self) -> bool {
        *self == Self::Sign || self.is_decision()
    }

    /// Whether two clones that each did one of these agree with each other.
    pub(super) fn does_the_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Approve { at, gate, content, .. } | Self::AcceptAsIs { at, gate, content, .. },
                Self::Approve { at: other_at, gate: other_gate, content: other_content, .. }
                | Self::AcceptAsIs { at: other_at, gate: other_gate, content: other_content, .. },
            ) => gate == other_gate && at == other_at && content == other_content,
            (
                Self::Submit { at, submission, source, .. },
                Self::Submit { at: other_at, submission: other_submission, source: other_source, .. },
            ) => at == other_at && submission == other_submission && source == other_source,
            _ => self == other,
        }
    }

    /// The artifacts that it hands in.
    pub fn submission(&self) -> Option<&Submission> {
        match self {
            Self::Submit { submission, .. } | Self::Finish { submission, .. } | Self::Amend { submission, .. } => {
                Some(submission)
            }
            _ => None,
        }
    }

    /// The stages that it puts on the route or takes off.
    pub fn route_change(&self) -> Option<&RouteChange> {
        match self {
            Self::Recompose { change } | Self::SetScope { change, .. } => Some(change),
            _ => None,
        }
    }

    /// The stages that it records, to add them to the route at once or when its gate is passed.
    pub fn definitions(&self) -> Option<&StageDefinitions> {
        let submitted = self.submission().map(|submission| &submission.route);
        self.route_change().or(submitted)?.definitions.as_deref()
    }

    pub(super) fn any_route_change_mut(&mut self) -> Option<&mut RouteChange> {
        match self {
            Self::Recompose { change } | Self::SetScope { change, .. } => Some(change),
            Self::Submit { submission, .. } | Self::Finish { submission, .. } | Self::Amend { submission, .. } => {
                Some(&mut submission.route)
            }
            _ => None,
        }
    }

    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Submit { at, .. }
            | Self::Finish { at, .. }
            | Self::Approve { at, .. }
            | Self::AcceptAsIs { at, .. }
            | Self::Reject { at, .. }
            | Self::Amend { at, .. }
            | Self::Skip { at } => Some(at),
            Self::JumpForward { to } | Self::JumpBack { to } => Some(to),
            _ => None,
        }
    }

    pub fn passed_gate(&self) -> Option<EventId> {
        match self {
            Self::Approve { gate, .. } | Self::AcceptAsIs { gate, .. } => Some(*gate),
            _ => None,
        }
    }

    /// The records whose removal it permits.
    pub fn removed_records(&self) -> &[RecordPath] {
        if let Self::Waive { removes } = self { removes } else { &[] }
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
            Self::RenameFolder { label } => write!(f, "rename the folder to {label}"),
            Self::Learn => write!(f, "learn a rule"),
            Self::Redact { texts } => write!(f, "redact {}", text::counted(texts.len(), "text")),
            Self::Sign => write!(f, "sign"),
            Self::Waive { .. } => write!(f, "waive"),
        }
    }
}
