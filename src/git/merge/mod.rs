//! Merges, as git makes them with its default settings. Nothing is written to the repository: the
//! result is known to this process only.

mod scratch;

use std::collections::{BTreeMap, HashMap};

use gix::objs::tree::Entry;
use itertools::Itertools;

use self::scratch::Scratch;
use super::{Change, File, Mode, Repo};
use crate::error::{Context, Result};
use crate::model::names::ObjectId;

/// Folders nested deeper than this are left to git, so that no tree can exhaust the stack.
const DEEPEST_FOLDER: usize = 64;

/// What becomes of a file that one side adds to a folder which the other side moved.
#[derive(Debug, Clone, Copy)]
enum MovedFolders {
    /// This is git's default.
    Conflict,
    /// The file stays where it was added.
    Ignored,
}

/// The three trees of a merge.
#[derive(Debug, Clone, Copy)]
struct Sides {
    ancestor: ObjectId,
    ours: ObjectId,
    theirs: ObjectId,
}

/// Which of the files that a merge's sides changed git may have to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Those that both sides changed.
    Contested,
    /// Also those that were added or removed, among which it looks for renames.
    Renamed,
}

impl Repo {
    /// The tree with both sides' changes to `ancestor`; none where they conflict.
    pub(crate) fn merge_trees(&self, ancestor: ObjectId, ours: ObjectId, theirs: ObjectId) -> Result<Option<ObjectId>> {
        self.merge_sides(Sides { ancestor, ours, theirs }, MovedFolders::Conflict)
    }

    /// The tree `earlier` with what `changed` changes in `later`; none where that conflicts. Seen
    /// backwards, a new folder looks like one that was moved away, so folders are not followed.
    pub(crate) fn carry_back(&self, later: ObjectId, changed: ObjectId, earlier: ObjectId) -> Result<Option<ObjectId>> {
        self.merge_sides(Sides { ancestor: later, ours: earlier, theirs: changed }, MovedFolders::Ignored)
    }

    /// The tree that merging `head` into `base` gives; none where they conflict.
    pub(crate) fn merge_commits(&self, base: ObjectId, head: ObjectId) -> Result<Option<ObjectId>> {
        if let [ancestor] = self.merge_bases(head, &[base])?[..] {
            return self.merge_trees(self.tree_of(ancestor)?, self.tree_of(base)?, self.tree_of(head)?);
        }
        let scratch = Scratch::new(self, MovedFolders::Conflict)?;
        self.with_blobs_of(&self.merges_within(base, head)?, || scratch.merge_commits(base, head))
    }

    fn merge_sides(&self, sides: Sides, moved_folders: MovedFolders) -> Result<Option<ObjectId>> {
        if sides.ours == sides.ancestor || sides.ours == sides.theirs {
            return Ok(Some(sides.theirs));
        }
        if sides.theirs == sides.ancestor {
            return Ok(Some(sides.ours));
        }
        if let Some(tree) = self.combine_if_apart(sides, 0)? {
            return Ok(Some(tree));
        }
        let scratch = Scratch::new(self, moved_folders)?;
        let [ours, theirs] = scratch.commit_sides(sides)?;
        self.with_blobs_of(&[sides], || scratch.merge_commits(ours, theirs))
    }

