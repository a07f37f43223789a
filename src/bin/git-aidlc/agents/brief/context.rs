//! What a stage can draw on: earlier artifacts, the newest scan, knowledge and memory.

use git_aidlc::error::Result;
use git_aidlc::model::engine::{Mark, State};
use git_aidlc::model::names::Place;
use git_aidlc::model::names::layout::space_folder;
use git_aidlc::model::workflow::Stage;
use git_aidlc::store::{Workspace, registry};
use itertools::Itertools;

use super::Input;

/// Optional inputs are listed only where they exist.
pub fn inputs(workspace: &Workspace, state: &State, stage: &Stage, at: &Place, scan: Option<&str>) -> Vec<Input> {
    let route = &state.route;
    let mut inputs = Vec::new();
    for name in stage.inputs() {
        let Some((producer, artifact)) = route.workflow.producer(name) else { continue };
        let places: Vec<_> =
            if stage.per_unit { vec![producer.place(at.unit.as_ref())] } else { state.places_of(producer).collect() };
        for place in places {
            let mut path = route.path(producer, artifact, place.unit.as_ref());
            if let Some(file) = path.strip_prefix(&route.codekb).filter(|_| !workspace.repo.exists(&path)) {
                path = scan.map_or(path.clone(), |newest| format!("{newest}{file}"));
            }
            let is_due = stage.consumes.contains(name) && artifact.is_owed_by(state.unit_kind(&place));
            // What a stage off the route would have made is not missed.
            let required = is_due && (state.is_on_route(producer) || state.progress(&place).mark == Mark::Skipped);
            let exists = workspace.repo.exists(&path);
            inputs.extend((exists || required).then_some(Input { path, exists, required }));
        }
    }
    inputs
}

/// A scan is named after its intent's record, so by date. Within a day, the intents' ids tell the order.
pub fn newest_scan(workspace: &Workspace, state: &State) -> Result<Option<String>> {
    let Some((folder, _)) = state.route.codekb.rsplit_once('/') else { return Ok(None) };
    let (repo, tree) = (&workspace.repo, workspace.head.tree);
    let scans = repo.folders(tree, folder)?.into_iter().map(|(name, _)| name);
    let latest = scans.max_set_by_key(|name| name.split('-').next().map(String::from));
    let started = |name: &String| {
        let record = repo.subtree(tree, state.route.record.sibling(name)?.as_str()).ok()??;
        registry::route_head(repo, record).ok()?.map(|route| route.intent)
    };
    let newest = if latest.len() > 1 { latest.into_iter().max_by_key(started) } else { latest.into_iter().next() };
    Ok(newest.map(|name| format!("{folder}/{name}")))
}

/// Files of standing advice, by path.
pub fn references(workspace: &Workspace, state: &State) -> Result<Vec<String>> {
    let folders = std::iter::once(format!("{}/knowledge", space_folder(state.route.record.space())))
        .chain(state.route.workflow.guidance.iter().cloned());
    let files =
        folders.map(|folder| workspace.repo.list_files(folder.trim_end_matches('/'))).collect::<Result<Vec<_>>>()?;
    Ok(files.concat().into_iter().filter(|path| !path.ends_with("/.gitkeep")).collect())
}
