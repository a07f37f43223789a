//! The files that a signer is told of by name, and reads only on request.
//!
//! The branch writes its own route and events, so they alone never fold a file away: it must also
//! be a plain document, in a place where documents belong.

use std::collections::{HashMap, HashSet};

use crate::error::Result;
use crate::format::route;
use crate::git::{File, Mode, Repo};
use crate::model::digest::Digest;
use crate::model::engine::{Action, EventId, Evidence, State};
use crate::model::limits::{CONFIGURATION, TEXT_ARTIFACT};
use crate::model::names::layout::{self, SPACES};
use crate::model::names::paths;
use crate::model::text;
use crate::model::workflow::{Catalog, Route};
use crate::proof::verify::Proposal;
use crate::proof::verify::record_change::RecordChange;
use crate::store::artifacts;

/// By path, the documents that are still as a person passed them. The gate that `pending` passes
/// doesn't count, since the person is deciding on it now.
pub(super) fn passed(proposal: &Proposal<'_>, pending: EventId) -> Result<HashMap<String, File>> {
    let repo = proposal.repo;
    let mut passed = HashMap::new();
    for (record, state) in proposal.intents() {
        let approved = state.approved_artifacts();
        let folders = document_folders(state);
        for (path, content) in put_to_a_person(record, state, pending) {
            let still_stands = approved.get(&path).is_some_and(|(_, approved)| *approved == content);
            let is_in_place = folders.iter().any(|folder| paths::is_under(&path, folder));
            let is_document = path.ends_with(".md") || path.ends_with(".json");
            if !still_stands || !is_in_place || !is_document {
                continue;
            }
            let Some(file) = repo.snapshot(proposal.tree).file(&path)? else { continue };
            if is_plain_text(repo, file)? && artifacts::digest_of(repo, file)? == content {
                passed.insert(path, file);
            }
        }
    }
    Ok(passed)
}

/// The paths of the routes that hold a built-in workflow, and nothing but what `start` writes.
pub(super) fn built_in_routes(proposal: &Proposal<'_>) -> Result<HashSet<String>> {
    let mut routes = HashSet::new();
    for (record, state) in proposal.intents().filter(|(_, state)| is_built_in(state)) {
        let path = record.path.route();
        let stored = proposal.repo.snapshot(proposal.tree).read(&path, CONFIGURATION)?;
        if stored == Some(route::render(&state.route)?.into_bytes()) {
            routes.insert(path);
        }
    }
    Ok(routes)
}

/// A name that no built-in workflow has is the team's own, so the failure to find one is an answer.
fn is_built_in(state: &State) -> bool {
    let route = &*state.route;
    let catalog = Catalog::default();
    let Ok(workflow) = catalog.workflow(&route.workflow.name) else { return false };
    if route.workflow.is_excerpt_of(&workflow) {
        return true;
    }
    // A built-in scope may have overridden a stage when the intent started.
    let Some(Ok(scope)) = route.scope.as_ref().map(|name| catalog.scope(&workflow, name)) else { return false };
    let mut built_in = Route { workflow, ..route.clone() };
    built_in.apply_overrides(&scope);
    route.workflow.is_excerpt_of(&built_in.workflow)
}

/// The record, its space's scans of the code, and the folder that a built-in method keeps its documents in.
fn document_folders(state: &State) -> Vec<String> {
    let route = &state.route;
    let mut folders = vec![route.record.to_string()];
    let space = route.record.as_str().strip_prefix(SPACES).and_then(|rest| rest.split('/').nth(1));
    if let Some(space) = space {
        folders.push(format!("{}/codekb", layout::space_folder(space)));
    }
    if is_built_in(state) {
        let fixed_part = route.workflow.root.split('{').next().unwrap_or_default();
        folders.push(fixed_part.trim_end_matches('/').to_owned());
    }
    folders
}

/// The path and content of each artifact that a person approved or amended.
fn put_to_a_person(record: &RecordChange, state: &State, pending: EventId) -> HashSet<(String, Digest)> {
    let mut artifacts = HashSet::new();
    for (id, event) in record.history.iter() {
        if id == pending || !event.evidence.is_some_and(Evidence::is_persons) {
            continue;
        }
        // An amendment names its own artifacts, and an approval those of the submission that it answers.
        let answered = event.action.passed_gate().and_then(|gate| record.history.get(gate));
        let (at, submission) = match (&event.action, answered.map(|gate| &gate.action)) {
            (Action::Amend { at, submission, .. }, _) => (at, submission),
            (_, Some(Action::Submit { at, submission, .. })) => (at, submission),
            _ => continue,
        };
        if let Some(stage) = state.route.stage(&at.stage) {
            artifacts.extend(submission.artifacts.resolved(&state.route.folder(stage, at.unit.as_ref())));
        }
    }
    artifacts
}

/// An editor would have hidden any invisible characters from the person at the gate.
fn is_plain_text(repo: &Repo, file: File) -> Result<bool> {
    if file.mode != Mode::Blob || !TEXT_ARTIFACT.allows(repo.size(file.id)?) {
        return Ok(false);
    }
    let content = repo.blob(file.id)?;
    Ok(str::from_utf8(&content).is_ok_and(|content| !text::hides_something(content)))
}
