//! The files of a commit or an index, by path.

use std::collections::BTreeMap;

use super::{Change, File, Repo};
use crate::error::Result;
use crate::model::limits::SizeLimit;
use crate::model::names::{ObjectId, paths};
use crate::model::text;

/// A tree, with changes laid over it: what an index holds, without writing a tree for it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub repo: &'a Repo,
    tree: ObjectId,
    /// These are sorted by path.
    changes: &'a [Change],
}

impl<'a> Snapshot<'a> {
    pub fn with(self, changes: &'a [Change]) -> Self {
        Self { changes, ..self }
    }

    /// What is at `path`, unless that is a folder.
    pub fn file(&self, path: &str) -> Result<Option<File>> {
        match self.changes.binary_search_by(|change| change.raw_path.as_slice().cmp(path.as_bytes())) {
            Ok(index) => Ok(self.changes[index].new),
            Err(_) => Ok(self.repo.lookup(self.tree, path)?.filter(|file| !file.is_folder())),
        }
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        Ok(self.file(path)?.is_some())
    }

    /// The tree at `path`, without the changes.
    pub fn folder(&self, path: &str) -> Result<Option<ObjectId>> {
        self.repo.subtree(self.tree, path)
    }

    /// The content of the regular file at `path`.
    pub fn read(&self, path: &str, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
        self.repo.read_regular(path, self.file(path)?, limit)
    }

    pub fn read_text(&self, path: &str, limit: SizeLimit) -> Result<Option<String>> {
        Ok(self.read(path, limit)?.map(|bytes| text::decode(&bytes).into_owned()))
    }

    /// Every file below `folder`, by its whole path.
    pub(crate) fn files_under(&self, folder: &str) -> Result<BTreeMap<String, File>> {
        let mut found = Vec::new();
        let subtree = self.repo.subtree(self.tree, folder)?;
        self.repo.compare(format!("{folder}/").into(), None, subtree, &mut found)?;
        let mut files: BTreeMap<_, _> =
            found.into_iter().filter_map(|change| Some((change.path, change.new?))).collect();
        for change in self.changes.iter().filter(|change| paths::is_under(&change.path, folder)) {
            match change.new {
                Some(file) => files.insert(change.path.clone(), file),
                None => files.remove(&change.path),
            };
        }
        Ok(files)
    }
}

impl Repo {
    pub(crate) fn snapshot(&self, tree: ObjectId) -> Snapshot<'_> {
        Snapshot { repo: self, tree, changes: &[] }
    }

    pub(crate) fn snapshot_at(&self, commit: ObjectId) -> Result<Snapshot<'_>> {
        Ok(self.snapshot(self.tree_of(commit)?))
    }

    /// The files of HEAD. A branch with no commit has none.
    pub fn committed(&self) -> Result<Snapshot<'_>> {
        Ok(self.snapshot(self.committed_tree()?))
    }

    pub(super) fn committed_tree(&self) -> Result<ObjectId> {
        match self.head()? {
            Some(head) => self.tree_of(head),
            None => Ok(self.empty_tree()),
        }
    }
}
