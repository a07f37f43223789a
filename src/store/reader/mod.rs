//! The one reader of a record. It gives the state, and says of each event whether it stands.
//!
//! An intent at a commit is read from its audit files, and from the trailers in history for any event that those
//! have lost. What a merge would keep is read from the files alone, as a [`FoldedRecord`].

mod lost_events;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use self::lost_events::{LatestChange, OnFile, Walk};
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
use crate::model::workflow::{Route, Stage};

/// An intent is one piece of work, as its record at one commit tells it.
#[serde_as]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Intent {
    /// This is the folder that holds its route and its audit.
    pub record: RecordPath,
    /// This is what its events come to.
    pub state: State,
    /// These entries could not be read, and so are not part of the state.
    pub damage: Vec<Damage>,
    /// It was loaded from this commit.
    #[serde_as(as = "DisplayFromStr")]
    pub commit: ObjectId,
    /// The committed route or audit has lost something that history has.
    #[serde(skip)]
    pub needs_repair: bool,
    /// This is set on a branch that was given to one unit.
    #[serde(skip)]
    pub unit: Option<UnitName>,
}

impl Intent {
    /// Makes an intent that is being worked out on top of `commit`.
    pub fn new(record: RecordPath, state: State, commit: ObjectId) -> Self {
        Self { record, state, damage: Vec::new(), commit, needs_repair: false, unit: None }
    }

    /// What is due on this branch.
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
        if !self.needs_repair {
            return None;
        }
        Some(format!("{} has lost part of its audit or its route", self.record))
    }

    /// A refusal whose way out is whatever moves this intent on.
    pub fn refusal(&self, why: impl std::fmt::Display) -> Error {
        Error::refused(why).help(self.next_move())
    }

    pub(super) fn remember(&self, repo: &Repo) {
        if !self.needs_repair {
            let mut recorded = self.clone();
            recorded.state.withdraw_offered_stages();
            cache::write(repo, &cache_name(&self.record), &recorded);
        }
    }
}

fn cache_name(record: &RecordPath) -> String {
    Digest::of(record.as_str()).short()
}

/// A record's events, the state that they give, and the standing of each.
pub struct FoldedRecord {
    pub history: History,
    /// There is none for a waiver, or where the route is not the one that the intent started with.
    pub state: Option<State>,
    /// These events have no effect on the state. All the others stand.
    pub void: HashMap<EventId, Ignored>,
}

impl FoldedRecord {
    /// Reads a record from its files alone, whatever history says. A merge keeps no more than that.
    pub fn of_files(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<Self> {
        let (history, _) = ledger::read_events(&record_files::audit_files(snapshot, record)?)?;
        Self::of_filed_events(snapshot, record, history)
    }

    /// As [`Self::of_files`], for a caller that has read the audit files already.
    pub fn of_filed_events(snapshot: Snapshot<'_>, record: &RecordPath, history: History) -> Result<Self> {
        let route = if record.is_waiver() { None } else { record_files::route(snapshot, record, &history)? };
        Ok(Self::along(route, history))
    }

    fn along(route: Option<Arc<Route>>, history: History) -> Self {
        let Some(route) = route else { return Self { history, state: None, void: HashMap::new() } };
        let folded = fold(route, &history);
        Self { history, state: Some(folded.state), void: folded.ignored }
    }

    fn is_invalid(&self, id: &EventId) -> bool {
        matches!(self.void.get(id), Some(Ignored::Illegal(_) | Ignored::Unlinked))
    }
}

/// An intent together with the events that made it.
pub struct IntentHistory {
    pub intent: Intent,
    pub history: History,
    /// These events have no effect on the state. All the others stand.
    pub void: HashMap<EventId, Ignored>,
}

impl Workspace {
    /// The intent whose record `commit` holds. The cache answers while the record hasn't changed.
    pub fn load(&self, commit: &Commit, record: &RecordPath) -> Result<Intent> {
        let mut intent = self.load_recorded(commit, record)?;
        self.offer_todays_stages(&mut intent);
        Ok(intent)
    }

    /// The same intent without the stages that could be added to it, and so without reading any definition.
    pub(super) fn load_recorded(&self, commit: &Commit, record: &RecordPath) -> Result<Intent> {
        let cached = cache::read::<Intent>(&self.repo, &cache_name(record)).filter(|cached| cached.record == *record);
        let mut intent = match cached {
            Some(cached) if cached.commit == commit.id => cached,
            outdated => self.refresh(commit, record, outdated)?,
        };
        intent.unit = match &self.branch {
            Some(branch) if commit.id == self.head.id => self.unit_on(branch, &intent.state),
            _ => None,
        };
        Ok(intent)
    }

