//! Locks that die with their process.

use std::fs::TryLockError;
use std::path::Path;
use std::time::{Duration, Instant};

use fs_err::{File, OpenOptions};

use crate::error::{Context, Error, Result};
use crate::notice::Notice;

/// Most commands are over sooner than this, so a shorter wait isn't worth a word.
const SILENT_WAIT: Duration = Duration::from_millis(300);

/// Waits until no other process has the file. Closing it, or dying, lets the next one in.
pub fn lock(path: &Path) -> Result<File> {
    let began = Instant::now();
    while began.elapsed() < SILENT_WAIT {
        if let Some(file) = try_lock(path)? {
            return Ok(file);
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Notice::WaitingForLock(path.to_owned()).tell();
    let file = open(path)?;
    file.lock()?;
    Ok(file)
}

/// Takes the lock, or returns `None` where another process has it.
pub fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(error) => Err(error).could_not(format_args!("lock {}", path.display())),
    }
}

fn open(path: &Path) -> Result<File> {
    const HELP: &str =
        "make sure that .git can be written to; in an agent's sandbox, ask to run this one command outside it";
    super::make_parent(path).map_err(|error| error.help(HELP))?;
    OpenOptions::new().read(true).append(true).create(true).open(path).map_err(|error| Error::from(error).help(HELP))
}
