//! File operations whose errors name the file.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;

use crate::error::{Context, Result};

/// True for a dangling link too.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The file's bytes; none if there is no such file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    fs::read(path).could_not(format_args!("read {}", path.display()))
}

pub fn contains(path: &Path, text: &str) -> Result<bool> {
    Ok(read(path)?.contains_str(text))
}

/// The folder's entries, sorted; none if there is no such folder.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed: io::Result<Vec<PathBuf>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths = listed.could_not(format_args!("list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

pub fn write_script(path: &Path, script: &str) -> Result<()> {
    replace(path, script.as_bytes(), executable())
}

/// Puts `line` first in the file, below any `#!` line, where [`remove_line`] can take it out without trace.
pub fn insert_line(path: &Path, line: &str) -> Result<()> {
    let content = read(path)?;
    if content.contains_str(line) {
        return Ok(());
    }
    let after_shebang = content.find_byte(b'\n').filter(|_| content.starts_with(b"#!")).map_or(0, |end| end + 1);
    let (before, after) = content.split_at(after_shebang);
    rewrite(path, &[before, line.as_bytes(), b"\n", after].concat())
}

/// Removes the file too if it held nothing else.
pub fn remove_line(path: &Path, line: &str) -> Result<()> {
    let content = read(path)?;
    let rest = content.replace(format!("{line}\n"), "");
    match rest.len() {
        length if length == content.len() => Ok(()),
        0 => remove(path),
        _ => rewrite(path, &rest),
    }
}

pub fn rewrite(path: &Path, content: &[u8]) -> Result<()> {
    match path.metadata() {
        Ok(old) => replace(path, content, Some(old.permissions())),
        Err(_) => create_parent(path)
            .and_then(|_| fs::write(path, content))
            .could_not(format_args!("write {}", path.display())),
    }
}

/// Swaps the file in whole, since a hook may be running, and a link must not be written through.
fn replace(path: &Path, content: &[u8], permissions: Option<fs::Permissions>) -> Result<()> {
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(create_parent(path)?)?;
        file.write_all(content)?;
        if let Some(permissions) = permissions {
            file.as_file().set_permissions(permissions)?;
        }
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().could_not(format_args!("write {}", path.display()))
}

fn create_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().ok_or(ErrorKind::InvalidInput)?;
    fs::create_dir_all(parent).map(|()| parent)
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    create_parent(to).and_then(|_| fs::rename(from, to)).could_not(format_args!(
        "move {} to {}",
        from.display(),
        to.display()
    ))
}

/// Removes a file, a link or a whole folder, if it is there.
pub fn remove(path: &Path) -> Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    let removed = if metadata.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    removed.could_not(format_args!("remove {}", path.display()))
}

pub fn remove_if_empty(folder: &Path) -> Result<()> {
    if folder.is_symlink() || !entries(folder)?.is_empty() {
        return Ok(());
    }
    remove(folder)
}

/// By git's own test for a hook.
pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && may_run(&metadata))
}

#[cfg(unix)]
fn may_run(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0
}

#[cfg(not(unix))]
fn may_run(_: &fs::Metadata) -> bool {
    true
}

#[cfg(unix)]
fn executable() -> Option<fs::Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

/// Git for Windows runs any file that starts with `#!`.
#[cfg(not(unix))]
fn executable() -> Option<fs::Permissions> {
    None
}

/// Makes `link` stand for `target`, which is relative to the link's folder.
#[cfg(unix)]
pub fn mirror(target: &Path, link: &Path) -> Result<()> {
    std::os::unix::fs::symlink(target, link).could_not(format_args!("link {}", link.display()))
}

/// Symbolic links need a privilege on Windows, so each file gets a hard link.
#[cfg(not(unix))]
pub fn mirror(target: &Path, link: &Path) -> Result<()> {
    let action = format!("link {}", link.display());
    let target = create_parent(link).could_not(&action)?.join(target);
    if !target.is_dir() {
        return fs::hard_link(target, link).could_not(&action);
    }
    entries(&target)?.iter().try_for_each(|entry| mirror(entry, &link.join(entry.file_name().unwrap_or_default())))
}
