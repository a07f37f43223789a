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
    cached: Option<&'a CachedTree>,
    committed: Option<ObjectId>,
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
    pub fn staged_changes(&self, tree: ObjectId) -> Result<Vec<Change>> {
        let index = self.read_index()?;
        let mut changes = Vec::new();
        let mut folders = vec![Folder {
            prefix: BString::default(),
            entries: index.entries(),
            cached: index.tree(),
            committed: Some(tree),
        }];
        while let Some(folder) = folders.pop() {
            let is_sparse = |entry: &&Entry| entry.path(&index) == folder.prefix;
            let valid = folder.cached.filter(|cached| cached.num_entries.is_some()).map(|cached| cached.id);
            match folder.entries.first().filter(is_sparse).map(|entry| entry.id) {
                Some(staged) => self.compare(folder.prefix, folder.committed, Some(staged), &mut changes)?,
                None if valid.is_some() && valid == folder.committed => {}
                None => self.compare_folder(&index, folder, &mut folders, &mut changes)?,
            }
        }
        changes.sort_by(|a, b| a.raw_path.cmp(&b.raw_path));
        Ok(changes)
    }

    fn compare_folder<'a>(
        &self,
        index: &State,
        folder: Folder<'a>,
        folders: &mut Vec<Folder<'a>>,
        changes: &mut Vec<Change>,
    ) -> Result<()> {
        let listed = folder.committed.map(|tree| self.entries(tree)).transpose()?.unwrap_or_default();
        let key = |(name, file): (BString, File)| {
            let ending = if file.is_folder() { "/" } else { "" };
            (BString::from([&folder.prefix, &name[..], ending.as_bytes()].concat()), file)
        };
        let mut committed: BTreeMap<_, _> = listed.into_iter().map(key).collect();
        let cached: BTreeMap<_, _> =
            folder.cached.iter().flat_map(|cached| &cached.children).map(|child| (&child.name[..], child)).collect();
        let mut rest = folder.entries;
        while let Some(entry) = rest.first() {
            let path = entry.path(index);
            let mut taken = 1;
            if let Some(length) = path[folder.prefix.len()..].find_byte(b'/') {
                let (prefix, name) =
                    (&path[..folder.prefix.len() + length + 1], &path[folder.prefix.len()..][..length]);
                taken = rest.partition_point(|entry| entry.path(index).starts_with(prefix)).max(1);
                let committed = committed.remove(prefix).map(|file| file.id);
                folders.push(Folder {
                    prefix: prefix.into(),
                    entries: &rest[..taken],
                    cached: cached.get(name.as_bytes()).copied(),
                    committed,
                });
            } else if !entry.flags.contains(Flags::INTENT_TO_ADD) {
                let mode = entry.mode.to_tree_entry_mode().map_or(Mode::Blob, |mode| mode.kind());
                let (old, new) = (committed.remove(path), Some(File { mode, id: entry.id }));
                changes.extend((old != new).then(|| Change::new(path.into(), old, new)));
            }
            rest = &rest[taken..];
        }
        for (path, file) in committed {
            match file.is_folder() {
                true => self.compare(path, Some(file.id), None, changes)?,
                false => changes.push(Change::new(path, Some(file), None)),
            }
        }
        Ok(())
    }
}
