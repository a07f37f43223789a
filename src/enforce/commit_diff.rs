//! A commit under judgement, whether it exists yet or not.

use std::collections::{BTreeMap, HashMap, HashSet};

use derive_more::Deref;

use super::difference::Difference;
use crate::error::Result;
use crate::format::audit::AuditFile;
use crate::format::ledger::Filed;
use crate::git::{Change, Commit, File, Repo, Snapshot};
use crate::model::limits::AUDIT_FILE;
use crate::model::names::{ObjectId, RecordPath};
use crate::store::record_files;

#[derive(Deref)]
pub struct CommitDiff<'a> {
    pub repo: &'a Repo,
    #[deref]
    pub difference: Difference,
}

/// What a commit adds to one record's audit files.
#[derive(Default)]
pub struct Additions {
    pub entries: Vec<(String, Filed)>,
    /// Something other than adding to the end happened to the first parent's files.
    pub rewrites: bool,
}

pub type ByRecord = BTreeMap<RecordPath, Additions>;

impl<'a> CommitDiff<'a> {
    pub fn of_commit(repo: &'a Repo, commit: &Commit) -> Result<Self> {
        Ok(Self { repo, difference: Difference::of_commit(repo, commit, &HashMap::new())? })
    }

    pub fn of_index(repo: &'a Repo, parents: &[ObjectId]) -> Result<Self> {
        Ok(Self { repo, difference: Difference::of_index(repo, parents)? })
    }

    /// Those of `source` that don't just return a path to the version in one of the `bases`, which
    /// would put something right.
    pub fn new_work<'c>(&self, source: &[&'c Change], bases: &[ObjectId]) -> Vec<&'c Change> {
        let is_in = |base: &ObjectId, change: &Change| {
            let found = self.repo.lookup_bytes(*base, &change.raw_path);
            found.is_ok_and(|file| file.filter(|file| !file.is_folder()) == change.new)
        };
        source.iter().copied().filter(|change| !bases.iter().any(|base| is_in(base, change))).collect()
    }

    pub fn before(&self) -> Snapshot<'a> {
        self.repo.snapshot(self.parents[0])
    }

    pub fn after(&self) -> Snapshot<'_> {
        self.before().with(&self.changes)
    }

    /// A record with no route on either side is another tool's.
    pub fn is_ours(&self, record: &RecordPath) -> Result<bool> {
        Ok(record_files::is_ours(self.after(), record)? || record_files::is_ours(self.before(), record)?)
    }

    pub fn read_audit(&self, path: &str, file: Option<File>) -> Result<AuditFile> {
        Ok(self
            .repo
            .read_regular(path, file, AUDIT_FILE)?
            .map_or_else(AuditFile::default, |bytes| AuditFile::new(&bytes)))
    }

    /// To each of this tool's records. Those in `known` are taken for its own without a look.
    pub fn additions(&self, known: &ByRecord) -> Result<ByRecord> {
        let mut additions = ByRecord::new();
        for record in self.records() {
            if known.contains_key(&record) || self.is_ours(&record)? {
                additions.insert(record.clone(), self.additions_to(&record)?);
            }
        }
        Ok(additions)
    }

    /// The entries that no parent has.
    pub fn additions_to(&self, record: &RecordPath) -> Result<Additions> {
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
