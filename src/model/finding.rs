//! What a check reports.

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};
use strum::{Display, EnumIter};

use super::names::ObjectId;
use crate::model::remedy::{Hint, Remedy};

/// The rules that hooks, `sign` and `verify` share. Scripts rely on their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display, EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    AuditAppendOnly,
    AuditOwnFile,
    StateFile,
    ApprovedChanged,
    CodeInRecord,
    Content,
    CodeBeforeGate,
    Checkbox,
    Event,
    BadSignature,
    Unproven,
    WorkChanged,
    Incomplete,
    NoIntent,
}

impl Rule {
    pub fn summary(self) -> &'static str {
        match self {
            Self::AuditAppendOnly => "Audit entries are only ever added, at the end",
            Self::AuditOwnFile => "An audit entry stands in its writer's file",
            Self::StateFile => "The state view claims nothing that history doesn't show",
            Self::ApprovedChanged => "Approved artifacts and the route stay as they were approved",
            Self::CodeInRecord => "Application code stays out of the artifacts",
            Self::Content => "Diagrams, question files and unit graphs are well formed",
            Self::CodeBeforeGate => "Source changes only where the workflow allows it",
            Self::Checkbox => "A source change names its step of the plan",
            Self::Event => "Events are well formed, legal and linked",
            Self::BadSignature => "A signature matches its event",
            Self::Unproven => "A fresh, sufficient proof covers every event and change",
            Self::WorkChanged => "The work is what the latest proof covers",
            Self::Incomplete => "Source is approved as far as its route's merge point",
            Self::NoIntent => "Every change has an intent or a waiver",
        }
    }
}

/// A finding is one breach of a rule, with what would mend it.
///
/// `message` and `path` may quote the branch under test: escape them for wherever they are shown.
#[serde_as]
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    pub message: String,
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub commit: Option<ObjectId>,
    pub path: Option<String>,
    pub line: Option<usize>,
    pub remedy: Remedy,
    pub hint: Option<Hint>,
}

impl Finding {
    pub fn new(rule: Rule, message: impl Into<String>, remedy: Remedy) -> Self {
        Self { rule, message: message.into(), commit: None, path: None, line: None, remedy, hint: None }
    }

    pub fn with_hint(self, hint: Hint) -> Self {
        Self { hint: Some(hint), ..self }
    }

    pub fn in_file(self, path: impl ToString) -> Self {
        Self { path: Some(path.to_string()), ..self }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn in_commit(self, commit: ObjectId) -> Self {
        Self { commit: Some(commit), ..self }
    }
}

/// A finding is shown as `[rule] path:line: message`.
impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}] ", self.rule)?;
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{path}:{line}: {}", self.message),
            (Some(path), None) => write!(f, "{path}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}
