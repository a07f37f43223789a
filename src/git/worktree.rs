//! The working tree. A path is always relative to its top, and no link is followed out of it.

use std::path::{Path, PathBuf};

use gix::index::entry::Flags;
use itertools::Itertools;
use walkdir::WalkDir;

use super::{File, Repo, disk};
use crate::error::{Context, Error, Result};
use crate::model::limits::SizeLimit;
use crate::model::text;

impl Repo {
    /// Returns the whole path, or `None` where it leads through a link or out of the working tree.
    fn without_links(&self, path: &str) -> Result<Option<PathBuf>> {
        let mut full = self.root()?.to_owned();
        for part in path.split('/') {
            full.push(part);
            if part == ".." || full.is_symlink() {
                return Ok(None);
            }
        }
        Ok(Some(full))
    }

    fn on_disk(&self, path: &str) -> Result<PathBuf> {
        self.without_links(path)?.ok_or_else(|| {
            Error::refused(format!("{path} leads through a symbolic link or out of the repository"))
                .help("put a real file or folder in its place")
        })
    }

    /// Returns the whole path, if a regular file is there and no link leads to it.
    pub(super) fn regular_file(&self, path: &str) -> Result<Option<PathBuf>> {
        Ok(self.without_links(path)?.filter(|full| full.is_file()))
    }

    /// Here and in reading, a file that a sparse checkout leaves out counts as it is committed. A path that can't
    /// be looked at counts as missing, so whoever needs to know why reads the file instead.
    pub fn exists(&self, path: &str) -> bool {
        let Ok(full) = self.on_disk(path) else { return false };
        full.exists() || matches!(self.left_out(path), Ok(Some(_)))
    }

    pub fn read_file(&self, path: &str, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
        match disk::read_limited(&self.on_disk(path)?, path, limit)? {
            None => self.read_regular(path, self.left_out(path)?, limit),
            found => Ok(found),
        }
    }

    pub fn read_text(&self, path: &str, limit: SizeLimit) -> Result<Option<String>> {
        Ok(self.read_file(path, limit)?.map(|bytes| text::decode(&bytes).into_owned()))
    }

    pub(crate) fn is_sparse(&self) -> bool {
        self.config_flag("core.sparseCheckout")
    }

    /// The committed file at `path`, if the checkout leaves it out.
    fn left_out(&self, path: &str) -> Result<Option<File>> {
        if !self.is_sparse() {
            return Ok(None);
        }
        let Some(file) = self.committed()?.file(path)? else { return Ok(None) };
        let index = self.read_index()?;
        let mut skipped = index.entries().iter().filter(|entry| entry.flags.contains(Flags::SKIP_WORKTREE));
        // A sparse index has one entry, ending in a slash, for a whole folder.
        let covers =
            |name: &[u8]| name == path.as_bytes() || (name.ends_with(b"/") && path.as_bytes().starts_with(name));
        if skipped.any(|entry| covers(entry.path(&index))) { Ok(Some(file)) } else { Ok(None) }
    }

    /// Whether `path` is committed, and missing from the working tree only because the checkout is sparse.
    pub(crate) fn is_left_out(&self, path: &str) -> Result<bool> {
        Ok(self.is_sparse() && !self.on_disk(path)?.exists() && self.left_out(path)?.is_some())
    }

    /// Replaces the file whole or not at all.
    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        disk::replace(&self.on_disk(path)?, content.as_ref())
    }

    /// Removes a file, and its folder if that held nothing else.
    pub(crate) fn remove_file(&self, path: &str) -> Result<()> {
        let full = self.on_disk(path)?;
        disk::remove(&full)?;
        full.parent().map_or(Ok(()), disk::remove_if_empty)
    }

    /// Puts a file in another's place.
    pub(crate) fn move_file(&self, from: &str, to: &str) -> Result<()> {
        disk::rename(&self.on_disk(from)?, &self.on_disk(to)?)
    }

    /// The regular files below `folder`, sorted.
    pub fn list_files(&self, folder: &str) -> Result<Vec<String>> {
        let full = self.on_disk(folder)?;
        let root = self.root()?;
        if !full.is_dir() {
            return Ok(Vec::new());
        }
        let entries: Result<Vec<_>, _> = WalkDir::new(full).into_iter().collect();
        let entries = entries.could_not(format_args!("list {folder}"))?;
        let files = entries.iter().filter(|entry| entry.file_type().is_file());
        Ok(files.filter_map(|file| inside(root, file.path())).sorted().collect())
    }

    /// Turns a path that someone typed, in whatever folder, into one from the top of the working tree.
    pub fn relative_path(&self, typed: &Path) -> Result<String> {
        let here = std::env::current_dir().could_not("find the current folder")?;
        let root = self.root()?.canonicalize().could_not("find the working tree")?;
        let full = here.canonicalize().could_not("find the current folder")?.join(typed);
        // The tool prints paths from the top, so those work in any folder.
        let full = if !full.exists() && root.join(typed).exists() { root.join(typed) } else { full };
        let path = gix::path::normalize(full.into(), &here).and_then(|full| inside(&root, &full));
        path.ok_or_else(|| Error::refused(format!("{} is outside the repository", typed.display())))
    }
}

fn inside(root: &Path, path: &Path) -> Option<String> {
    Some(path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).join("/"))
}
