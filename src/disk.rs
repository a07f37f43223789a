//! Files that are written whole, and locks that die with their process.

use std::fs::{self, File};
use std::path::Path;

use crate::error::{Context, Result};

fn make_parent(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Readers see the old content or the new, never part of either.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = make_parent(path).and_then(|()| fs::write(&draft, content)).and_then(|()| fs::rename(&draft, path));
    written.inspect_err(|_| drop(fs::remove_file(&draft))).could_not(format_args!("write {}", path.display()))
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        removed => removed.could_not(format_args!("remove {}", path.display())),
    }
}

/// Opens the file for reading and appending, once no other process has it. Closing it, or dying,
/// lets the next one in.
pub fn lock(path: &Path) -> Result<File> {
    open_lock(path, |file| file.lock().map(|()| file))
}

/// Like [`lock`], but None where another process has it.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    open_lock(path, |file| match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        locked => Ok(locked.map(|()| Some(file))?),
    })
}

fn open_lock<T>(path: &Path, take: impl FnOnce(File) -> std::io::Result<T>) -> Result<T> {
    make_parent(path)
        .and_then(|()| take(File::options().read(true).append(true).create(true).open(path)?))
        .could_not(format_args!("lock {}", path.display()))
        .map_err(|error| error.help("make sure that .git can be written to"))
}
