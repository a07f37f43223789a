//! Locks that die with their process.

use std::fs::TryLockError;
use std::path::Path;

use fs_err::{File, OpenOptions};

use crate::error::{Context, Result};

/// Waits until no other process has the file. Closing it, or dying, lets the next one in.
pub fn lock(path: &Path) -> Result<File> {
    let file = open(path)?;
    file.lock()?;
    Ok(file)
}

/// None where another process has it.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        locked => locked.map(|()| Some(file)).could_not(format_args!("lock {}", path.display())),
    }
}

fn open(path: &Path) -> Result<File> {
    let opened = super::make_parent(path)
        .and_then(|()| Ok(OpenOptions::new().read(true).append(true).create(true).open(path)?));
    opened.map_err(|error| {
        error.help(
            "make sure that .git can be written to; in an agent's sandbox, ask to run this one command outside it",
        )
    })
}
