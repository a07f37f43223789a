//! Lines such as `- **Depth**: Minimal`, of which state files and audit entries are made.

use crate::documents::markdown::{Line, plain};

/// The key in lower case, and the value.
pub fn split(text: &str) -> Option<(String, &str)> {
    const LONGEST_KEY: usize = 60;
    let (colon, mark) = text.char_indices().take(LONGEST_KEY).find(|(_, c)| matches!(c, ':' | '：'))?;
    let key = plain(text[..colon].trim_start_matches(['-', ' '])).to_lowercase();
    Some((key, text[colon + mark.len_utf8()..].trim_matches(['*', ' '])))
}

/// The field that a line or a row of a table states.
pub fn of<'a>(line: &Line<'a>) -> Option<(String, &'a str)> {
    match line.cells().as_deref() {
        Some([key, value, ..]) => Some((plain(key).to_lowercase(), value)),
        _ => split(line.content()),
    }
}

/// The first value that `lines` give for `key`, unless that is empty.
pub fn value(lines: &[Line], key: &str) -> Option<String> {
    let (_, value) = lines.iter().filter_map(of).find(|(found, _)| found == key)?;
    (!value.is_empty()).then(|| value.to_owned())
}
