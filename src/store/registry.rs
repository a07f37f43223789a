//! The intents that a repository holds, on any branch. No file lists them.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::reader::FoldedRecord;
use super::{Workspace, cache};
use crate::error::{Error, Result};
use crate::git::{BranchRef, File, Mode, Repo};
use crate::model::engine::{History, Next, State, Status};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{self, SPACES};
use crate::model::names::{Branch, IntentId, Label, ObjectId, RecordPath, Slug, label};
use crate::model::remedy::Help;
use crate::model::workflow::RouteHead;

const CACHE: &str = "registry";

/// An id can be cut down to this many characters.
const SHORTEST_ID: usize = 8;

/// Every record in `tree`, with its own tree.
pub fn records(repo: &Repo, tree: ObjectId) -> Result<Vec<(RecordPath, ObjectId)>> {
    let mut records = Vec::new();
    for (space, space_tree) in repo.folders(tree, SPACES)? {
        for kind in ["intents", "waivers"] {
            for (name, tree) in repo.folders(space_tree, kind)? {
                // A folder whose name no record could have is somebody's own.
                if let Ok(record) = format!("{SPACES}/{space}/{kind}/{name}").parse() {
                    records.push((record, tree));
                }
            }
        }
    }
    Ok(records)
}

/// One version of an intent's record.
#[derive(Debug, Clone)]
pub struct Sighting {
    pub record: RecordPath,
    pub tree: ObjectId,
    pub commit: ObjectId,
    /// It was seen on this branch, or else at HEAD.
    pub branch: Option<BranchRef>,
    /// The trunk has this very version.
    pub is_on_trunk: bool,
}

/// Reads the start of the route of the record whose folder is `tree`, if this tool wrote it.
pub fn route_head(repo: &Repo, tree: ObjectId) -> Result<Option<RouteHead>> {
    Ok(repo.snapshot(tree).read(layout::ROUTE, CONFIGURATION)?.and_then(|route| RouteHead::parse(&route)))
}

/// Where the artifacts are, given the `first_root` that the route names. An event may have moved them.
pub fn root_now(repo: &Repo, record: &RecordPath, tree: ObjectId, first_root: String) -> Result<String> {
    if first_root == record.as_str() {
        return Ok(first_root);
    }
    match fold_alone(repo, record, tree)?.state {
        Some(state) => Ok(state.route.root.clone()),
        None => Ok(first_root),
    }
}

/// Folds in a tree of this record alone, so that no lookup pays for all the others.
fn fold_alone(repo: &Repo, record: &RecordPath, tree: ObjectId) -> Result<FoldedRecord> {
    let alone = [(record.to_string(), Some(File { mode: Mode::Tree, id: tree }))];
    FoldedRecord::of_files(repo.snapshot(repo.imagine_tree(repo.empty_tree(), &alone)?), record)
}

impl Sighting {
    /// Without a route, it is another tool's.
    pub fn has_route(&self, repo: &Repo) -> Result<bool> {
        Ok(repo.lookup(self.tree, layout::ROUTE)?.is_some())
    }

    /// As [`Self::has_route`], for choosing a name, where a record that can't be read is in nobody's way.
    pub fn is_ours(&self, repo: &Repo) -> bool {
        self.has_route(repo).unwrap_or(false)
    }

    /// Whether `name` is its folder, its path or its branch.
    fn is_at(&self, name: &str) -> bool {
        let record = &self.record;
        name == record.name() || name == record.as_str() || Branch::new(name) == record.branch()
    }

    /// Whether `label` is its label, with or without the tag.
    pub fn has_label(&self, repo: &Repo, label: &str) -> Result<bool> {
        match self.record.undated_name().strip_prefix(label) {
            Some("") => Ok(true),
            // Few records get this far, so few routes are read.
            Some(rest) if rest.len() == IntentId::TAG_LENGTH + 1 => {
                let route = route_head(repo, self.tree)?;
                Ok(route.is_some_and(|route| self.record.label(route.intent) == label))
            }
            _ => Ok(false),
        }
    }
}

