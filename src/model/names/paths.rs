//! Paths from the top of the repository, with `/` between their parts.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::text;

/// Whether `path` lies inside `folder`.
pub fn is_under(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Where `path` is once the folder `old` has become `new`.
pub fn moved(path: &str, old: &str, new: &str) -> String {
    if is_under(path, old) { format!("{new}{}", &path[old.len()..]) } else { path.to_owned() }
}

/// Whether `path` is relative, inside the repository, and clear of git's and this tool's own settings.
pub fn is_safe(path: &str) -> bool {
    let is_safe_part = |part: &str| {
        let name = part.trim_end_matches(['.', ' ']).to_lowercase();
        !name.is_empty()
            && ![".git", "git~1", ".aidlc"].contains(&name.as_str())
            && !part.contains(|c| text::is_deceptive(c) || "\\:{}".contains(c))
    };
    path.split('/').all(is_safe_part)
}

/// Returns the last part of `path`.
pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Returns `path` as one word of ASCII, for a URL or an event's field. Event ids depend on which characters stay.
pub fn percent_encoded(path: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');
    utf8_percent_encode(path, ENCODED).to_string()
}
