//! Looking things up in trees.

use bstr::BString;
use gix::objs::tree::{EntryKind, EntryRef};
use gix::objs::{Kind, TreeRefIter};

use super::Repo;
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

pub type Mode = EntryKind;

/// An entry of a tree: a file, a link, a submodule or a folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct File {
    pub mode: Mode,
    pub id: ObjectId,
}

impl File {
    pub fn plain(id: ObjectId) -> Self {
        Self { mode: Mode::Blob, id }
    }

    pub(super) fn of_entry(entry: EntryRef<'_>) -> Self {
        Self { mode: entry.mode.kind(), id: entry.oid.into() }
    }

    pub(crate) fn is_regular(&self) -> bool {
        matches!(self.mode, Mode::Blob | Mode::BlobExecutable)
    }

    pub(crate) fn is_folder(&self) -> bool {
        self.mode == Mode::Tree
    }
}

impl Repo {
    pub(crate) fn empty_tree(&self) -> ObjectId {
        ObjectId::empty_tree(self.inner.object_hash())
    }

    pub(super) fn tree_bytes(&self, tree: Option<ObjectId>) -> Result<Vec<u8>> {
        match tree {
            // A repository needn't store the empty tree.
            Some(tree) if !tree.is_empty_tree() => self.object_of_kind(tree, Kind::Tree),
            _ => Ok(Vec::new()),
        }
    }

    fn entry_named(&self, tree: ObjectId, name: &[u8]) -> Result<Option<File>> {
        let bytes = self.tree_bytes(Some(tree))?;
        for entry in TreeRefIter::from_bytes(&bytes, self.inner.object_hash()) {
            let entry = entry.could_not("read a tree")?;
            if entry.filename == name {
                return Ok(Some(File::of_entry(entry)));
            }
        }
        Ok(None)
    }

    /// The entries of one tree, by name.
    pub fn entries(&self, tree: ObjectId) -> Result<Vec<(BString, File)>> {
        let bytes = self.tree_bytes(Some(tree))?;
        let mut entries = Vec::new();
        for entry in TreeRefIter::from_bytes(&bytes, self.inner.object_hash()) {
            let entry = entry.could_not("read a tree")?;
            entries.push((entry.filename.into(), File::of_entry(entry)));
        }
        Ok(entries)
    }

    pub(crate) fn lookup(&self, tree: ObjectId, path: &str) -> Result<Option<File>> {
        self.lookup_bytes(tree, path.as_bytes())
    }

    /// Looks up a path that may not be UTF-8.
    pub(crate) fn lookup_bytes(&self, tree: ObjectId, path: &[u8]) -> Result<Option<File>> {
        let mut found = File { mode: Mode::Tree, id: tree };
        for name in path.split(|byte| *byte == b'/') {
            if !found.is_folder() {
                return Ok(None);
            }
            let Some(entry) = self.entry_named(found.id, name)? else { return Ok(None) };
            found = entry;
        }
        Ok(Some(found))
    }

    pub fn subtree(&self, tree: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        Ok(self.lookup(tree, path)?.filter(File::is_folder).map(|folder| folder.id))
    }

    /// The folders directly inside `path`, with their trees.
    pub fn folders(&self, tree: ObjectId, path: &str) -> Result<Vec<(String, ObjectId)>> {
        let Some(parent) = self.subtree(tree, path)? else { return Ok(Vec::new()) };
        let folders = self.entries(parent)?.into_iter().filter(|(_, file)| file.is_folder());
        Ok(folders.map(|(name, folder)| (name.to_string(), folder.id)).collect())
    }
}
