//! What the index would commit.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};
use gix::index::entry::Flags;
use gix::index::extension::Tree as CachedTree;
use gix::index::{Entry, State};

use super::{Change, File, Mode, Repo};
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

/// A folder of the index that is still to be compared with the committed one.
struct Folder<'a> {
    prefix: BString,
    entries: &'a [Entry],
    /// The index may remember the tree that these entries last made.
    cached: Option<&'a CachedTree>,
    committed: Option<ObjectId>,
}

impl Folder<'_> {
    /// A sparse index holds a folder that isn't checked out as one entry, which names its tree.
    fn sparse_tree(&self, index: &State) -> Option<ObjectId> {
        let first = self.entries.first()?;
        if first.path(index) == self.prefix { Some(first.id) } else { None }
    }

    /// git drops the count of entries from a remembered tree as soon as one of them changes.
    fn is_known_unchanged(&self) -> bool {
        self.cached.is_some_and(|cached| cached.num_entries.is_some() && Some(cached.id) == self.committed)
    }
}

impl Repo {
    /// The checksum is left for git to verify.
    pub(super) fn read_index(&self) -> Result<gix::index::File> {
        let hash = self.inner.object_hash();
        gix::index::File::at_or_default(self.inner.index_path(), hash, true, Default::default())
            .could_not("read the index")
    }

    /// How the index that git handed us differs from `tree`, sorted by path. The working tree is
    /// not read, and neither is any folder that the index itself knows to be unchanged.
    pub(crate) fn staged_changes(&self, tree: ObjectId) -> Result<Vec<Change>> {
        let index = self.read_index()?;
        let mut changes = Vec::new();
        let mut folders = vec![Folder {
            prefix: BString::default(),
            entries: index.entries(),
            cached: index.tree(),
            committed: Some(tree),
        }];
        while let Some(folder) = folders.pop() {
            if let Some(staged) = folder.sparse_tree(&index) {
                self.compare(folder.prefix, folder.committed, Some(staged), &mut changes)?;
            } else if !folder.is_known_unchanged() {
                self.compare_folder(&index, folder, &mut folders, &mut changes)?;
            }
        }
        changes.sort_by(|a, b| a.raw_path.cmp(&b.raw_path));
        Ok(changes)
    }

    /// Compares the files directly in `folder`, and adds its subfolders to `folders`.
    fn compare_folder<'a>(
        &self,
        index: &State,
        folder: Folder<'a>,
        folders: &mut Vec<Folder<'a>>,
        changes: &mut Vec<Change>,
    ) -> Result<()> {
        let mut committed = self.committed_entries(&folder)?;
        let cached_children = folder.cached.iter().flat_map(|cached| &cached.children);
        let cached: BTreeMap<_, _> = cached_children.map(|child| (child.name.as_slice(), child)).collect();
        let mut rest = folder.entries;
        while let Some(entry) = rest.first() {
            let path = entry.path(index);
            let below = &path[folder.prefix.len()..];
            if let Some((name, _)) = below.split_once_str("/") {
                let prefix = &path[..=folder.prefix.len() + name.len()];
                // The index is sorted, so a subfolder's entries stand together.
                let count = rest.partition_point(|entry| entry.path(index).starts_with(prefix)).max(1);
                folders.push(Folder {
                    prefix: prefix.into(),
                    entries: &rest[..count],
                    cached: cached.get(name).copied(),
                    committed: committed.remove(prefix).map(|tree| tree.id),
                });
                rest = &rest[count..];
                continue;
            }
            if !entry.flags.contains(Flags::INTENT_TO_ADD) {
                let mode = entry.mode.to_tree_entry_mode().map_or(Mode::Blob, |mode| mode.kind());
                let old = committed.remove(path);
                let new = Some(File { mode, id: entry.id });
                if old != new {
                    changes.push(Change::new(path.into(), old, new));
                }
            }
            rest = &rest[1..];
        }
        // What is left was committed, and is gone from the index.
        for (path, file) in committed {
            if file.is_folder() {
                self.compare(path, Some(file.id), None, changes)?;
            } else {
                changes.push(Change::new(path, Some(file), None));
            }
        }
        Ok(())
    }

    /// Lists what is committed directly in `folder`, by whole path. A subfolder's path ends in a slash.
    fn committed_entries(&self, folder: &Folder<'_>) -> Result<BTreeMap<BString, File>> {
        let mut by_path = BTreeMap::new();
        let Some(tree) = folder.committed else { return Ok(by_path) };
        for (name, file) in self.entries(tree)? {
            let ending: &[u8] = if file.is_folder() { b"/" } else { b"" };
            by_path.insert([folder.prefix.as_slice(), &name, ending].concat().into(), file);
        }
        Ok(by_path)
    }
}
