//! An intent's state at a commit: from its committed audit files, and from the trailers in history
//! for any event that those have lost.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::lost_events::{Found, Walk, fingerprint, recover};
use super::{Workspace, cache, record_files};
use crate::error::{Error, Result};
use crate::format::ledger::{self, Damage};
use crate::format::route;
use crate::git::{Commit, Repo, Snapshot};
use crate::model::digest::Digest;
use crate::model::engine::{EventId, History, Ignored, Next, State, fold};
use crate::model::limits::CONFIGURATION;
use crate::model::names::{ObjectId, Place, RecordPath, UnitName};
use crate::model::remedy::{Help, Remedy};
use crate::model::workflow::Stage;

#[serde_as]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Intent {
    pub record: RecordPath,
    pub state: State,
    /// What could not be read, and so is not part of the state.
    pub damage: Vec<Damage>,
    /// The commit that it was loaded from.
    #[serde_as(as = "DisplayFromStr")]
    pub commit: ObjectId,
    /// The committed route or audit has lost something that history has.
    #[serde(skip)]
    pub needs_repair: bool,
    /// Set on the branch that `unit` gave to a unit.
    #[serde(skip)]
    pub unit: Option<UnitName>,
}

impl Intent {
    /// One that is being worked out on top of `commit`.
    pub fn new(record: RecordPath, state: State, commit: ObjectId) -> Self {
        Self { record, state, damage: Vec::new(), commit, needs_repair: false, unit: None }
    }

    pub fn next(&self) -> Next<'_> {
        self.state.next(self.unit.as_ref())
    }

    /// Where work goes on in this branch.
    pub fn cursor(&self) -> Option<(&Stage, Place)> {
        self.state.cursor(self.unit.as_ref())
    }

    /// Something that works now and moves the intent on.
    pub fn next_move(&self) -> Remedy {
        self.state.next_move(&self.next())
    }

    /// What `repair` would put right.
    pub fn loss(&self) -> Option<String> {
        self.needs_repair.then(|| format!("{} has lost part of its audit or its route", self.record))
    }

    /// A refusal whose way out is whatever moves this intent on.
    pub fn refusal(&self, why: impl std::fmt::Display) -> Error {
        Error::refused(why).help(self.next_move())
    }

    pub(super) fn remember(&self, repo: &Repo) {
        if !self.needs_repair {
            cache::write(repo, &cache_name(&self.record), self);
        }
    }
}

fn cache_name(record: &RecordPath) -> String {
    Digest::of(record.as_str()).short()
}

impl Workspace {
    /// The intent whose record `commit` holds.
    pub fn load(&self, commit: &Commit, record: &RecordPath) -> Result<Intent> {
        let mut walk = Walk::new(self, record);
        let cached = cache::read::<Intent>(&self.repo, &cache_name(record)).filter(|cached| cached.record == *record);
        let mut intent = match cached {
            Some(cached) if cached.commit == commit.id => cached,
            cached => {
                let here = fingerprint(&self.repo, commit.tree, record)?;
                let found = walk.latest_change(commit.clone(), here, cached.as_ref().map(|cached| cached.commit))?;
                let intent = match (found, cached) {
                    (Found::Known, Some(cached)) => Intent { commit: commit.id, ..cached },
                    (found, _) => self.read(commit, &mut walk, found)?.0,
                };
                intent.remember(&self.repo);
                intent
            }
        };
        intent.unit = self
            .branch
            .as_ref()
            .filter(|_| commit.id == self.head.id)
            .and_then(|branch| self.unit_on(branch, &intent.state));
        Ok(intent)
    }

    /// Without the cache, and with every event.
    pub fn load_history(&self, commit: &Commit, record: &RecordPath) -> Result<(Intent, History)> {
        let mut walk = Walk::new(self, record);
        let found = walk.latest_change(commit.clone(), fingerprint(&self.repo, commit.tree, record)?, None)?;
        self.read(commit, &mut walk, found)
    }

    fn read(&self, commit: &Commit, walk: &mut Walk<'_>, found: Found) -> Result<(Intent, History)> {
        let (record, snapshot) = (walk.record, self.repo.snapshot(commit.tree));
        let (mut history, mut damage) = ledger::read_events(&record_files::audit_files(snapshot, record)?)?;
        let own_route = record_files::route(snapshot, record, &history)?;
        let is_whole = own_route.is_some() && history.iter().all(|(_, event)| history.is_linked(event));
        let recovered = recover(walk, found, &history, is_whole)?;
        damage.extend(recovered.damage);
        let mut unfiled: HashSet<_> = recovered.events.iter().map(|(id, _)| *id).collect();
        if !unfiled.is_empty() {
            history = History::new(history.into_events().into_iter().chain(recovered.events));
        }
        let earlier_route = || {
            recovered
                .trees
                .iter()
                .find_map(|tree| record_files::route(self.repo.snapshot(*tree), record, &history).transpose())
        };
        let route =
            own_route.clone().map(Ok).or_else(earlier_route).unwrap_or_else(|| Err(unreadable(snapshot, record)))?;
        let mut folded = fold(Arc::clone(&route), &history);
        // An invalid event that only trailers claim is no part of the record.
        let is_invalid = |id: &EventId| matches!(folded.ignored.get(id), Some(Ignored::Illegal(_) | Ignored::Unlinked));
        let invalid: HashSet<_> = unfiled.extract_if(is_invalid).collect();
        if !invalid.is_empty() {
            history = History::new(history.into_events().into_iter().filter(|(id, _)| !invalid.contains(id)));
            folded = fold(route, &history);
        }
        let needs_repair = own_route.is_none() || !unfiled.is_empty();
        Ok((Intent { damage, needs_repair, ..Intent::new(record.clone(), folded.state, commit.id) }, history))
    }
}

fn unreadable(snapshot: Snapshot<'_>, record: &RecordPath) -> Error {
    let parsed = snapshot
        .read(&record.route(), CONFIGURATION)
        .and_then(|bytes| bytes.map(|bytes| route::parse(&record.route(), &bytes)).transpose());
    parsed.err().unwrap_or_else(|| {
        let error =
            Error::cannot_run(format!("{record} has lost its route or its first event, and history has no copy"));
        error.help(Help::FetchOrRemoveRecord(record.clone()))
    })
}