/// Each distinct version of each intent's record: HEAD's first, then the trunk's, then those of
/// the other local and fetched branches.
pub fn sightings(workspace: &Workspace) -> Result<Vec<Sighting>> {
    sightings_on(workspace, workspace.repo.branches()?)
}

pub fn sightings_on(workspace: &Workspace, mut branches: Vec<(BranchRef, ObjectId)>) -> Result<Vec<Sighting>> {
    let repo = &workspace.repo;
    let trunk_tips = workspace.trunk_tips()?;
    branches.sort_by_key(|(_, tip)| !trunk_tips.contains(tip));
    let tips =
        std::iter::once((None, workspace.head.id)).chain(branches.into_iter().map(|(name, tip)| (Some(name), tip)));
    let mut spaces_on_trunk = Vec::new();
    for tip in trunk_tips {
        spaces_on_trunk.push(repo.subtree(repo.tree_of(*tip)?, SPACES)?);
    }

    let mut spaces_seen = HashSet::new();
    let mut positions: HashMap<ObjectId, usize> = HashMap::new();
    let mut sightings: Vec<Sighting> = Vec::new();
    for (branch, commit) in tips {
        let root = repo.tree_of(commit)?;
        let spaces = repo.subtree(root, SPACES)?;
        if !spaces_seen.insert(spaces) {
            continue;
        }
        let is_on_trunk = spaces_on_trunk.contains(&spaces);
        for (record, tree) in records(repo, root)? {
            if record.is_waiver() {
                continue;
            }
            if let Some(earlier) = positions.get(&tree) {
                sightings[*earlier].is_on_trunk |= is_on_trunk;
                continue;
            }
            positions.insert(tree, sightings.len());
            sightings.push(Sighting { record, tree, commit, branch: branch.clone(), is_on_trunk });
        }
    }
    Ok(sightings)
}

/// The intent that someone means by its label, its folder, its branch, its id or the start of its id.
pub fn find(workspace: &Workspace, name: &str) -> Result<Sighting> {
    let name = name.trim_end_matches('/');
    let sightings = sightings(workspace)?;
    let mut found = called(&workspace.repo, &sightings, name)?;
    if found.is_empty() && name.len() >= SHORTEST_ID {
        found = with_id_starting(&workspace.repo, &sightings, &name.to_lowercase())?;
    }
    let Some(&first) = found.first() else {
        return Err(Error::refused(format!("there is no intent `{name}`")).help(Help::ListIntents));
    };
    match found.iter().find(|other| other.record != first.record) {
        Some(other) => Err(Error::refused(format!("`{name}` could be {} or {}", first.record, other.record))
            .help(format!("name it by its folder, such as {}", first.record))),
        None => Ok(first.clone()),
    }
}

/// Another tool's records count only where none of ours has the name.
fn called<'a>(repo: &Repo, sightings: &'a [Sighting], name: &str) -> Result<Vec<&'a Sighting>> {
    let spelled = label::spelling(name);
    let mut ours = Vec::new();
    let mut others = Vec::new();
    for sighting in sightings {
        if !(sighting.is_at(name) || sighting.is_at(&spelled) || sighting.has_label(repo, &spelled)?) {
            continue;
        }
        if sighting.has_route(repo)? {
            ours.push(sighting);
        } else {
            others.push(sighting);
        }
    }
    Ok(if ours.is_empty() { others } else { ours })
}

fn with_id_starting<'a>(repo: &Repo, sightings: &'a [Sighting], start: &str) -> Result<Vec<&'a Sighting>> {
    let mut found = Vec::new();
    for sighting in sightings {
        if route_head(repo, sighting.tree)?.is_some_and(|route| route.intent.to_string().starts_with(start)) {
            found.push(sighting);
        }
    }
    Ok(found)
}

/// An intent in one line of the registry.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub id: IntentId,
    pub label: Label,
    pub record: RecordPath,
    pub workflow: Slug,
    pub scope: Option<Slug>,
    pub status: Status,
    pub stage: Option<Slug>,
    /// A gate is open.
    pub awaiting: bool,
    /// This many decisions were made since the last signature.
    pub unsigned: usize,
    /// This many stages are behind it, the skipped ones too.
    pub done: usize,
    pub skipped: usize,
    pub total: usize,
    /// Of two versions, the one with more events is the further.
    pub events: usize,
}

