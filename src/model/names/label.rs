//! The few words by which people know an intent.

use std::str::FromStr;

use derive_more::Display;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::text;

/// A file's name holds 255 bytes, and a unit's branch adds a date, a tag and the unit's name to the label.
const MOST_BYTES: usize = 120;
const MOST_CHARACTERS: usize = 64;
/// A label that is made from a description stays well below both, so that it fits in a table.
const MOST_DERIVED_BYTES: usize = 48;
const MOST_DERIVED_CHARACTERS: usize = 24;

const FILLER: [&str; 5] = ["a", "an", "the", "please", "masked"];
const DANGLING: [&str; 12] = ["and", "or", "for", "to", "of", "in", "on", "with", "from", "when", "that", "is"];

/// Letters of any script, digits and hyphens, which are safe in a path and in a branch's name. It is
/// in lower case and in NFC, so that it has one spelling on every file system.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, SerializeDisplay, DeserializeFromStr)]
pub struct Label(String);

impl Label {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Makes a label from the first words of `description`.
    pub fn for_description(description: &str) -> Self {
        let plain = spelling(&without_latin_accents(description));
        let words = plain.split(|c| !is_in_a_word(c)).filter(|word| !word.is_empty() && !FILLER.contains(word));
        let mut words = words.skip_while(|word| !word.contains(char::is_alphabetic));
        let Some(first) = words.next() else { return Self("intent".into()) };
        // A script that has no spaces may put a number straight before its first word.
        let first = first.trim_start_matches(|c: char| !c.is_alphabetic());
        let mut label = beginning(first, MOST_DERIVED_CHARACTERS, MOST_DERIVED_BYTES).to_owned();
        for word in words {
            let longer = format!("{label}-{word}");
            if longer.chars().count() > MOST_DERIVED_CHARACTERS || longer.len() > MOST_DERIVED_BYTES {
                break;
            }
            label = longer;
        }
        while let Some((start, last)) = label.rsplit_once('-')
            && DANGLING.contains(&last)
        {
            label.truncate(start.len());
        }
        Self(label)
    }

    /// This label with a hyphen and a short `ending` after it. It is cut where there would be no room.
    pub fn followed_by(&self, ending: &str) -> Self {
        let needed = ending.len() + 1;
        Self(format!("{}-{ending}", beginning(&self.0, MOST_CHARACTERS - needed, MOST_BYTES - needed)))
    }
}

impl FromStr for Label {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let label = spelling(typed);
        let fits = label.len() <= MOST_BYTES && label.chars().count() <= MOST_CHARACTERS;
        if fits && label.starts_with(char::is_alphabetic) && label.chars().all(|c| c == '-' || is_in_a_word(c)) {
            return Ok(Self(label));
        }
        Err(format!(
            "`{}` is not a name: use up to {MOST_CHARACTERS} letters, digits and hyphens ({MOST_BYTES} bytes), \
             starting with a letter",
            text::printable(&text::shortened(typed, 70))
        ))
    }
}

/// How a label spells what someone typed.
pub fn spelling(typed: &str) -> String {
    typed.to_lowercase().nfc().collect()
}

fn is_in_a_word(c: char) -> bool {
    // These fillers and selectors count as letters or marks, though nothing is drawn for them.
    let is_blank = matches!(c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}');
    (c.is_alphanumeric() || is_combining_mark(c)) && !is_blank
}

/// `cafe` is easier to type than `café`. In other scripts a mark is part of the letter, and stays.
fn without_latin_accents(description: &str) -> String {
    let mut plain = String::new();
    for c in description.nfkd() {
        let is_accent = is_combining_mark(c) && plain.ends_with(|base: char| base.is_ascii());
        if !is_accent {
            plain.push(c);
        }
    }
    plain
}

/// As much of `word` as fits both limits.
fn beginning(word: &str, characters: usize, bytes: usize) -> &str {
    let end = word.char_indices().nth(characters).map_or(word.len(), |(end, _)| end);
    &word[..word.floor_char_boundary(end.min(bytes))]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::names::paths;

    #[test]
    fn labels_are_short_and_keep_their_script() {
        for (description, label) in [
            ("Fix the rounding bug", "fix-rounding-bug"),
            ("../../etc/passwd", "etc-passwd"),
            ("2 cafés, déjà vu", "cafes-deja-vu"),
            ("在庫の不具合を修正", "在庫の不具合を修正"),
            ("ＣＳＶ出力を直す", "csv出力を直す"),
            ("ﾛｸﾞｲﾝ画面、直す", "ログイン画面-直す"),
            ("3月の集計がずれているので原因を調べて直してください", "月の集計がずれているので原因を調"),
            ("Исправить сбой", "исправить-сбой"),
            ("로그인\u{3164}수정", "로그인-수정"),
            ("🎉 !!", "intent"),
            ("make checkout remember each saved address", "make-checkout-remember"),
            ("Add LCS similarity and suggestions", "add-lcs-similarity"),
            ("Supercalifragilisticexpialidocious", "supercalifragilisticexpi"),
        ] {
            assert_eq!(Label::for_description(description).as_str(), label);
        }
    }

    #[test]
    fn a_typed_label_has_one_spelling_and_a_bound() {
        assert_eq!("Ab-ク\u{3099}".parse::<Label>().unwrap().as_str(), "ab-グ");
        for refused in ["", "1st", "a b", "a/b", "a.lock", "a\u{202e}b", "\u{3164}", &"あ".repeat(41)] {
            assert!(refused.parse::<Label>().is_err(), "{refused:?}");
        }
        let longest: Label = "あ".repeat(40).parse().unwrap();
        assert!(longest.followed_by("abc123").as_str().parse::<Label>().is_ok());
    }

    proptest! {
        #[test]
        fn any_description_gives_a_label_that_reads_back(description in any::<String>()) {
            let label = Label::for_description(&description);
            prop_assert!(paths::is_safe(label.as_str()));
            prop_assert_eq!(label.as_str().parse::<Label>(), Ok(label.clone()));
        }
    }
}
