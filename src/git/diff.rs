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
    /// For matching and showing; a name that isn't UTF-8 is only exact in `raw_path`.
    pub path: String,
    pub raw_path: BString,
    pub old: Option<File>,
    pub new: Option<File>,
}

impl Change {
    pub fn new(raw_path: BString, old: Option<File>, new: Option<File>) -> Self {
        Self { path: raw_path.to_str_lossy().into_owned(), raw_path, old, new }
    }
}

impl Repo {
    /// Sorted by path.
    pub fn diff(&self, old: ObjectId, new: ObjectId) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        self.compare(BString::default(), Some(old), Some(new), &mut changes)?;
        Ok(changes)
    }

    /// Appends the differences below `prefix`, which ends in a slash unless it is the top.
    pub fn compare(
        &self,
        prefix: BString,
        old: Option<ObjectId>,
        new: Option<ObjectId>,
        changes: &mut Vec<Change>,
    ) -> Result<()> {
        let first = changes.len();
        let mut folders = vec![(prefix, old, new)];
        while let Some((prefix, old, new)) = folders.pop() {
            if old == new {
                continue;
            }
            for Change { raw_path: name, old, new, .. } in self.differing_entries(old, new)? {
                let path = BString::from([prefix.as_slice(), &name].concat());
                match old.or(new).is_some_and(|file| file.is_folder()) {
                    true => {
                        folders.push(([path.as_slice(), b"/"].concat().into(), old.map(|f| f.id), new.map(|f| f.id)))
                    }
                    false => changes.push(Change::new(path, old, new)),
                }
            }
        }
        changes[first..].sort_by(|a, b| a.raw_path.cmp(&b.raw_path));
        Ok(())
    }

    /// A name that is a file on one side and a folder on the other comes up twice.
    pub(super) fn differing_entries(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<Change>> {
        let (old, new) = (self.tree_bytes(old)?, self.tree_bytes(new)?);
        let (old, new) = (self.checked_entries(&old)?, self.checked_entries(&new)?);
        let file = |entry: &EntryRef<'_>| File { mode: entry.mode.kind(), id: entry.oid.into() };
        let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
        let mut differing = Vec::new();
        while let Some(first) = old.peek().into_iter().chain(new.peek()).copied().min() {
            let [before, after] =
                [&mut old, &mut new].map(|side| side.next_if(|entry| (*entry).cmp(first).is_eq()).map(file));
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