    /// The merged tree where the sides have only folders in common, all of which both kept. No
    /// rename can matter then and no file is merged, so the usual pull request starts no git.
    fn combine_if_apart(&self, sides: Sides, depth: usize) -> Result<Option<ObjectId>> {
        if depth > DEEPEST_FOLDER {
            return Ok(None);
        }
        let our_changes = self.differing_entries(Some(sides.ancestor), Some(sides.ours))?;
        let our_changes: HashMap<_, _> = our_changes.iter().map(|change| (&change.raw_path, change)).collect();
        // A name may pass from a file to a folder, which is two changes in either order.
        let mut entries: BTreeMap<_, _> =
            self.entries(sides.ours)?.into_iter().map(|(name, file)| ((name, file.is_folder()), file)).collect();
        for change in self.differing_entries(Some(sides.ancestor), Some(sides.theirs))? {
            let mut merged = change.new;
            if let Some(our_change) = our_changes.get(&change.raw_path) {
                let Some(inner) = self.shared_folder(our_change, &change) else { return Ok(None) };
                let Some(id) = self.combine_if_apart(inner, depth + 1)? else { return Ok(None) };
                merged = Some(File { mode: Mode::Tree, id });
            }
            if let Some(old) = change.old {
                entries.remove(&(change.raw_path.clone(), old.is_folder()));
            }
            if let Some(file) = merged {
                entries.insert((change.raw_path, file.is_folder()), file);
            }
        }
        if entries.is_empty() {
            return Ok(None);
        }
        let entries =
            entries.into_iter().map(|((filename, _), file)| Entry { mode: file.mode.into(), filename, oid: file.id });
        let tree = gix::objs::Tree { entries: entries.sorted().collect() };
        gix::objs::Write::write(&self.objects, &tree).map(Some).could_not("build a tree")
    }

    /// The versions of an entry that both sides changed, if it is a folder on both.
    fn shared_folder(&self, ours: &Change, theirs: &Change) -> Option<Sides> {
        let folder = |file: Option<File>| file.filter(File::is_folder).map(|folder| folder.id);
        let ancestor = folder(theirs.old).unwrap_or(self.empty_tree());
        Some(Sides { ancestor, ours: folder(ours.new)?, theirs: folder(theirs.new)? })
    }

    /// The scratch directory can't fetch, so in a partial clone git stops at the first blob that is
    /// missing. What it may need is then fetched in one go, the likelier part first.
    fn with_blobs_of<T>(&self, merges: &[Sides], merge: impl Fn() -> Result<T>) -> Result<T> {
        let mut outcome = merge();
        for reach in [Reach::Contested, Reach::Renamed] {
            if outcome.is_ok() || !self.is_partial() {
                break;
            }
            let mut files = Vec::new();
            for sides in merges {
                files.extend(self.files_within(*sides, reach)?);
            }
            self.fetch_missing(files)?;
            outcome = merge();
        }
        outcome
    }

    fn files_within(&self, sides: Sides, reach: Reach) -> Result<Vec<File>> {
        let changes = [self.diff(sides.ancestor, sides.ours)?, self.diff(sides.ancestor, sides.theirs)?].concat();
        let sides_changing = changes.iter().map(|change| &change.raw_path).counts();
        let may_be_read = |change: &&Change| {
            let may_be_renamed = change.old.is_none() || change.new.is_none();
            sides_changing[&change.raw_path] > 1 || (reach == Reach::Renamed && may_be_renamed)
        };
        Ok(changes.iter().filter(may_be_read).flat_map(|change| [change.old, change.new]).flatten().collect())
    }

    /// Where two commits have several best ancestors, git first merges those with each other.
    fn merges_within(&self, base: ObjectId, head: ObjectId) -> Result<Vec<Sides>> {
        let mut merges = Vec::new();
        let mut pairs = vec![(base, head)];
        let mut next = 0;
        while let Some(&(ours, theirs)) = pairs.get(next) {
            let ancestors = self.merge_bases(ours, &[theirs])?;
            for ancestor in &ancestors {
                let ancestor = self.tree_of(*ancestor)?;
                merges.push(Sides { ancestor, ours: self.tree_of(ours)?, theirs: self.tree_of(theirs)? });
            }
            for (index, one) in ancestors.iter().enumerate() {
                for other in &ancestors[index + 1..] {
                    if !pairs.contains(&(*one, *other)) {
                        pairs.push((*one, *other));
                    }
                }
            }
            next += 1;
        }
        Ok(merges)
    }
}
