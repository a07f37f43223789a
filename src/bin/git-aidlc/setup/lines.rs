//! Our own line in a file that is someone else's.

use std::path::Path;

use bstr::ByteSlice;
use git_aidlc::error::Result;
use git_aidlc::git::disk;

pub fn contains(path: &Path, text: &str) -> Result<bool> {
    Ok(disk::read(path)?.is_some_and(|content| content.contains_str(text)))
}

/// Puts `line` first in the file, below any `#!` line, where [`remove`] can take it out without trace.
pub fn insert(path: &Path, line: &str) -> Result<()> {
    let content = disk::read(path)?.unwrap_or_default();
    if content.contains_str(line) {
        return Ok(());
    }
    let after_shebang = content.find_byte(b'\n').filter(|_| content.starts_with(b"#!")).map_or(0, |end| end + 1);
    let (before, after) = content.split_at(after_shebang);
    disk::replace(path, &[before, line.as_bytes(), b"\n", after].concat())
}

/// Removes the file too if it held nothing else.
pub fn remove(path: &Path, line: &str) -> Result<()> {
    let content = disk::read(path)?.unwrap_or_default();
    let rest = content.replace(format!("{line}\n"), "");
    match rest.len() {
        length if length == content.len() => Ok(()),
        0 => disk::remove(path),
        _ => disk::replace(path, &rest),
    }
}
