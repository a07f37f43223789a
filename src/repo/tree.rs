//! Trees: looking things up, comparing and editing.

use std::collections::BTreeMap;

use gix::bstr::{BStr, BString, ByteSlice};
use gix::objs::tree::{Editor, EntryKind};
use gix::objs::{Kind, TreeRef, TreeRefIter};

use super::{ObjectId, Repo};
use crate::error::{Context, Result};
use crate::limits::SizeLimit;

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

/// A path's new content, or its removal.
pub type Edit = (String, Option<File>);

/// A tree, with changes laid over it: what an index holds, without writing a tree for it.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub repo: &'a Repo,
    tree: ObjectId,
    /// Sorted by path.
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

    /// The content of the regular file at `path`.
    pub fn read(&self, path: &str, limit: SizeLimit) -> Result<Option<Vec<u8>>> {
        self.file(path)?.filter(File::is_regular).map(|file| self.repo.read_limited(path, file.id, limit)).transpose()
    }

    /// Every file below `folder`, by its whole path.
    pub fn files_under(&self, folder: &str) -> Result<BTreeMap<String, File>> {
        let mut found = Vec::new();
        let subtree = self.repo.subtree(self.tree, folder)?;
        self.repo.compare(format!("{folder}/").into(), None, subtree, &mut found)?;
        let mut files: BTreeMap<_, _> =
            found.into_iter().filter_map(|change| Some((change.path, change.new?))).collect();
        for change in self.changes.iter().filter(|change| crate::text::is_under(&change.path, folder)) {
            match change.new {
                Some(file) => files.insert(change.path.clone(), file),
                None => files.remove(&change.path),
            };
        }
        Ok(files)
    }
}

impl Repo {
    pub fn snapshot(&self, tree: ObjectId) -> Snapshot<'_> {
        Snapshot { repo: self, tree, changes: &[] }
    }

    pub fn empty_tree(&self) -> ObjectId {
        ObjectId::empty_tree(self.inner.object_hash())
    }

    pub fn read_limited(&self, path: &str, id: ObjectId, limit: SizeLimit) -> Result<Vec<u8>> {
        limit.check(path, self.size(id)?)?;
        self.blob(id)
    }

    fn tree_bytes(&self, tree: Option<ObjectId>) -> Result<Vec<u8>> {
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
        let mut found = File { mode: Mode::Tree, id: tree };
        for part in path.split('/') {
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

    /// The folder of each of these names in `tree`, which is read once.
    pub fn subtrees(&self, tree: ObjectId, names: &[&str]) -> Result<Vec<Option<ObjectId>>> {
        let mut found = vec![None; names.len()];
        for entry in self.parse_tree(&self.tree_bytes(Some(tree))?) {
            let (name, file) = entry?;
            let wanted = names.iter().zip(&mut found).filter(|(wanted, _)| file.is_folder() && name == **wanted);
            wanted.for_each(|(_, slot)| *slot = Some(file.id));
        }
        Ok(found)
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
    fn differing_entries(&self, old: Option<ObjectId>, new: Option<ObjectId>) -> Result<Vec<Change>> {
        let (old, new) = (self.tree_bytes(old)?, self.tree_bytes(new)?);
        let (old, new) = (self.checked_entries(&old)?, self.checked_entries(&new)?);
        let file = |entry: &gix::objs::tree::EntryRef<'_>| File { mode: entry.mode.kind(), id: entry.oid.into() };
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
    fn checked_entries<'b>(&self, bytes: &'b [u8]) -> Result<Vec<gix::objs::tree::EntryRef<'b>>> {
        let entries = TreeRef::from_bytes(bytes, self.inner.object_hash()).could_not("read a tree")?.entries;
        if entries.is_sorted_by(|a, b| a < b) && !entries.iter().any(|entry| entry.filename.contains(&b'/')) {
            return Ok(entries);
        }
        Err(crate::error::Error::cannot_run("a tree has entries that git never writes")
            .help("run `git fsck --strict` to find it"))
    }

    fn edited(&self, tree: ObjectId, edits: &[Edit]) -> Result<Editor<'_>> {
        let bytes = self.tree_bytes(Some(tree))?;
        let root = TreeRef::from_bytes(&bytes, tree.kind()).could_not("read a tree")?.into();
        let mut editor = Editor::new(root, &self.objects, tree.kind());
        for (path, file) in edits {
            match file {
                Some(file) => editor.upsert(path.split('/'), file.mode, file.id),
                None => editor.remove(path.split('/')),
            }
            .could_not(format_args!("put {path} in a tree"))?;
        }
        Ok(editor)
    }

    pub fn write_tree(&self, tree: ObjectId, edits: &[Edit]) -> Result<ObjectId> {
        let written = self.edited(tree, edits)?.write(|tree| self.inner.write_object(tree).map(|id| id.detach()));
        written.could_not("write to the repository")
    }

    /// The tree that [`Repo::write_tree`] would write, known to this process only.
    pub fn imagine_tree(&self, tree: ObjectId, edits: &[Edit]) -> Result<ObjectId> {
        self.imagine(self.edited(tree, edits)?)
    }

    pub(super) fn imagine(&self, mut editor: Editor<'_>) -> Result<ObjectId> {
        editor.write(|tree| gix::objs::Write::write(&self.objects, tree)).could_not("build a tree")
    }
}
