//! The names of things in a workflow.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::documents::units::UnitName;
use crate::text::serde_as_text;

/// A lower-case name that is safe in a path, a branch and a trailer.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slug(Arc<str>);

impl Slug {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A label of at most 24 characters from the first words of `description`.
    pub fn label_for(description: &str) -> Self {
        const LONGEST: usize = 24;
        const FILLER: [&str; 5] = ["a", "an", "the", "please", "masked"];
        const DANGLING: [&str; 12] = ["and", "or", "for", "to", "of", "in", "on", "with", "from", "when", "that", "is"];
        let plain: String =
            description.nfkd().filter(|c| !unicode_normalization::char::is_combining_mark(*c)).collect();
        let plain = plain.to_lowercase();
        let words = plain.split(|c: char| !c.is_ascii_alphanumeric());
        let mut label = String::new();
        for word in
            words.filter(|word| !FILLER.contains(word)).skip_while(|word| !word.starts_with(char::is_alphabetic))
        {
            match (label.len(), word.len()) {
                (_, 0) => {}
                (0, length) => label.push_str(&word[..length.min(LONGEST)]),
                (used, length) if used + 1 + length <= LONGEST => label.extend(["-", word]),
                _ => break,
            }
        }
        while let Some((start, _)) = label.rsplit_once('-').filter(|(_, last)| DANGLING.contains(last)) {
            label.truncate(start.len());
        }
        Self(if label.is_empty() { "intent".into() } else { label.into() })
    }

    /// This name with `-2`, `-3` and so on after it.
    pub fn numbered(&self, number: usize) -> Self {
        Self(format!("{self}-{number}").into())
    }
}

impl FromStr for Slug {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let allowed = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-';
        if text.len() <= 64 && text.starts_with(|c: char| c.is_ascii_lowercase()) && text.bytes().all(allowed) {
            return Ok(Self(text.into()));
        }
        Err(format!(
            "`{text}` is not a name: use up to 64 lower-case letters, digits and hyphens, starting with a letter"
        ))
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

serde_as_text!(Slug);

/// How deep the documents go, or how much is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, strum::EnumIter, clap::ValueEnum)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive, parse_err_ty = String, parse_err_fn = no_level)]
pub enum Level {
    Minimal,
    Standard,
    Comprehensive,
}

fn no_level(text: &str) -> String {
    format!("`{text}` is not minimal, standard or comprehensive")
}

serde_as_text!(Level);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct IntentId(pub Uuid);

impl FromStr for IntentId {
    type Err = uuid::Error;

    fn from_str(text: &str) -> Result<Self, uuid::Error> {
        text.parse().map(Self)
    }
}

impl fmt::Display for IntentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One run of a stage: a per-unit stage has a place for each unit.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub stage: Slug,
    pub unit: Option<UnitName>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.unit {
            Some(unit) => write!(f, "{}@{unit}", self.stage),
            None => self.stage.fmt(f),
        }
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (stage, unit) = text.split_once('@').map_or((text, None), |(stage, unit)| (stage, Some(unit)));
        let unit = unit.map(UnitName::from_str).transpose().map_err(|error| error.to_string())?;
        Ok(Self { stage: stage.parse()?, unit })
    }
}

serde_as_text!(Place);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_short_safe_names() {
        for (description, label) in [
            ("Fix the rounding bug", "fix-rounding-bug"),
            ("../../etc/passwd", "etc-passwd"),
            ("2 cafés, déjà vu", "cafes-deja-vu"),
            ("在庫の不具合を修正", "intent"),
            ("ＣＳＶ出力を直す", "csv"),
            ("make checkout remember each saved address", "make-checkout-remember"),
            ("Add LCS similarity and suggestions", "add-lcs-similarity"),
            ("Supercalifragilisticexpialidocious", "supercalifragilisticexpi"),
        ] {
            assert_eq!(Slug::label_for(description).as_str(), label);
        }
    }
}
