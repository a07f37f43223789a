//! Goes back through history for the events that an intent's audit files have lost.
//!
//! Every event names the ones before it, so the walk ends at the first event commit whose past is
//! all on file: normally the latest one.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::format::ledger::{Damage, DamagedPlace};
use crate::format::{Malformed, trailers};
use crate::git::{Commit, Repo};
use crate::model::engine::{Event, EventId, History};
use crate::model::names::{ObjectId, RecordPath, layout};
use crate::model::text;
use crate::store::Workspace;

/// After this many commits, the walk asks whether the record is settled on the trunk.
const LONG_WALK: usize = 64;

/// The ids of what a state is made from. Two trees with the same fingerprint give the same state.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Fingerprint {
    audit: Option<ObjectId>,
    route: Option<ObjectId>,
}

impl Fingerprint {
    fn of(repo: &Repo, tree: ObjectId, record: &RecordPath) -> Result<Self> {
        let Some(folder) = repo.subtree(tree, record.as_str())? else { return Ok(Self::default()) };
        let entries = repo.entries(folder)?;
        let id_of = |wanted: &str| entries.iter().find(|(name, _)| name == wanted).map(|(_, file)| file.id);
        Ok(Self { audit: id_of("audit"), route: id_of(layout::ROUTE) })
    }

    fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// A commit on the walk, and what the record held there.
pub(super) struct Visit {
    commit: Commit,
    fingerprint: Fingerprint,
}

/// Where a search for the record's latest change ended.
pub(super) enum LatestChange {
    /// Nothing changed since the commit that the caller already knows.
    NoneSinceKnown,
    /// The walk met itself, or left the intent's own history.
    OutOfReach,
    /// This commit changed the record. Only the parents that have the record are given.
    In { commit: Commit, parents: Vec<Visit> },
}

/// How much of a record its committed files hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnFile {
    /// They have the route, and the whole past of each of their events.
    Unbroken,
    WithGaps,
}

/// What history adds to the committed files.
#[derive(Default)]
pub(super) struct Recovered {
    pub events: Vec<(EventId, Event)>,
    pub damage: Vec<Damage>,
    /// These are the trees in which the record changed, with the latest first.
    pub trees: Vec<ObjectId>,
}

/// A walk goes back as `git log -- <audit> <route>` does.
pub(super) struct Walk<'a> {
    workspace: &'a Workspace,
    pub record: &'a RecordPath,
    seen: HashSet<ObjectId>,
}

impl<'a> Walk<'a> {
    pub fn new(workspace: &'a Workspace, record: &'a RecordPath) -> Self {
        Self { workspace, record, seen: HashSet::new() }
    }

    /// Finds the latest commit up to `commit` that changed the record, and stops early at `known`.
    pub fn latest_change(&mut self, commit: &Commit, known: Option<ObjectId>) -> Result<LatestChange> {
        let start = self.visit(commit.clone())?;
        self.latest_change_from(start, known)
    }

    fn latest_change_from(&mut self, mut here: Visit, known: Option<ObjectId>) -> Result<LatestChange> {
        'commits: for steps in 0.. {
            if known == Some(here.commit.id) {
                return Ok(LatestChange::NoneSinceKnown);
            }
            if !self.seen.insert(here.commit.id) || (steps == LONG_WALK && self.is_settled(here.fingerprint)?) {
                break;
            }
            let mut parents = Vec::new();
            for id in &here.commit.parents {
                let parent = self.visit(self.workspace.repo.commit(*id)?)?;
                if parent.fingerprint == here.fingerprint {
                    here = parent;
                    continue 'commits;
                }
                if !parent.fingerprint.is_empty() {
                    parents.push(parent);
                }
            }
            return Ok(LatestChange::In { commit: here.commit, parents });
        }
        Ok(LatestChange::OutOfReach)
    }

    fn visit(&self, commit: Commit) -> Result<Visit> {
        let fingerprint = Fingerprint::of(&self.workspace.repo, commit.tree, self.record)?;
        Ok(Visit { commit, fingerprint })
    }

    fn is_settled(&self, here: Fingerprint) -> Result<bool> {
        let repo = &self.workspace.repo;
        for tip in self.workspace.trunk_tips()? {
            if Fingerprint::of(repo, repo.tree_of(*tip)?, self.record)? == here {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes on from `latest`, and gathers the events that trailers have and `filed` lacks.
    pub fn recover(&mut self, latest: LatestChange, filed: &History, on_file: OnFile) -> Result<Recovered> {
        let mut recovered = Recovered::default();
        let mut queue = vec![latest];
        while let Some(change) = queue.pop() {
            let LatestChange::In { commit, parents } = change else { continue };
            recovered.trees.push(commit.tree);
            match trailers::event(&commit.message) {
                Some(Ok((id, _))) if on_file == OnFile::Unbroken && filed.get(id).is_some() => continue,
                Some(Ok((id, event))) if filed.get(id).is_none() && !is_reworded(&event, filed) => {
                    recovered.events.push((id, event));
                }
                None | Some(Ok(_)) => {}
                Some(Err(Malformed::NewerFormat(format))) => {
                    return Err(Error::newer_format(&format!("the commit {}", commit.id), format));
                }
                Some(Err(why)) => {
                    let line = text::line_where(&commit.message, |line| line.starts_with("AIDLC-Event"));
                    let place = DamagedPlace::Message(commit.id);
                    recovered.damage.push(Damage { place, line, why: why.to_string() });
                }
            }
            for parent in parents {
                queue.push(self.latest_change_from(parent, None)?);
            }
        }
        Ok(recovered)
    }
}

/// A writer never forks its own line, so an event in the very place of a filed one is a reworded commit.
fn is_reworded(event: &Event, filed: &History) -> bool {
    filed.iter().any(|(_, other)| other.prev == event.prev && other.writer == event.writer)
}
