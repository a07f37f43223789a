//! The digest by which a signature, or a gate, names a set of changes.

use crate::git::Change;
use crate::model::digest::Digest;

/// Covers each changed path with its new mode and blob id. Records store it, so it can never change.
pub fn of<'a>(work: impl IntoIterator<Item = &'a Change>) -> Digest {
    let parts = work.into_iter().flat_map(|change| {
        let content = match change.new {
            Some(file) => format!("{} {}", file.mode.as_octal_str(), file.id),
            None => "removed".to_owned(),
        };
        [change.raw_path.to_vec(), content.into_bytes()]
    });
    Digest::of_parts(parts)
}
