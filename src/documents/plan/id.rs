//! How steps are numbered.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::documents::markdown::plain;
use crate::documents::pattern;

/// A step's own number, or else its position. Unique within a plan, and free of spaces.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, Deserialize)]
pub struct StepId(pub(super) String);

impl StepId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The id in what a person typed.
    pub(super) fn typed(name: &str) -> Self {
        let name = plain(name);
        let number = after_step_word(&name).unwrap_or(&name);
        Self(number.trim_start_matches('#').trim_end_matches(['.', ':', ')']).to_owned())
    }

    /// `2` for `2.1`.
    pub(super) fn outer(&self) -> Option<Self> {
        Some(Self(self.0.rsplit_once('.')?.0.to_owned()))
    }

    /// `2` for `2.1.3`.
    pub(super) fn outermost(&self) -> Self {
        Self(self.0.split('.').next().unwrap_or_default().to_owned())
    }
}

const STEP_WORDS: [&str; 16] = [
    "step",
    "task",
    "sub-task",
    "subtask",
    "タスク",
    "サブタスク",
    "ステップ",
    "手順",
    "步骤",
    "任务",
    "단계",
    "paso",
    "passo",
    "étape",
    "шаг",
    "задача",
];

/// What follows "Step", "Task" or a translation, and any emoji before it.
pub(super) fn after_step_word(label: &str) -> Option<&str> {
    let label = label.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = label.split_at(label.find(|c: char| !c.is_alphabetic() && c != '-')?);
    STEP_WORDS
        .contains(&word.trim_end_matches('-').to_lowercase().as_str())
        .then(|| rest.trim_start_matches([' ', '#']))
}

/// Splits a plain label into its number, if it has one, and its title.
pub(super) fn split_number(label: &str) -> (Option<StepId>, &str) {
    // Without a word before it, a number needs punctuation: "3 retries" is no step 3.
    let bare = pattern!(r"^(?:(\d+(?:\.\d+)+[a-z]?|T\d+[a-z]?)(?:[.:)]|\s|$)|([A-Z]?\d+[a-z]?)(?:[.)](?:\D|$)|:\s))");
    let worded = pattern!(r"^([A-Z]?\d+(?:[.-]\d+)*[A-Za-z]?)\b");
    let (numbering, text) = after_step_word(label).map_or((bare, label), |rest| (worded, rest));
    let head = text.split_inclusive(' ').next().unwrap_or_default();
    let Some(number) = numbering.captures(head).and_then(|found| found.get(1).or(found.get(2))) else {
        return (None, label);
    };
    let title = text[number.end()..].trim_start_matches(['.', ':', ')', '-', '–', '—', ' ']);
    (Some(StepId(number.as_str().to_owned())), title)
}
