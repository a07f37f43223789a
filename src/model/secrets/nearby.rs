//! Words that look like a password, in a sentence that speaks of one. This needs no grammar, so it
//! finds "use X as the password" as well as a value on the line below its name.

use std::ops::Range;

use super::MASK;
use super::named::{Name, is_continued, names};
use super::shape::{is_like_a_password, runs};

/// How many bytes may lie between the name and the word.
const REACH: usize = 60;

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut names = names(text);
    names.retain(|(_, name)| *name >= Name::Secret);
    if names.is_empty() {
        return Vec::new();
    }
    let mut secrets = Vec::new();
    for run in runs(text, |c| c.is_ascii_graphic() && !"\"'`,;".contains(c)) {
        let word = text[run.clone()].trim_end_matches(['.', '?', ':', ')']);
        let word_end = run.start + word.len();
        let next = names.partition_point(|(place, _)| place.end <= run.start);
        let follows_its_name = names[..next].last().is_some_and(|(place, name)| {
            let between = &text[place.end..run.start];
            leads_on(between) && !is_continued(between) && fits(word, *name, &text[place.clone()])
        });
        let precedes_its_name = names.get(next).is_some_and(|(place, name)| {
            place.start >= word_end
                && is_within_a_sentence(&text[word_end..place.start])
                && fits(word, *name, &text[place.clone()])
        });
        if follows_its_name || precedes_its_name {
            secrets.push(run.start..word_end);
        }
    }
    secrets
}

fn fits(word: &str, name: Name, written: &str) -> bool {
    const COMMIT_LENGTH: usize = 40;
    let is_hex_key = word.len() >= 16 && word.len() != COMMIT_LENGTH && word.bytes().all(|b| b.is_ascii_hexdigit());
    // `SECRET_KEY` is a setting, whereas "the token" is often just talk.
    let is_sure = name == Name::Password || written.contains('_') || word.len() >= 16;
    is_hex_key || (is_sure && is_like_a_password(word))
}

/// A value may begin the next line. Once one has been masked, the name has been answered.
fn leads_on(between: &str) -> bool {
    if between.len() > REACH || between.contains(MASK) {
        return false;
    }
    match between.split_once('\n') {
        Some((_, below)) => matches!(below.trim(), "" | "value:" | "value: \""),
        None => is_within_a_sentence(between),
    }
}

fn is_within_a_sentence(between: &str) -> bool {
    between.len() <= REACH && !between.contains(['\n', '。']) && !between.contains(". ")
}
