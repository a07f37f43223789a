//! Masks credentials in text that is about to be stored.
//!
//! Scanners for source code know the tokens of many vendors, but not how a person writes a password
//! in a sentence, and they compile all their patterns at each start. This runs on every prompt.

mod named;
mod patterns;
mod shape;
#[cfg(test)]
mod tests;

use std::ops::Range;

const MASK: &str = "[masked]";

/// Masking twice gives the same as masking once.
pub fn mask(text: &str) -> String {
    let text = hide(text, patterns::find(text));
    let text = hide(&text, named::find(&text));
    hide(&text, shape::find_random(&text))
}

/// The `secrets` may overlap, and come in any order.
fn hide(text: &str, mut secrets: Vec<Range<usize>>) -> String {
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
