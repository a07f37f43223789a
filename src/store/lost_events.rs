//! Goes back through history for the events that an intent's audit files have lost.
//!
//! Every event names the ones before it, so the walk ends at the first event commit whose past is
//! all on file: normally the latest one.

use std::collections::HashSet;

use super::Workspace;
use crate::error::{Error, Result};
use crate::format::ledger::{Damage, DamagedPlace};
use crate::format::{Malformed, trailers};
use crate::git::{Commit, Repo};
use crate::model::engine::{Event, EventId, History};
use crate::model::names::{ObjectId, RecordPath, layout};
use crate::model::text;

/// After this many commits, the walk asks whether the record is settled on the trunk.
const LONG_WALK: usize = 64;

/// The ids of what the state is made from: the audit folder and the route.
pub(super) type Fingerprint = [Option<ObjectId>; 2];

pub(super) fn fingerprint(repo: &Repo, tree: ObjectId, record: &RecordPath) -> Result<Fingerprint> {
    let entries =
        repo.subtree(tree, record.as_str())?.map(|folder| repo.entries(folder)).transpose()?.unwrap_or_default();
    Ok(["audit", layout::ROUTE].map(|wanted| entries.iter().find(|(name, _)| name == wanted).map(|(_, file)| file.id)))
}

/// Goes back as `git log -- <audit> <route>` does.
pub(super) struct Walk<'a> {
    workspace: &'a Workspace,
    pub record: &'a RecordPath,
    seen: HashSet<ObjectId>,
}

enum Step {
    /// Nothing of the record changed since this parent.
    Same(Commit),
    Changed(Vec<(Commit, Fingerprint)>),
}

impl<'a> Walk<'a> {
    pub fn new(workspace: &'a Workspace, record: &'a RecordPath) -> Self {
        Self { workspace, record, seen: HashSet::new() }
    }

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
    pub fn latest_change(&mut self, mut commit: Commit, here: Fingerprint, known: Option<ObjectId>) -> Result<Found> {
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

pub(super) enum Found {
    Known,
    Nothing,
    Change(Commit, Vec<(Commit, Fingerprint)>),
}

/// What history adds to the committed files.
#[derive(Default)]
pub(super) struct Recovered {
    pub events: Vec<(EventId, Event)>,
    pub damage: Vec<Damage>,
    /// The trees in which the record changed, latest first.
    pub trees: Vec<ObjectId>,
}

pub(super) fn recover(walk: &mut Walk<'_>, first: Found, filed: &History, is_whole: bool) -> Result<Recovered> {
    let mut recovered = Recovered::default();
    let mut queue = vec![first];
    while let Some(found) = queue.pop() {
        let Found::Change(commit, parents) = found else { continue };
        recovered.trees.push(commit.tree);
        // A writer never forks its own line, so such a twin is a reworded commit.
        let has_twin =
            |event: &Event| filed.iter().any(|(_, other)| other.prev == event.prev && other.writer == event.writer);
        match trailers::event(&commit.message) {
            Some(Ok((id, _))) if is_whole && filed.get(id).is_some() => continue,
            Some(Ok((id, event))) if filed.get(id).is_none() && !has_twin(&event) => recovered.events.push((id, event)),
            Some(Err(Malformed::NewerFormat(format))) => {
                return Err(Error::newer_format(&format!("the commit {}", commit.id), format));
            }
            Some(Err(why)) => {
                let line = text::line_where(&commit.message, |line| line.starts_with("AIDLC-Event"));
                recovered.damage.push(Damage { place: DamagedPlace::Message(commit.id), line, why: why.to_string() });
            }
            _ => {}
        }
        for (parent, there) in parents {
            queue.push(walk.latest_change(parent, there, None)?);
        }
    }
    Ok(recovered)
}
