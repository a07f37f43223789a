//! Any text on one line of an audit entry, so that it can't pose as anything else.

use crate::model::text::is_deceptive;

/// A backslash is doubled only where it could be mistaken for an escape, so most text stays verbatim.
pub fn to_line(text: &str) -> String {
    let start = text.len() - text.trim_start().len();
    let end = text.trim_end().len();
    // Editors and formatters trim the ends of a line.
    let needs_escape = |offset: usize, c: char| is_deceptive(c) || offset < start || offset >= end;
    let mut line = String::with_capacity(text.len());
    let mut chars = text.char_indices().peekable();
    while let Some((offset, c)) = chars.next() {
        let could_start_escape = c == '\\'
            && chars.peek().is_some_and(|&(offset, next)| "\\nrtu".contains(next) || needs_escape(offset, next));
        match c {
            _ if could_start_escape => line.push_str("\\\\"),
            '\n' | '\r' | '\t' => line.extend(c.escape_default()),
            _ if needs_escape(offset, c) => line.extend(c.escape_unicode()),
            _ => line.push(c),
        }
    }
    line
}

pub fn from_line(line: &str) -> String {
    let mut text = String::with_capacity(line.len());
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let (c, remainder) = match after.as_bytes().first() {
            Some(b'\\') => ('\\', &after[1..]),
            Some(b'n') => ('\n', &after[1..]),
            Some(b'r') => ('\r', &after[1..]),
            Some(b't') => ('\t', &after[1..]),
            _ => code_point(after).unwrap_or(('\\', after)),
        };
        text.push(c);
        rest = remainder;
    }
    text + rest
}

/// Reads `u{20}` from the start of `text`, and returns the character and what follows it.
fn code_point(text: &str) -> Option<(char, &str)> {
    const MOST_DIGITS: usize = 6;
    let digits = text.strip_prefix("u{")?;
    let length = digits.bytes().take(MOST_DIGITS + 1).position(|b| b == b'}')?;
    let code = u32::from_str_radix(&digits[..length], 16).ok()?;
    Some((char::from_u32(code)?, &digits[length + 1..]))
}
