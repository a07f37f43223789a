//! Keeps a person's own lines from being lost when the shims are written or removed.
//!
//! People add lines to a shim, and they and their tools put hooks into whichever folder git reads, ours included.

use std::collections::BTreeMap;
use std::path::PathBuf;

use git_aidlc::error::{Context, Result};
use git_aidlc::git::disk;
use walkdir::WalkDir;

use super::{in_place, private_folder, shim};
use crate::setup::saved_copies;
use crate::setup::site::Site;

/// Makes `change`, and saves a copy of each handwritten file that it has left nowhere. Returns its lines and ours.
pub fn preserving(site: &Site, change: impl FnOnce() -> Result<Vec<String>>) -> Result<Vec<String>> {
    let before = handwritten_files(site)?;
    // A change that fails halfway may have replaced a file already.
    let changed = change();
    // If the folders can't be read any more, everything is saved.
    let after = handwritten_files(site).unwrap_or_default();
    let mut notes = Vec::new();
    for (path, content) in &before {
        if !after.values().any(|kept| kept == content) {
            notes.push(saved_copies::save(site.repo, &site.shown(path), content)?);
        }
    }
    Ok([changed?, notes].concat())
}

/// Reads every file in the folders that we change, except those that a program would write again.
fn handwritten_files(site: &Site) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for folder in [in_place::folder(site), in_place::kept_folder(site), private_folder(site)] {
        if folder.is_symlink() || !folder.is_dir() {
            continue;
        }
        for entry in WalkDir::new(&folder) {
            let entry = entry.could_not(format_args!("list {}", folder.display()))?;
            if !entry.file_type().is_file() {
                continue;
            }
            let Some(content) = disk::read(entry.path())? else { continue };
            let script = String::from_utf8_lossy(&content);
            if !shim::is_unedited(&script) && !in_place::has_manager_mark(&script) {
                files.insert(entry.into_path(), content);
            }
        }
    }
    Ok(files)
}
