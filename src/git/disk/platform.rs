//! Scripts and links, which differ between Unix and Windows.

use std::fs::{Metadata, Permissions};
use std::path::Path;

use crate::error::Result;

pub fn write_script(path: &Path, script: &str) -> Result<()> {
    super::swap_in(path, script.as_bytes(), executable())
}

/// This is the test that git itself makes before it runs a hook.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && may_run(&metadata))
}

#[cfg(unix)]
fn may_run(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn may_run(_: &Metadata) -> bool {
    true
}

#[cfg(unix)]
fn executable() -> Option<Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

/// Git for Windows runs any file that starts with `#!`.
#[cfg(not(unix))]
fn executable() -> Option<Permissions> {
    None
}

/// Makes `link` stand for `target`, which is relative to the link's folder.
#[cfg(unix)]
pub fn mirror(target: &Path, link: &Path) -> Result<()> {
    Ok(fs_err::os::unix::fs::symlink(target, link)?)
}

/// Symbolic links need a privilege on Windows, so each file gets a hard link.
#[cfg(not(unix))]
pub fn mirror(target: &Path, link: &Path) -> Result<()> {
    super::make_parent(link)?;
    let target = link.with_file_name("").join(target);
    if !target.is_dir() {
        return Ok(fs_err::hard_link(target, link)?);
    }
    for entry in super::entries(&target)? {
        mirror(&entry, &link.join(entry.file_name().unwrap_or_default()))?;
    }
    Ok(())
}
