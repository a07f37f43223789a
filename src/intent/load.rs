//! An intent's state at a commit.
//!
//! The committed audit files give the events, and the trailers in history give any that those
//! files have lost. Every event names the ones before it, so the walk ends at the first event commit
//! whose past is all on file: normally the latest one.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Workspace, cache};
use crate::digest::Digest;
use crate::documents::units::UnitName;
use crate::engine::{Action, Event, EventId, History, Ignored, Next, State, fold};
use crate::error::{Error, Result};
use crate::limits::{AUDIT_FILE, CONFIGURATION};
use crate::record::audit::AuditFile;
use crate::record::ledger::{self, Damage, Ledger};
use crate::record::{Malformed, RecordPath, content, trailers};
use crate::repo::{Commit, ObjectId, Repo, Snapshot};
use crate::workflow::Route;

/// After this many commits, the walk asks whether the record is settled on the trunk.
const LONG_WALK: usize = 64;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Intent {
    pub record: RecordPath,
    pub state: State,
    /// What could not be read, and so is not part of the state.
    pub damage: Vec<Damage>,
    /// The commit that it was loaded from.
    #[serde(with = "crate::repo::as_hex")]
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

    pub fn next_command(&self) -> String {
        self.state.next_command(&self.next())
    }

    /// A refusal whose way out is whatever moves this intent on.
    pub fn refusal(&self, why: impl std::fmt::Display) -> Error {
        Error::refused(why).help(format!("run `{}`", self.next_command()))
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

/// The record's audit files. Anything else in their folder is ordinary work.
pub fn audit_files(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<BTreeMap<String, AuditFile>> {
    let files = snapshot.files_under(&record.audit_folder())?.into_iter();
    let files = files.filter(|(path, file)| file.is_regular() && record.audit_owner(path).is_some());
    files
        .map(|(path, file)| {
            Ok((path.clone(), AuditFile::new(&snapshot.repo.read_limited(&path, file.id, AUDIT_FILE)?)))
        })
        .collect()
}

pub fn ledger(snapshot: Snapshot<'_>, record: &RecordPath) -> Result<Ledger> {
    Ledger::read(&audit_files(snapshot, record)?)
}

/// The route, if it is the one that this record's first event names.
pub fn route(snapshot: Snapshot<'_>, record: &RecordPath, history: &History) -> Result<Option<Arc<Route>>> {
    let Some(bytes) = snapshot.read(&record.route(), CONFIGURATION)? else { return Ok(None) };
    let first = Action::Start { route: content::digest(&bytes) };
    if !history.iter().any(|(_, event)| event.action == first) {
        return Ok(None);
    }
    let route = Route::parse(&record.route(), &bytes)?;
    Ok((route.record == record.as_str()).then(|| Arc::new(route)))
}

/// The ids of what the state is made from: the audit folder and the route.
type Fingerprint = [Option<ObjectId>; 2];

fn fingerprint(repo: &Repo, tree: ObjectId, record: &RecordPath) -> Result<Fingerprint> {
    let entries =
        repo.subtree(tree, record.as_str())?.map(|folder| repo.entries(folder)).transpose()?.unwrap_or_default();
    Ok(["audit", "route.yaml"].map(|wanted| entries.iter().find(|(name, _)| name == wanted).map(|(_, file)| file.id)))
}

/// Goes back as `git log -- <audit> <route>` does.
struct Walk<'a> {
    workspace: &'a Workspace,
    record: &'a RecordPath,
    seen: HashSet<ObjectId>,
}

enum Step {
    /// Nothing of the record changed since this parent.
    Same(Commit),
    Changed(Vec<(Commit, Fingerprint)>),
}

impl Walk<'_> {
    fn step(&self, commit: &Commit, here: Fingerprint) -> Result<Step> {
        let repo = &self.workspace.repo;
        let mut parents = Vec::new();
        for id in &commit.parents {
            let parent = repo.commit(*id)?;
            match fingerprint(repo, parent.tree, self.record)? {
                there if there == here => return Ok(Step::Same(parent)),
                [None, None] => {}
                there => parents.push((parent, there)),
            }
        }
        Ok(Step::Changed(parents))
    }

    fn is_settled(&self, here: Fingerprint) -> Result<bool> {
        let repo = &self.workspace.repo;
        let at_tips =
            self.workspace.trunk_tips()?.iter().map(|tip| fingerprint(repo, repo.tree_of(*tip)?, self.record));
        Ok(at_tips.collect::<Result<Vec<_>>>()?.contains(&here))
    }

    /// The latest commit up to `commit` that changed the record, with its parents; none where
    /// the walk meets `known` or leaves the intent's own history.
    fn latest_change(&mut self, mut commit: Commit, here: Fingerprint, known: Option<ObjectId>) -> Result<Found> {
        for steps in 0.. {
            if known == Some(commit.id) {
                return Ok(Found::Known);
            }
            if !self.seen.insert(commit.id) || (steps == LONG_WALK && self.is_settled(here)?) {
                break;
            }
            match self.step(&commit, here)? {
                Step::Same(parent) => commit = parent,
                Step::Changed(parents) => return Ok(Found::Change(commit, parents)),
            }
        }
        Ok(Found::Nothing)
    }
}

enum Found {
    Known,
    Nothing,
    Change(Commit, Vec<(Commit, Fingerprint)>),
}

/// What history adds to the committed files.
#[derive(Default)]
struct Recovered {
    events: Vec<(EventId, Event)>,
    damage: Vec<Damage>,
    /// The trees in which the record changed, latest first.
    trees: Vec<ObjectId>,
}

fn recover(walk: &mut Walk<'_>, first: Found, filed: &History, is_whole: bool) -> Result<Recovered> {
    let mut recovered = Recovered::default();
    let mut queue = vec![first];
    while let Some(found) = queue.pop() {
        let Found::Change(commit, parents) = found else { continue };
        recovered.trees.push(commit.tree);
        // A writer never forks its own line, so such a twin is a reworded commit.
        let has_twin =
            |event: &Event| filed.iter().any(|(_, other)| other.prev == event.prev && other.writer == event.writer);
        match trailers::event(&trailers::parse(&commit.message)) {
            Some(Ok((id, _))) if is_whole && filed.get(id).is_some() => continue,
            Some(Ok((id, event))) if filed.get(id).is_none() && !has_twin(&event) => recovered.events.push((id, event)),
            Some(Err(Malformed::NewerFormat(format))) => {
                return Err(Error::newer_format(&format!("the commit {}", commit.id), format));
            }
            Some(Err(why)) => {
                let line = commit
                    .message
                    .lines()
                    .position(|line| line.starts_with("AIDLC-Event"))
                    .map_or(1, |index| index + 1);
                recovered.damage.push(Damage { place: commit.id.to_string(), line, why: why.to_string() });
            }
            _ => {}
        }
        for (parent, there) in parents {
            queue.push(walk.latest_change(parent, there, None)?);
        }
    }
    Ok(recovered)
}

impl Workspace {
    /// The intent whose record `commit` holds.
    pub fn load(&self, commit: &Commit, record: &RecordPath) -> Result<Intent> {
        let mut walk = Walk { workspace: self, record, seen: HashSet::new() };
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
        intent.unit = intent.state.unit_of_branch(self.branch_name()).filter(|_| commit.id == self.head.id).cloned();
        Ok(intent)
    }

    /// Without the cache, and with every event.
    pub fn load_history(&self, commit: &Commit, record: &RecordPath) -> Result<(Intent, History)> {
        let mut walk = Walk { workspace: self, record, seen: HashSet::new() };
        let found = walk.latest_change(commit.clone(), fingerprint(&self.repo, commit.tree, record)?, None)?;
        self.read(commit, &mut walk, found)
    }

    fn read(&self, commit: &Commit, walk: &mut Walk<'_>, found: Found) -> Result<(Intent, History)> {
        let (record, snapshot) = (walk.record, self.repo.snapshot(commit.tree));
        let (mut history, mut damage) = ledger::read_events(&audit_files(snapshot, record)?)?;
        let own_route = route(snapshot, record, &history)?;
        let is_whole = own_route.is_some() && history.iter().all(|(_, event)| history.is_linked(event));
        let recovered = recover(walk, found, &history, is_whole)?;
        damage.extend(recovered.damage);
        let mut unfiled: HashSet<_> = recovered.events.iter().map(|(id, _)| *id).collect();
        if !unfiled.is_empty() {
            history = History::new(history.into_events().into_iter().chain(recovered.events));
        }
        let earlier_route =
            || recovered.trees.iter().find_map(|tree| route(self.repo.snapshot(*tree), record, &history).transpose());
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
        Ok((
            Intent { record: record.clone(), state: folded.state, damage, commit: commit.id, needs_repair, unit: None },
            history,
        ))
    }
}

fn unreadable(snapshot: Snapshot<'_>, record: &RecordPath) -> Error {
    let parsed = snapshot
        .read(&record.route(), CONFIGURATION)
        .and_then(|bytes| bytes.map(|bytes| Route::parse(&record.route(), &bytes)).transpose());
    parsed.err().unwrap_or_else(|| {
        let error =
            Error::cannot_run(format!("{record} has lost its route or its first event, and history has no copy"));
        error.help(format!(
            "fetch the branch that has it, or remove it with `git aidlc waive --remove {record} \"REASON\"`"
        ))
    })
}
