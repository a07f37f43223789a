//! How steps are numbered.

use derive_more::Display;
use serde::{Deserialize, Serialize};

use crate::model::documents::markdown::plain;
use crate::model::documents::pattern;

/// A step's id is its own number, or else its position. It is unique within a plan, and has no spaces.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, Serialize, Deserialize)]
pub struct StepId(pub(super) String);

impl StepId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Reads the id in what a person typed, such as `Step 3.` or `#3`.
    pub(super) fn typed(name: &str) -> Self {
        let name = plain(name);
        let number = after_step_word(&name).unwrap_or(&name);
        Self(number.trim_start_matches('#').trim_end_matches(['.', ':', ')']).to_owned())
    }

    /// Returns the id one level up, such as `2` for `2.1`.
    pub(super) fn outer(&self) -> Option<Self> {
        let (outer, _) = self.0.rsplit_once('.')?;
        Some(Self(outer.to_owned()))
    }

    /// Returns the id at the top level, such as `2` for `2.1.3`.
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

/// Returns what follows "Step", "Task" or a translation of them. An emoji may come before the word.
pub(super) fn after_step_word(label: &str) -> Option<&str> {
    let label = label.trim_start_matches(|c: char| !c.is_alphanumeric());
    let word_end = label.find(|c: char| !c.is_alphabetic() && c != '-')?;
    let word = label[..word_end].trim_end_matches('-').to_lowercase();
    if !STEP_WORDS.contains(&word.as_str()) {
        return None;
    }
    Some(label[word_end..].trim_start_matches([' ', '#']))
}

/// This is a label such as `Step 3: Store the cart`, taken apart.
pub(super) struct NumberedLabel<'a> {
    pub number: StepId,
    pub title: &'a str,
}

/// Splits a plain label into its number and its title, if it has a number.
pub(super) fn split_number(label: &str) -> Option<NumberedLabel<'_>> {
    // Without a word before it, a number needs punctuation: "3 retries" is no step 3.
    let bare = pattern!(r"^(?:(\d+(?:\.\d+)+[a-z]?|T\d+[a-z]?)(?:[.:)]|\s|$)|([A-Z]?\d+[a-z]?)(?:[.)](?:\D|$)|:\s))");
    let worded = pattern!(r"^([A-Z]?\d+(?:[.-]\d+)*[A-Za-z]?)\b");
    let after_word = after_step_word(label);
    let numbering = if after_word.is_some() { worded } else { bare };
    let text = after_word.unwrap_or(label);
    let first_word = text.split_inclusive(' ').next()?;
    let captures = numbering.captures(first_word)?;
    let number = captures.get(1).or(captures.get(2))?;
    let title = text[number.end()..].trim_start_matches(['.', ':', ')', '-', '–', '—', ' ']);
    Some(NumberedLabel { number: StepId(number.as_str().to_owned()), title })
}
