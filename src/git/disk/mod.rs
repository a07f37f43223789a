//! Files, with errors that name them. A missing file is an answer; an unreadable one is an error.

mod lock;
mod platform;

use std::fs::Permissions;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use fs_err as fs;
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::lock::{lock, try_lock};
pub use self::platform::{is_executable, mirror, write_script};
use crate::error::{Context, Error, Result};
use crate::model::limits::SizeLimit;
use crate::model::text;

/// A dangling link counts as existing.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Returns `None` unless a regular file is there.
fn size(path: &Path) -> Result<Option<u64>> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => Ok(Some(found.len())),
        Ok(_) => Ok(None),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if size(path)?.is_none() {
        return Ok(None);
    }
    Ok(Some(fs::read(path)?))
}

/// `name` is what the person calls the file.
pub fn read_limited(path: &Path, name: &str, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
    let Some(size) = size(path)? else { return Ok(None) };
    limit.check(name, size)?;
    Ok(Some(fs::read(path)?))
}

/// A missing file reads as empty.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&read(path)?.unwrap_or_default()).into_owned())
}

/// A file that holds something else, as it may after a crash or an upgrade, counts as missing.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    Ok(read(path)?.and_then(|content| serde_json::from_slice(&content).ok()))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, &serde_json::to_vec(value).could_not(format_args!("write {}", path.display()))?)
}

/// Lists the folder's entries, sorted. A missing folder has none.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    Ok(entries.iter().map(fs::DirEntry::path).sorted().collect())
}

pub fn make_parent(path: &Path) -> Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    Ok(())
}

/// Readers see the old content or the new, never part of either. The permissions stay.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(old) => Some(old.permissions()),
        // The file is new, or else writing it is about to fail for the same cause.
        Err(_) => None,
    };
    swap_in(path, content, permissions)
}

/// A link at `path` is replaced, and not written through.
fn swap_in(path: &Path, content: &[u8], permissions: Option<Permissions>) -> Result<()> {
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    make_parent(path)?;
    let written = write_draft(&draft, content, permissions).and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first failure is the one to report, and there may be no draft to remove.
        let _ = fs::remove_file(&draft);
    }
    Ok(written?)
}

fn write_draft(draft: &Path, content: &[u8], permissions: Option<Permissions>) -> std::io::Result<()> {
    fs::write(draft, content)?;
    if let Some(permissions) = permissions {
        fs::set_permissions(draft, permissions)?;
    }
    Ok(())
}

pub fn append(path: &Path, content: &[u8]) -> Result<()> {
    Ok(fs::OpenOptions::new().append(true).create(true).open(path)?.write_all(content)?)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    make_parent(to)?;
    Ok(fs::rename(from, to)?)
}

/// Removes a file or a link, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => Ok(removed?),
    }
}

/// Removes a folder and all that it holds, if it is there.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if exists(folder) {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

pub fn remove_if_empty(folder: &Path) -> Result<()> {
    if folder.is_symlink() || !entries(folder)?.is_empty() {
        return Ok(());
    }
    remove_folder(folder)
}

/// This is meant only for the errors of `fs_err`, which name the operation and the file.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::cannot_run(error)
    }
}
