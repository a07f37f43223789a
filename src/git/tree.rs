//! Looking things up in trees.

use bstr::{BStr, BString};
use gix::objs::tree::EntryKind;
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

    pub fn is_regular(&self) -> bool {
        matches!(self.mode, Mode::Blob | Mode::BlobExecutable)
    }

    pub fn is_folder(&self) -> bool {
        self.mode == Mode::Tree
    }
}

impl Repo {
    pub fn empty_tree(&self) -> ObjectId {
        ObjectId::empty_tree(self.inner.object_hash())
    }

    pub(super) fn tree_bytes(&self, tree: Option<ObjectId>) -> Result<Vec<u8>> {
        tree.filter(|tree| !tree.is_empty_tree()).map_or(Ok(Vec::new()), |tree| self.object_of_kind(tree, Kind::Tree))
    }

    fn parse_tree<'b>(&self, bytes: &'b [u8]) -> impl Iterator<Item = Result<(&'b BStr, File)>> + use<'b> {
        let entries = TreeRefIter::from_bytes(bytes, self.inner.object_hash());
        entries.map(|entry| {
            entry
                .could_not("read a tree")
                .map(|entry| (entry.filename, File { mode: entry.mode.kind(), id: entry.oid.into() }))
        })
    }

    /// The entries of one tree, by name.
    pub fn entries(&self, tree: ObjectId) -> Result<Vec<(BString, File)>> {
        self.parse_tree(&self.tree_bytes(Some(tree))?)
            .map(|entry| entry.map(|(name, file)| (name.into(), file)))
            .collect()
    }

    pub fn lookup(&self, tree: ObjectId, path: &str) -> Result<Option<File>> {
        self.lookup_bytes(tree, path.as_bytes())
    }

    /// For a path that may not be UTF-8.
    pub fn lookup_bytes(&self, tree: ObjectId, path: &[u8]) -> Result<Option<File>> {
        let mut found = File { mode: Mode::Tree, id: tree };
        for part in path.split(|byte| *byte == b'/') {
            let bytes = self.tree_bytes(found.is_folder().then_some(found.id))?;
            match self.parse_tree(&bytes).find(|entry| !matches!(entry, Ok((name, _)) if *name != part)) {
                Some(entry) => found = entry?.1,
                None => return Ok(None),
            }
        }
        Ok(Some(found))
    }

    pub fn subtree(&self, tree: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        Ok(self.lookup(tree, path)?.filter(File::is_folder).map(|folder| folder.id))
    }

    /// The folders directly inside `path`, with their trees.
    pub fn folders(&self, tree: ObjectId, path: &str) -> Result<Vec<(String, ObjectId)>> {
        let entries = self.subtree(tree, path)?.map(|folder| self.entries(folder)).transpose()?.unwrap_or_default();
        Ok(entries
            .into_iter()
            .filter(|(_, file)| file.is_folder())
            .map(|(name, file)| (name.to_string(), file.id))
            .collect())
    }
}
