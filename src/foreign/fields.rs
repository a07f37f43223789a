//! Lines such as `- **Depth**: Minimal`, of which state files and audit entries are made.

use crate::model::documents::markdown::{Line, plain};

/// A field is a key and its value, without the marks around them.
pub struct StatedField<'a> {
    /// The key is in lower case.
    pub key: String,
    pub value: &'a str,
}

/// Splits `text` at its first colon, unless that comes too late to end a key.
pub fn split(text: &str) -> Option<StatedField<'_>> {
    const LONGEST_KEY: usize = 60;
    let (position, colon) = text.char_indices().take(LONGEST_KEY).find(|(_, c)| matches!(c, ':' | '：'))?;
    Some(StatedField {
        key: plain(text[..position].trim_start_matches(['-', ' '])).to_lowercase(),
        value: text[position + colon.len_utf8()..].trim_matches(['*', ' ']),
    })
}

/// Reads the field that a line or a row of a table states.
pub fn of<'a>(line: &Line<'a>) -> Option<StatedField<'a>> {
    match line.cells().as_deref() {
        Some([key, value, ..]) => Some(StatedField { key: plain(key).to_lowercase(), value }),
        _ => split(line.content()),
    }
}

/// Returns the first value that `lines` give for `key`, unless that is empty.
pub fn value(lines: &[Line], key: &str) -> Option<String> {
    let field = lines.iter().filter_map(of).find(|field| field.key == key)?;
    if field.value.is_empty() {
        return None;
    }
    Some(field.value.to_owned())
}
