//! Our own line in a file that is someone else's.

use std::path::{Path, PathBuf};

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
    let position = match content.find_byte(b'\n') {
        Some(end) if content.starts_with(b"#!") => end + 1,
        _ => 0,
    };
    let (before, after) = content.split_at(position);
    disk::replace(&behind_link(path)?, &[before, line.as_bytes(), b"\n", after].concat())
}

/// Removes the file too if it held nothing else.
pub fn remove(path: &Path, line: &str) -> Result<()> {
    let content = disk::read(path)?.unwrap_or_default();
    let rest = content.replace(format!("{line}\n"), "");
    if rest == content {
        return Ok(());
    }
    if rest.is_empty() && !path.is_symlink() {
        return disk::remove(path);
    }
    disk::replace(&behind_link(path)?, &rest)
}

/// Finds the file that `path` stands for. Writing to that leaves a link that someone made as it is.
pub fn behind_link(path: &Path) -> Result<PathBuf> {
    if path.is_symlink() { Ok(fs_err::canonicalize(path)?) } else { Ok(path.to_owned()) }
}
