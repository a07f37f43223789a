//! The intents that a repository holds, on any branch. No file lists them.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Workspace, cache, record_files};
use crate::error::{Error, Result};
use crate::git::{BranchRef, File, Mode, Repo};
use crate::model::engine::{History, Next, State, Status};
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{self, SPACES};
use crate::model::names::{Branch, IntentId, Label, ObjectId, RecordPath, Slug, label};
use crate::model::remedy::Help;
use crate::model::workflow::RouteHead;

/// Every record in `tree`, with its own tree.
pub fn records(repo: &Repo, tree: ObjectId) -> Result<Vec<(RecordPath, ObjectId)>> {
    let mut records = Vec::new();
    for (space, space_tree) in repo.folders(tree, SPACES)? {
        for kind in ["intents", "waivers"] {
            let record = |name| format!("{SPACES}/{space}/{kind}/{name}").parse().ok();
            let folders = repo.folders(space_tree, kind)?.into_iter();
            records.extend(folders.filter_map(|(name, tree)| Some((record(name)?, tree))));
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
    /// None for HEAD.
    pub branch: Option<BranchRef>,
}

/// Of the record whose folder is `tree`, if this tool wrote it.
pub fn route_head(repo: &Repo, tree: ObjectId) -> Result<Option<RouteHead>> {
    Ok(repo.snapshot(tree).read(layout::ROUTE, CONFIGURATION)?.and_then(|route| RouteHead::parse(&route)))
}

/// Where the artifacts are, given the `first_root` that the route names. An event may have moved them.
pub fn root_now(repo: &Repo, record: &RecordPath, tree: ObjectId, first_root: String) -> Result<String> {
    if first_root == record.as_str() {
        return Ok(first_root);
    }
    let (_, state) = fold_alone(repo, record, tree)?;
    Ok(state.map_or(first_root, |state| state.route.root.clone()))
}

/// Folds in a tree of this record alone, so that no lookup pays for all the others.
fn fold_alone(repo: &Repo, record: &RecordPath, tree: ObjectId) -> Result<(History, Option<State>)> {
    let alone = [(record.to_string(), Some(File { mode: Mode::Tree, id: tree }))];
    record_files::folded(repo.snapshot(repo.imagine_tree(repo.empty_tree(), &alone)?), record)
}

impl Sighting {
    /// Without a route, it is another tool's.
    pub fn is_ours(&self, repo: &Repo) -> bool {
        repo.lookup(self.tree, layout::ROUTE).is_ok_and(|route| route.is_some())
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
    let (mut spaces_seen, mut seen, mut sightings) = (HashSet::new(), HashSet::new(), Vec::new());
    for (branch, commit) in tips {
        let tree = repo.tree_of(commit)?;
        if spaces_seen.insert(repo.subtree(tree, SPACES)?) {
            let fresh =
                records(repo, tree)?.into_iter().filter(|(record, tree)| !record.is_waiver() && seen.insert(*tree));
            sightings.extend(fresh.map(|(record, tree)| Sighting { record, tree, commit, branch: branch.clone() }));
        }
    }
    Ok(sightings)
}

/// The intent that someone means by its label, its folder, its branch, its id or the start of its id.
pub fn find(workspace: &Workspace, name: &str) -> Result<Sighting> {
    let name = name.trim_end_matches('/');
    let sightings = sightings(workspace)?;
    let spelled = label::spelling(name);
    let mut found = Vec::new();
    for sighting in &sightings {
        let record = &sighting.record;
        let is_named = [name, &spelled]
            .into_iter()
            .any(|name| name == record.name() || name == record.as_str() || Branch::new(name) == record.branch());
        if is_named || sighting.has_label(&workspace.repo, &spelled)? {
            found.push(sighting);
        }
    }
    if found.iter().any(|sighting| sighting.is_ours(&workspace.repo)) {
        found.retain(|sighting| sighting.is_ours(&workspace.repo));
    }
    if found.is_empty() && name.len() >= 8 {
        for sighting in &sightings {
            let route = route_head(&workspace.repo, sighting.tree)?;
            let is_meant = route.is_some_and(|route| route.intent.to_string().starts_with(&name.to_lowercase()));
            found.extend(is_meant.then_some(sighting));
        }
    }
    let help = Help::ListIntents;
    let first = found.first().ok_or_else(|| Error::refused(format!("there is no intent `{name}`")).help(help))?;
    match found.iter().find(|other| other.record != first.record) {
        Some(other) => Err(Error::refused(format!("`{name}` could be {} or {}", first.record, other.record))
            .help(format!("name it by its folder, such as {}", first.record))),
        None => Ok((*first).clone()),
    }
}

/// A line of the registry.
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
    /// Decisions since the last signature.
    pub unsigned: usize,
    pub done: usize,
    pub total: usize,
    /// Tells the further of two versions.
    pub events: usize,
}

/// The furthest version of each intent, by record. Records that other tools wrote are left out.
pub fn list(workspace: &Workspace, sightings: &[Sighting]) -> Result<Vec<(Sighting, Summary)>> {
    let mut known: HashMap<String, Option<Summary>> = cache::read(&workspace.repo, "registry").unwrap_or_default();
    let (mut current, mut is_new) = (HashMap::new(), false);
    let mut listed = Vec::new();
    for sighting in sightings {
        let key = sighting.tree.to_string();
        let summary =
            known.remove(&key).map_or_else(|| summarize(&workspace.repo, sighting).inspect(|_| is_new = true), Ok)?;
        current.insert(key, summary.clone());
        listed.extend(summary.map(|summary| (sighting.clone(), summary)));
    }
    if is_new {
        cache::write(&workspace.repo, "registry", &current);
    }
    listed.sort_by(|(_, a), (_, b)| a.record.cmp(&b.record).then(b.events.cmp(&a.events)));
    listed.dedup_by(|(_, later), (_, kept)| later.record == kept.record);
    Ok(listed)
}

fn summarize(repo: &Repo, sighting: &Sighting) -> Result<Option<Summary>> {
    if !sighting.is_ours(repo) {
        return Ok(None);
    }
    let record = &sighting.record;
    let (history, Some(state)) = fold_alone(repo, record, sighting.tree)? else { return Ok(None) };
    let (done, total) = state.stages_passed();
    Ok(Some(Summary {
        id: state.route.intent,
        label: state.route.label.clone(),
        record: record.clone(),
        workflow: state.route.workflow.name.clone(),
        scope: state.scope.clone(),
        status: state.status(),
        stage: state.cursor(None).map(|(_, place)| place.stage),
        awaiting: matches!(state.next(None), Next::Gate { .. } | Next::Stale { .. }),
        unsigned: state.unsigned,
        done,
        total,
        events: history.iter().count(),
    }))
}
