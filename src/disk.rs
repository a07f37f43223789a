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
    let open = || {
        make_parent(path)?;
        let file = File::options().read(true).append(true).create(true).open(path)?;
        file.lock().map(|()| file)
    };
    open()
        .could_not(format_args!("lock {}", path.display()))
        .map_err(|error| error.help("make sure that .git can be written to"))
}
