//! Keeps other people's text as text.

mod invisible;
pub mod lines;

use std::borrow::Cow;
use std::fmt::Display;

use itertools::Itertools;

use self::invisible::{is_false_space, is_invisible, shapes_its_neighbours};

/// Characters that move the cursor, reorder text or take no space, so can hide what is around them.
///
/// The stored forms and their ids depend on this list, so it never changes. What is only shown
/// goes by Unicode's longer one.
pub fn is_deceptive(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// One line that is safe to show at a terminal.
pub fn printable(text: &str) -> String {
    escape_where(text, |before, c, after| c != '\t' && is_hidden(before, c, after))
}

/// Like [`printable`], for a line of code or a path, where a character that only looks like a space matters too.
pub fn spelled_out(text: &str) -> String {
    escape_where(text, |before, c, after| c != '\t' && (is_hidden(before, c, after) || is_false_space(c)))
}

/// One safe line for a file that the tool writes and later compares, so the same in every version.
pub fn stored_line(text: &str) -> String {
    escape_where(text, |_, c, _| c != '\t' && is_deceptive(c))
}

/// Whether an editor would show less than `text` holds. Line ends, page breaks and a byte order mark are ordinary.
pub fn hides_something(text: &str) -> bool {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    with_neighbours(text).any(|(before, c, after)| !c.is_ascii_whitespace() && is_hidden(before, c, after))
}

fn is_hidden(before: Option<char>, c: char, after: Option<char>) -> bool {
    is_invisible(c) && !shapes_its_neighbours(before, c, after)
}

fn with_neighbours(text: &str) -> impl Iterator<Item = (Option<char>, char, Option<char>)> {
    text.char_indices().map(|(at, c)| (text[..at].chars().next_back(), c, text[at + c.len_utf8()..].chars().next()))
}

/// Like [`printable`], but line breaks stay.
pub fn printable_block(text: &str) -> String {
    escape_where(text, |before, c, after| !matches!(c, '\t' | '\n') && is_hidden(before, c, after))
}

/// Serialized JSON and a line break. It reads back exactly, and does nothing in a terminal or a CI log.
pub fn printable_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len() + 1);
    // Each character that is escaped here can only stand inside a string.
    for (before, c, after) in with_neighbours(json) {
        if (c != '\n' && is_hidden(before, c, after)) || (c == '[' && opens_log_command(&safe)) {
            safe.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            safe.push(c);
        }
    }
    safe + "\n"
}

/// CI runners obey `##[command]` and `##vso[command]` anywhere in a line of a log.
fn opens_log_command(before_bracket: &str) -> bool {
    before_bracket.trim_end_matches(char::is_alphabetic).ends_with("##")
}

fn escape_where(text: &str, needs_escape: impl Fn(Option<char>, char, Option<char>) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (before, c, after) in with_neighbours(text) {
        if needs_escape(before, c, after) {
            escaped.extend(c.escape_default());
        } else if c == '[' && opens_log_command(&escaped) {
            escaped.push_str("\\[");
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `text` as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    let text = printable(text);
    match shlex::try_quote(&text) {
        Ok(quoted) => quoted.into_owned(),
        // Only a NUL can't be quoted, and `printable` has spelled out any.
        Err(_) => text,
    }
}

/// The text of a file that a person saved: UTF-8, or whatever its byte order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Puts a count before its noun, as in "1 step" and "2 steps".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The items, with commas between them.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().join(", ")
}

/// Returns `text` with a capital first letter.
pub fn capitalized(text: impl ToString) -> String {
    let text = text.to_string();
    let mut chars = text.chars();
    match chars.next() {
        Some(first) => first.to_uppercase().chain(chars).collect(),
        None => String::new(),
    }
}

/// The number of the first line that `fits`, or else 1.
pub fn line_where(text: &str, fits: impl FnMut(&str) -> bool) -> usize {
    text.lines().position(fits).map_or(1, |index| index + 1)
}

/// Returns `text` with single spaces between its words.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().join(" ")
}
