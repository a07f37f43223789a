//! What a pull request does to one record.

use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::format::ledger::Ledger;
use crate::git::{Change, File, Repo};
use crate::model::engine::{Action, Event, EventId, History, Ignored, State};
use crate::model::names::{IntentId, ObjectId, RecordPath};
use crate::store::reader::FoldedRecord;
use crate::store::record_files;

/// One of this tool's records that the branch touches.
pub struct RecordChange {
    pub path: RecordPath,
    pub settled: Ledger,
    pub ledger: Ledger,
    pub history: History,
    /// The events that the base lacks, in order.
    added: Vec<EventId>,
    /// None for a waiver, and where the route is not the one that the intent started with.
    pub state: Option<State>,
    /// The events that have no effect on that state, and why.
    pub void: HashMap<EventId, Ignored>,
}

impl RecordChange {
    pub fn read(repo: &Repo, path: RecordPath, base: ObjectId, merged: ObjectId) -> Result<Self> {
        let settled = record_files::ledger(repo.snapshot(base), &path)?;
        let ledger = record_files::ledger(repo.snapshot(merged), &path)?;
        // Only the files count here, since a merge may keep none of the branch's commits.
        let FoldedRecord { history, state, void } =
            FoldedRecord::of_filed_events(repo.snapshot(merged), &path, ledger.history())?;
        let old: HashSet<_> = settled.events().map(|(id, _)| id).collect();
        let added = history.iter().map(|(id, _)| id).filter(|id| !old.contains(id)).collect();
        Ok(Self { path, settled, ledger, history, added, state, void })
    }

    pub fn added(&self) -> impl DoubleEndedIterator<Item = (EventId, &Event)> {
        self.added.iter().filter_map(|id| Some((*id, self.history.get(*id)?)))
    }

    /// Signing alone doesn't make an old intent this pull request's.
    pub fn is_worked_on(&self) -> bool {
        self.added().any(|(_, event)| event.action != Action::Sign)
    }

    /// A waiver's folder is named after it, so that its signature can't be moved elsewhere.
    pub fn id(&self) -> Option<IntentId> {
        match &self.state {
            Some(state) => Some(state.route.intent),
            None => self
                .path
                .name()
                .parse()
                .ok()
                .filter(|id: &IntentId| self.path.is_waiver() && id.to_string() == self.path.name()),
        }
    }

    /// Its audit files and its view are left out of the work.
    pub fn leaves_out(&self, change: &Change) -> bool {
        let is_generated = self.ledger.0.get(&change.path).is_some_and(|entries| !entries.is_empty())
            || (self.state.is_some() && change.path == self.path.view());
        is_generated
            && !self.added.is_empty()
            && self.id().is_some()
            && change.new.is_some_and(|file| file == File::plain(file.id))
    }
}
