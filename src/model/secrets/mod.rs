//! Masks credentials in text that is about to be stored.
//!
//! The crates that scan source code know many vendors' tokens, but not how a person writes a password
//! in a sentence, and they compile all their patterns at each start, which a prompt hook can't afford.

mod named;
mod nearby;
mod passphrase;
mod patterns;
mod shape;
#[cfg(test)]
mod tests;

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

const MASK: &str = "[masked]";

/// Masking twice gives the same as masking once.
pub fn mask(text: &str) -> String {
    let text = hide(text, patterns::find);
    let text = hide(&text, named::find);
    let text = hide(&text, nearby::find);
    hide(&text, shape::find_random)
}

/// The ranges that `find` gives may overlap, and come in any order.
fn hide(text: &str, find: fn(&str) -> Vec<Range<usize>>) -> String {
    let mut secrets = if text.contains(is_wide) { find_in_wide(text, find) } else { find(text) };
    secrets.sort_by_key(|secret| secret.start);
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if secret.start >= done {
            masked.extend([&text[done..secret.start], MASK]);
        }
        done = done.max(secret.end);
    }
    masked + &text[done..]
}

/// A Japanese keyboard types letters and digits in these forms too.
fn is_wide(c: char) -> bool {
    matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

/// Searches a copy in which the wide letters are plain ones, and gives the places in `text` itself.
fn find_in_wide(text: &str, find: fn(&str) -> Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut plain = String::with_capacity(text.len());
    let mut origins = Vec::with_capacity(text.len() + 1);
    for (offset, c) in text.char_indices() {
        if is_wide(c) {
            plain.extend(c.nfkc());
        } else {
            plain.push(c);
        }
        origins.resize(plain.len(), offset);
    }
    origins.push(text.len());
    find(&plain).into_iter().map(|found| origins[found.start]..origins[found.end]).collect()
}
