//! What a stage can draw on: earlier artifacts, the newest scan of the code, and standing advice.

use itertools::Itertools;
use serde::Serialize;

use crate::error::Result;
use crate::model::engine::{Mark, State};
use crate::model::names::layout::space_folder;
use crate::model::names::{IntentId, Place};
use crate::model::workflow::{Level, Route, Stage};
use crate::store::{Workspace, registry};

/// An artifact of an earlier stage that this one reads.
#[derive(Debug, Serialize)]
pub struct Input {
    /// This leads to it from the top of the repository.
    pub path: String,
    /// The working tree has the file.
    pub exists: bool,
    /// The stage counts on it, so the agent must say what it assumes where the file is missing.
    pub required: bool,
}

/// Lists the stage's inputs. Optional ones are listed only where they exist. Where this intent made no scan of its
/// own, the files of `scan` stand in. So does a gate's main document for one that wasn't written.
pub fn of_stage(workspace: &Workspace, state: &State, stage: &Stage, at: &Place, scan: Option<&str>) -> Vec<Input> {
    let route = &state.route;
    let mut inputs: Vec<Input> = Vec::new();
    for name in stage.inputs() {
        let Some((producer, artifact)) = route.workflow.producer(name) else { continue };
        let places: Vec<_> =
            if stage.per_unit { vec![producer.place(at.unit.as_ref())] } else { state.places_of(producer).collect() };
        for place in places {
            let locate =
                |artifact| path_or_scanned(workspace, route, route.path(producer, artifact, place.unit.as_ref()), scan);
            let mut path = locate(artifact);
            if !workspace.repo.exists(&path)
                && let Some(main) = producer.stand_in_for(artifact)
            {
                let stand_in = locate(main);
                if workspace.repo.exists(&stand_in) || state.depth == Level::Minimal {
                    path = stand_in;
                }
            }
            let is_due = stage.consumes.contains(name) && artifact.is_owed_by(state.unit_kind(&place));
            // What a stage off the route would have made is not missed.
            let required = is_due && (state.is_on_route(producer) || state.progress(&place).mark == Mark::Skipped);
            let exists = workspace.repo.exists(&path);
            if let Some(listed) = inputs.iter_mut().find(|listed| listed.path == path) {
                listed.required |= required;
            } else if exists || required {
                inputs.push(Input { path, exists, required });
            }
        }
    }
    inputs
}

/// Where `path` is in this intent's own scan and wasn't written, returns the same file of `scan`.
fn path_or_scanned(workspace: &Workspace, route: &Route, path: String, scan: Option<&str>) -> String {
    if let Some(newest) = scan
        && let Some(file) = path.strip_prefix(&route.codekb)
        && !workspace.repo.exists(&path)
    {
        return format!("{newest}{file}");
    }
    path
}

/// Returns the folder of the newest scan of the code that HEAD holds.
pub fn newest_scan(workspace: &Workspace, state: &State) -> Result<Option<String>> {
    let Some((folder, _)) = state.route.codekb.rsplit_once('/') else { return Ok(None) };
    let scans = workspace.repo.folders(workspace.head.tree, folder)?.into_iter().map(|(name, _)| name);
    // A scan is named after its intent's record, so by date. Within a day, the intents' ids tell the order.
    let mut latest = scans.max_set_by_key(|name| name.split('-').next().map(String::from));
    if latest.len() > 1 {
        latest.sort_by_cached_key(|name| intent_that_scanned(workspace, state, name));
    }
    Ok(latest.last().map(|name| format!("{folder}/{name}")))
}

/// A scan whose intent can't be read counts as the day's oldest, since another intent's damage mustn't stop this one.
fn intent_that_scanned(workspace: &Workspace, state: &State, scan: &str) -> Option<IntentId> {
    let record = state.route.record.sibling(scan)?;
    let tree = workspace.repo.subtree(workspace.head.tree, record.as_str()).ok()??;
    let route = registry::route_head(&workspace.repo, tree).ok()??;
    Some(route.intent)
}

/// Lists the files of standing advice: the space's knowledge, and the workflow's guidance.
pub fn references(workspace: &Workspace, state: &State) -> Result<Vec<String>> {
    let knowledge = format!("{}/knowledge", space_folder(state.route.record.space()));
    let mut files = workspace.repo.list_files(&knowledge)?;
    for folder in &state.route.workflow.guidance {
        files.extend(workspace.repo.list_files(folder.trim_end_matches('/'))?);
    }
    files.retain(|path| !path.ends_with("/.gitkeep"));
    Ok(files)
}
