//! A commit under judgement, whether it exists yet or not.

use std::collections::{BTreeSet, HashSet};

use bstr::BString;

use crate::error::Result;
use crate::intent::filed;
use crate::limits::AUDIT_FILE;
use crate::names::{ObjectId, RecordPath};
use crate::record::audit::AuditFile;
use crate::record::ledger::Filed;
use crate::repo::{Change, Commit, File, Repo, Snapshot};

pub struct Candidate<'a> {
    pub repo: &'a Repo,
    /// The parents' trees; the empty tree for a first commit.
    pub parents: Vec<ObjectId>,
    /// For a merge, the tree of its parents' merge base.
    pub common: ObjectId,
    /// Against the first parent.
    pub changes: Vec<Change>,
    /// Without what a merge brings in from the other side.
    pub own: Vec<Change>,
}

/// What a commit adds to one record's audit files.
#[derive(Default)]
pub struct Additions {
    pub entries: Vec<(String, Filed)>,
    /// Something other than adding to the end happened to the first parent's files.
    pub rewrites: bool,
}

impl<'a> Candidate<'a> {
    pub fn of_commit(repo: &'a Repo, commit: &Commit) -> Result<Self> {
        Self::new(repo, &commit.parents, |parent| repo.diff(parent, commit.tree))
    }

    pub fn of_index(repo: &'a Repo, parents: &[ObjectId]) -> Result<Self> {
        Self::new(repo, parents, |parent| repo.staged_changes(parent))
    }

    fn new(
        repo: &'a Repo,
        parents: &[ObjectId],
        changes_from: impl Fn(ObjectId) -> Result<Vec<Change>>,
    ) -> Result<Self> {
        let common = match parents {
            [first, others @ ..] if !others.is_empty() => repo.merge_bases(*first, others)?.first().copied(),
            _ => None,
        };
        let common = common.map_or(Ok(repo.empty_tree()), |base| repo.tree_of(base))?;
        let mut parents = parents.iter().map(|parent| repo.tree_of(*parent)).collect::<Result<Vec<_>>>()?;
        if parents.is_empty() {
            parents.push(repo.empty_tree());
        }
        let changes = changes_from(parents[0])?;
        let brought_in = if parents.len() > 1 { brought_in(repo, common, &parents)? } else { HashSet::new() };
        let own = changes.iter().filter(|change| !brought_in.contains(&change.raw_path)).cloned().collect();
        Ok(Self { repo, parents, common, changes, own })
    }

    /// Those of `source` that don't just return a path to the version in one of the `bases`, which
    /// would put something right.
    pub fn new_work<'c>(&self, source: &[&'c Change], bases: &[ObjectId]) -> Vec<&'c str> {
        let is_in = |base: &ObjectId, change: &Change| {
            self.repo.snapshot(*base).file(&change.path).is_ok_and(|file| file == change.new)
        };
        source
            .iter()
            .filter(|change| !bases.iter().any(|base| is_in(base, change)))
            .map(|change| change.path.as_str())
            .collect()
    }

    pub fn before(&self) -> Snapshot<'a> {
        self.repo.snapshot(self.parents[0])
    }

    pub fn after(&self) -> Snapshot<'_> {
        self.before().with(&self.changes)
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// The records that it changes, other tools' too.
    pub fn records(&self) -> BTreeSet<RecordPath> {
        self.changes.iter().filter_map(|change| Some(RecordPath::containing(&change.path)?.0)).collect()
    }

    /// A record with no route on either side is another tool's.
    pub fn is_ours(&self, record: &RecordPath) -> Result<bool> {
        Ok(filed::is_ours(self.after(), record)? || filed::is_ours(self.before(), record)?)
    }

    pub fn read_audit(&self, path: &str, file: Option<File>) -> Result<AuditFile> {
        let read = |file: File| self.repo.read_limited(path, file.id, AUDIT_FILE).map(|bytes| AuditFile::new(&bytes));
        file.filter(File::is_regular).map_or_else(|| Ok(AuditFile::default()), read)
    }

    /// The entries that no parent has.
    pub fn additions(&self, record: &RecordPath) -> Result<Additions> {
        let mut additions = Additions::default();
        for Change { path, old, new, .. } in
            self.changes.iter().filter(|change| record.audit_owner(&change.path).is_some())
        {
            let (before, after) = (self.read_audit(path, *old)?, self.read_audit(path, *new)?);
            let mut known = Vec::new();
            let mut blocks = after.blocks_after(&before).unwrap_or_else(|| {
                additions.rewrites |= old.is_some();
                known.push(before.clone());
                after.blocks()
            });
            for parent in &self.parents[1..] {
                known.push(self.read_audit(path, self.repo.snapshot(*parent).file(path)?)?);
            }
            let known: HashSet<_> = known.iter().flat_map(AuditFile::blocks).map(|block| block.text).collect();
            blocks.retain(|block| !known.contains(block.text));
            for block in blocks {
                additions.entries.push((path.clone(), Filed::read(path, block)?));
            }
        }
        Ok(additions)
    }
}

/// The paths that the other sides of a merge have changed.
fn brought_in(repo: &Repo, common: ObjectId, parents: &[ObjectId]) -> Result<HashSet<BString>> {
    let mut paths = HashSet::new();
    for other in &parents[1..] {
        paths.extend(repo.diff(common, *other)?.into_iter().map(|change| change.raw_path));
    }
    // If we renamed a file that they edited, their edit lands under one of our new names.
    let ours = repo.diff(common, parents[0])?;
    if ours.iter().any(|change| change.new.is_none() && paths.contains(&change.raw_path)) {
        paths.extend(ours.into_iter().filter(|change| change.old.is_none()).map(|change| change.raw_path));
    }
    Ok(paths)
}