    fn refresh(&self, commit: &Commit, record: &RecordPath, outdated: Option<Intent>) -> Result<Intent> {
        let mut walk = Walk::new(self, record);
        let latest = walk.latest_change(commit, outdated.as_ref().map(|outdated| outdated.commit))?;
        let intent = match (latest, outdated) {
            (LatestChange::NoneSinceKnown, Some(outdated)) => Intent { commit: commit.id, ..outdated },
            (latest, _) => {
                let read = self.read_back_from(commit, &mut walk, latest)?;
                read.ok_or_else(|| self.unreadable(commit, record))?.intent
            }
        };
        intent.remember(&self.repo);
        Ok(intent)
    }

    /// Reads the intent without the cache, and with every event.
    pub fn read_history(&self, commit: &Commit, record: &RecordPath) -> Result<IntentHistory> {
        self.find_history(commit, record)?.ok_or_else(|| self.unreadable(commit, record))
    }

    /// As [`Self::read_history`], without each event's standing.
    pub fn load_history(&self, commit: &Commit, record: &RecordPath) -> Result<(Intent, History)> {
        let read = self.read_history(commit, record)?;
        Ok((read.intent, read.history))
    }

    /// As [`Self::read_history`], but a record that has no route, even in history, is no error.
    pub(crate) fn find_history(&self, commit: &Commit, record: &RecordPath) -> Result<Option<IntentHistory>> {
        let mut walk = Walk::new(self, record);
        let latest = walk.latest_change(commit, None)?;
        self.read_back_from(commit, &mut walk, latest)
    }

    /// Whether reading the record at `commit` is sure to give what it gave at `known`.
    pub(super) fn is_unchanged_since(&self, known: ObjectId, commit: ObjectId, record: &RecordPath) -> Result<bool> {
        if known == commit {
            return Ok(true);
        }
        let latest = Walk::new(self, record).latest_change(&self.repo.commit(commit)?, Some(known))?;
        Ok(matches!(latest, LatestChange::NoneSinceKnown))
    }

    fn read_back_from(
        &self,
        commit: &Commit,
        walk: &mut Walk<'_>,
        latest: LatestChange,
    ) -> Result<Option<IntentHistory>> {
        let record = walk.record;
        let snapshot = self.repo.snapshot(commit.tree);
        let (mut history, mut damage) = ledger::read_events(&record_files::audit_files(snapshot, record)?)?;
        let mut route = record_files::route(snapshot, record, &history)?;
        let has_lost_route = route.is_none();
        let has_gaps = has_lost_route || !history.iter().all(|(_, event)| history.is_linked(event));
        let on_file = if has_gaps { OnFile::WithGaps } else { OnFile::Unbroken };

        let recovered = walk.recover(latest, &history, on_file)?;
        damage.extend(recovered.damage);
        let mut unfiled: HashSet<EventId> = recovered.events.iter().map(|(id, _)| *id).collect();
        if !unfiled.is_empty() {
            history = History::new(history.into_events().into_iter().chain(recovered.events));
        }
        if has_lost_route {
            route = self.earlier_route(&recovered.trees, record, &history)?;
        }

        let mut folded = FoldedRecord::along(route.clone(), history);
        // An invalid event that only trailers claim is no part of the record.
        let invalid: HashSet<EventId> = unfiled.extract_if(|id| folded.is_invalid(id)).collect();
        if !invalid.is_empty() {
            let valid = folded.history.into_events().into_iter().filter(|(id, _)| !invalid.contains(id));
            folded = FoldedRecord::along(route, History::new(valid));
        }

        let Some(state) = folded.state else { return Ok(None) };
        let needs_repair = has_lost_route || !unfiled.is_empty();
        let intent = Intent { damage, needs_repair, ..Intent::new(record.clone(), state, commit.id) };
        Ok(Some(IntentHistory { intent, history: folded.history, void: folded.void }))
    }

    fn earlier_route(&self, trees: &[ObjectId], record: &RecordPath, history: &History) -> Result<Option<Arc<Route>>> {
        for tree in trees {
            if let Some(route) = record_files::route(self.repo.snapshot(*tree), record, history)? {
                return Ok(Some(route));
            }
        }
        Ok(None)
    }

    /// Says why a record gives no state. A route that is there and can't be read is the better explanation.
    fn unreadable(&self, commit: &Commit, record: &RecordPath) -> Error {
        if let Err(error) = check_route_file(self.repo.snapshot(commit.tree), record) {
            return error;
        }
        Error::cannot_run(format!("{record} has lost its route or its first event, and history has no copy"))
            .help(Help::FetchOrRemoveRecord(record.clone()))
    }
}

fn check_route_file(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<()> {
    if let Some(bytes) = snapshot.read(&record.route(), CONFIGURATION)? {
        route::parse(&record.route(), &bytes)?;
    }
    Ok(())
}