impl Summary {
    fn of(record: &RecordPath, state: &State, history: &History) -> Self {
        let count = state.stage_count();
        Self {
            id: state.route.intent,
            label: state.route.label.clone(),
            record: record.clone(),
            workflow: state.route.workflow.name.clone(),
            scope: state.scope.clone(),
            status: state.status(),
            stage: state.cursor(None).map(|(_, place)| place.stage),
            awaiting: matches!(state.next(None), Next::Gate { .. } | Next::Stale { .. }),
            unsigned: state.unsigned,
            done: count.passed(),
            skipped: count.skipped,
            total: count.total,
            events: history.iter().count(),
        }
    }
}

/// What the cache keeps of one version of a record.
#[serde_as]
#[derive(Clone, Serialize, Deserialize)]
struct KnownVersion {
    /// There is none for another tool's record.
    summary: Option<Summary>,
    /// History was read back from this commit. Without one, the files alone were read.
    #[serde_as(as = "Option<DisplayFromStr>")]
    read_from: Option<ObjectId>,
}

/// The furthest version of each intent, by record. Records that other tools wrote are left out.
pub fn list(workspace: &Workspace, sightings: &[Sighting]) -> Result<Vec<(Sighting, Summary)>> {
    let mut cached: HashMap<String, KnownVersion> = cache::read(&workspace.repo, CACHE).unwrap_or_default();
    let tied = workspace.branch.as_ref().and_then(|branch| workspace.tied_record(branch));
    let mut versions = HashMap::new();
    let mut is_cache_outdated = false;
    let mut listed = Vec::new();
    for sighting in sightings {
        // The trunk may hold thousands of records, and going back through history for each would be slow.
        // `verify` lets none of them in with an event lost, so only one that is worked on here needs it.
        let is_settled = sighting.is_on_trunk && tied.as_ref() != Some(&sighting.record);
        let read_from = if is_settled { None } else { Some(sighting.commit) };
        let key = sighting.tree.to_string();
        let summary = match cached.remove(&key) {
            Some(known) if known.read_from == read_from => known.summary,
            outdated => {
                is_cache_outdated = true;
                match read_from {
                    Some(_) => summary_from_history(workspace, sighting, outdated)?,
                    None => summary_from_files(&workspace.repo, sighting)?,
                }
            }
        };
        if let Some(summary) = &summary {
            listed.push((sighting.clone(), summary.clone()));
        }
        versions.insert(key, KnownVersion { summary, read_from });
    }
    if is_cache_outdated {
        cache::write(&workspace.repo, CACHE, &versions);
    }
    listed.sort_by(|(_, a), (_, b)| a.record.cmp(&b.record).then(b.events.cmp(&a.events)));
    listed.dedup_by(|(_, later), (_, kept)| later.record == kept.record);
    Ok(listed)
}

fn summary_from_files(repo: &Repo, sighting: &Sighting) -> Result<Option<Summary>> {
    if !sighting.has_route(repo)? {
        return Ok(None);
    }
    let folded = fold_alone(repo, &sighting.record, sighting.tree)?;
    Ok(folded.state.map(|state| Summary::of(&sighting.record, &state, &folded.history)))
}

fn summary_from_history(
    workspace: &Workspace,
    sighting: &Sighting,
    outdated: Option<KnownVersion>,
) -> Result<Option<Summary>> {
    let record = &sighting.record;
    if let Some(KnownVersion { summary, read_from: Some(known) }) = outdated
        && workspace.is_unchanged_since(known, sighting.commit, record)?
    {
        return Ok(summary);
    }
    let read = match workspace.find_history(&workspace.repo.commit(sighting.commit)?, record) {
        Ok(read) => read,
        // Another tool's audit need not be readable as one of ours.
        Err(_) if !sighting.has_route(&workspace.repo)? => None,
        Err(error) => return Err(error),
    };
    Ok(read.map(|read| Summary::of(record, &read.intent.state, &read.history)))
}
