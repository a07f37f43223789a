//! What a stage can draw on: earlier artifacts, the newest scan, knowledge and memory.

use super::Input;
use crate::engine::{Mark, State};
use crate::error::Result;
use crate::intent::Workspace;
use crate::record::RecordPath;
use crate::record::layout::space_folder;
use crate::workflow::{Place, Stage};

fn space(state: &State) -> String {
    space_folder(state.route.record.parse::<RecordPath>().as_ref().map_or("default", RecordPath::space))
}

/// Optional inputs are listed only where they exist.
pub fn inputs(workspace: &Workspace, state: &State, stage: &Stage, at: &Place) -> Result<Vec<Input>> {
    let route = &state.route;
    let mut scan = None;
    let mut inputs = Vec::new();
    for name in stage.inputs() {
        let Some((producer, artifact)) = route.workflow.producer(name) else { continue };
        let places: Vec<_> =
            if stage.per_unit { vec![producer.place(at.unit.as_ref())] } else { state.places_of(producer).collect() };
        for place in places {
            let mut path = route.path(producer, artifact, place.unit.as_ref());
            if let Some(file) = path.strip_prefix(&route.codekb).filter(|_| !workspace.repo.exists(&path)) {
                let newest = scan.get_or_insert(newest_scan(workspace, state)?);
                path = newest.as_ref().map_or(path.clone(), |newest| format!("{newest}{file}"));
            }
            let is_due = stage.consumes.contains(name) && artifact.is_owed_by(state.unit_kind(&place));
            // What a stage off the route would have made is not missed.
            let required = is_due && (state.is_on_route(producer) || state.progress(&place).mark == Mark::Skipped);
            let exists = workspace.repo.exists(&path);
            inputs.extend((exists || required).then_some(Input { path, exists, required }));
        }
    }
    Ok(inputs)
}

/// Scans are named by date, so the last is the newest.
pub fn newest_scan(workspace: &Workspace, state: &State) -> Result<Option<String>> {
    let Some((scans, _)) = state.route.codekb.rsplit_once('/') else { return Ok(None) };
    Ok(workspace.repo.folders(workspace.head.tree, scans)?.pop().map(|(name, _)| format!("{scans}/{name}")))
}

/// Files of standing advice, by path.
pub fn references(workspace: &Workspace, state: &State) -> Result<Vec<String>> {
    let folders =
        std::iter::once(format!("{}/knowledge", space(state))).chain(state.route.workflow.guidance.iter().cloned());
    let files =
        folders.map(|folder| workspace.repo.list_files(folder.trim_end_matches('/'))).collect::<Result<Vec<_>>>()?;
    Ok(files.concat().into_iter().filter(|path| !path.ends_with("/.gitkeep")).collect())
}

/// The rules that apply, widest first, each with its path. None overrides another. What an intent
/// learned is a file of its own in the level's folder, so that two intents never conflict.
pub fn memory(workspace: &Workspace, state: &State, stage: &Stage) -> Result<Vec<(String, String)>> {
    let mut memory = Vec::new();
    for level in ["org", "team", "project", &format!("phases/{}", stage.phase)] {
        let folder = format!("{}/memory/{level}", space(state));
        let learned = workspace.repo.list_files(&folder)?;
        let path = if learned.is_empty() { format!("{folder}.md") } else { format!("{folder}.md and {folder}/") };
        let files = [format!("{folder}.md")].into_iter().chain(learned).map(|path| workspace.read_text(&path));
        let content: Vec<_> = files.filter_map(Result::transpose).collect::<Result<_>>()?;
        let lines = content
            .iter()
            .flat_map(|content| content.lines())
            .map(str::trim_end)
            .filter(|line| !line.is_empty() && !line.starts_with("# "));
        let rules: Vec<_> = lines
            .map(|line| line.strip_prefix("## ").map_or_else(|| line.to_owned(), |heading| format!("{heading}:")))
            .collect();
        memory.extend((!rules.is_empty()).then(|| (path, rules.join("\n"))));
    }
    Ok(memory)
}
