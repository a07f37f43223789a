//! What a commit adds to the audit files, and how that moves an intent's state.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::CommitDiff;
use crate::error::Result;
use crate::format::audit::AuditFile;
use crate::format::ledger::Filed;
use crate::git::File;
use crate::model::engine::{Event, EventId, History, Ignored, State, fold_showing};
use crate::model::limits::AUDIT_FILE;
use crate::model::names::RecordPath;
use crate::store::record_files;

/// What a commit adds to one record's audit files.
#[derive(Default)]
pub struct Additions {
    /// The entries that no parent has, each with the path of its file.
    pub entries: Vec<(String, Filed)>,
    /// Whether something other than adding to the end happened to the first parent's files.
    pub rewrites: bool,
}

/// A commit's additions to each of this tool's records that it changes.
pub type AdditionsByRecord = BTreeMap<RecordPath, Additions>;

/// An event that a commit adds, but that has no effect on the state.
pub struct IgnoredEvent {
    pub event: Event,
    pub why: Ignored,
    /// The audit file in which it stands.
    pub path: String,
    pub line: usize,
}

impl Additions {
    pub fn events(&self) -> impl Iterator<Item = (EventId, &Event)> {
        self.entries.iter().filter_map(|(_, filed)| filed.event())
    }

    /// Finds the entry of an ignored event. There is none if an earlier commit added the event.
    fn locate(&self, id: EventId, why: Ignored) -> Option<IgnoredEvent> {
        for (path, filed) in &self.entries {
            if let Some((added, event)) = filed.event()
                && added == id
            {
                return Some(IgnoredEvent { event: event.clone(), why, path: path.clone(), line: filed.line });
            }
        }
        None
    }
}

impl CommitDiff<'_> {
    /// The records in `known` are taken to be this tool's without a look.
    pub(super) fn additions(&self, known: &AdditionsByRecord) -> Result<AdditionsByRecord> {
        let mut additions = AdditionsByRecord::new();
        for record in self.records() {
            if known.contains_key(&record) || self.is_ours(&record)? {
                let added = self.additions_to(&record)?;
                additions.insert(record, added);
            }
        }
        Ok(additions)
    }

    pub fn additions_to(&self, record: &RecordPath) -> Result<Additions> {
        let mut additions = Additions::default();
        for change in self.changes.iter().filter(|change| record.audit_owner(&change.path).is_some()) {
            let path = &change.path;
            let before = self.read_audit(path, change.old)?;
            let after = self.read_audit(path, change.new)?;
            let mut in_parents = Vec::new();
            let blocks = match after.blocks_after(&before) {
                Some(appended) => appended,
                None => {
                    additions.rewrites |= change.old.is_some();
                    in_parents.push(before);
                    after.blocks()
                }
            };
            for parent in &self.parents[1..] {
                in_parents.push(self.read_audit(path, self.repo.snapshot(*parent).file(path)?)?);
            }
            let known: HashSet<_> = in_parents.iter().flat_map(AuditFile::blocks).map(|block| block.text).collect();
            for block in blocks.into_iter().filter(|block| !known.contains(block.text)) {
                additions.entries.push((path.clone(), Filed::read(path, block)?));
            }
        }
        Ok(additions)
    }

    /// A file that is absent reads as one with no entries.
    pub(super) fn read_audit(&self, path: &str, file: Option<File>) -> Result<AuditFile> {
        match self.repo.read_regular(path, file, AUDIT_FILE)? {
            Some(bytes) => Ok(AuditFile::new(&bytes)),
            None => Ok(AuditFile::default()),
        }
    }

    /// Moves `state` past this commit, and shows `visit` each state on the way, the first and the last
    /// too. It returns the added events that had no effect.
    pub(super) fn advance(
        &self,
        record: &RecordPath,
        state: &mut State,
        additions: Option<&Additions>,
        mut visit: impl FnMut(&State),
    ) -> Result<Vec<IgnoredEvent>> {
        let nothing = Additions::default();
        let additions = additions.unwrap_or(&nothing);
        let added = History::new(additions.events().map(|(id, event)| (id, event.clone())));
        visit(state);

        // Usually each event follows the one before, and the whole audit need not be read again.
        let mut is_linear = !additions.rewrites && !self.is_merge();
        let mut ignored = Vec::new();
        for (id, event) in added.iter() {
            is_linear = is_linear && state.is_extended_by(event);
            if !is_linear {
                break;
            }
            if let Err(illegal) = state.extend(id, event) {
                ignored.push((id, Ignored::Illegal(illegal)));
            }
            visit(state);
        }
        if !is_linear {
            let history = record_files::ledger(self.after(), record)?.history();
            let folded = fold_showing(Arc::clone(&state.route), &history, |id, state| {
                if added.get(id).is_some() {
                    visit(state);
                }
            });
            ignored = folded.ignored.into_iter().collect();
            *state = folded.state;
            visit(state);
        }

        ignored.retain(|(id, _)| added.get(*id).is_some());
        ignored.sort_by_key(|(id, _)| *id);
        Ok(ignored.into_iter().filter_map(|(id, why)| additions.locate(id, why)).collect())
    }
}
