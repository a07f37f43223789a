//! Lower-case names that are safe in a path, a branch and a trailer. They are read in any letter case.

use std::sync::Arc;

use derive_more::{Display, FromStr};
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, SerializeDisplay, DeserializeFromStr)]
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
        let plain: String = description.nfkd().filter(|c| !is_combining_mark(*c)).collect();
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

impl std::str::FromStr for Slug {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let allowed = |b: u8| b.is_ascii_alphanumeric() || b == b'-';
        if text.len() <= 64 && text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.bytes().all(allowed) {
            return Ok(Self(text.to_ascii_lowercase().into()));
        }
        let text = text::printable(&text::shortened(text, 70));
        Err(format!(
            "`{text}` is not a name: use up to 64 letters from a to z, digits and hyphens, starting with a letter"
        ))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, FromStr, Serialize, Deserialize)]
pub struct UnitName(Slug);

impl UnitName {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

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
