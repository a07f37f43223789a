//! How two trees differ.

use bstr::{BString, ByteSlice};
use gix::objs::TreeRef;
use gix::objs::tree::EntryRef;

use super::{File, Repo};
use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;
use crate::model::remedy::Help;

/// One path's difference. Renames are a removal and an addition.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// This serves for matching and showing. A name that isn't UTF-8 is exact only in `raw_path`.
    pub path: String,
    pub raw_path: BString,
    pub old: Option<File>,
    pub new: Option<File>,
}

impl Change {
    pub(crate) fn new(raw_path: BString, old: Option<File>, new: Option<File>) -> Self {
        Self { path: raw_path.to_str_lossy().into_owned(), raw_path, old, new }
    }
}

/// A folder whose two versions are still to be compared.
struct FolderPair {
    prefix: BString,
    old: Option<ObjectId>,
    new: Option<ObjectId>,
}

impl Repo {
    /// Lists the differences between two trees, sorted by path.
    pub(crate) fn diff(&self, old: ObjectId, new: ObjectId) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        self.compare(BString::default(), Some(old), Some(new), &mut changes)?;
        Ok(changes)
    }

    /// Appends the differences below `prefix`, which ends in a slash unless it is the top.
    pub(crate) fn compare(
        &self,
        prefix: BString,
        old: Option<ObjectId>,
        new: Option<ObjectId>,
        changes: &mut Vec<Change>,
    ) -> Result<()> {
        let first = changes.len();
        let mut pending = vec![FolderPair { prefix, old, new }];
        while let Some(folder) = pending.pop() {
            if folder.old == folder.new {
                continue;
            }
            for entry in self.differing_entries(folder.old, folder.new)? {
                let mut path = BString::from([folder.prefix.as_slice(), &entry.raw_path].concat());
                if entry.old.or(entry.new).is_some_and(|file| file.is_folder()) {
                    path.push(b'/');
                    let old = entry.old.map(|tree| tree.id);
                    let new = entry.new.map(|tree| tree.id);
                    pending.push(FolderPair { prefix: path, old, new });
                } else {
                    changes.push(Change::new(path, entry.old, entry.new));
                }
            }
        }
        changes[first..].sort_by(|a, b| a.raw_path.cmp(&b.raw_path));
        Ok(())
    }

    /// Compares one level of two trees. A name that is a file on one side and a folder on the other comes up twice.
    pub(super) fn differing_entries(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<Change>> {
        let old_bytes = self.tree_bytes(old)?;
        let new_bytes = self.tree_bytes(new)?;
        let mut old_entries = self.checked_entries(&old_bytes)?.into_iter().peekable();
        let mut new_entries = self.checked_entries(&new_bytes)?.into_iter().peekable();
        let mut differing = Vec::new();
        // Both lists are sorted, so each round takes the first name that is left, from each side that has it.
        while let Some(first) = old_entries.peek().into_iter().chain(new_entries.peek()).min().copied() {
            let is_first = |entry: &EntryRef<'_>| entry.cmp(&first).is_eq();
            let before = old_entries.next_if(is_first).map(File::of_entry);
            let after = new_entries.next_if(is_first).map(File::of_entry);
            if before != after {
                differing.push(Change::new(first.filename.into(), before, after));
            }
        }
        Ok(differing)
    }

    /// A crafted tree with two entries of one name would show us one file and a checkout another.
    fn checked_entries<'b>(&self, bytes: &'b [u8]) -> Result<Vec<EntryRef<'b>>> {
        let entries = TreeRef::from_bytes(bytes, self.inner.object_hash()).could_not("read a tree")?.entries;
        if entries.is_sorted_by(|a, b| a < b) && !entries.iter().any(|entry| entry.filename.contains(&b'/')) {
            return Ok(entries);
        }
        Err(Error::cannot_run("a tree has entries that git never writes").help(Help::FindMalformedTree))
    }
}
