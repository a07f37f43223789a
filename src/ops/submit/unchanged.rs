//! Whether an open gate still shows what is there.

use std::collections::BTreeMap;

use crate::enforce::rules;
use crate::error::{Error, Result};
use crate::format::content;
use crate::git::disk;
use crate::model::digest::Digest;
use crate::model::engine::OpenGate;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Place;
use crate::model::remedy::Help;
use crate::model::workflow::Stage;
use crate::store::artifacts::{self, GateFiles};
use crate::store::{Intent, Workspace, submission};

/// What source lay uncommitted in this working tree when its gate opened.
const UNCOMMITTED: &str = "uncommitted-at-gate";

/// Refuses if the artifacts or the source have changed since the gate opened.
pub fn require_unchanged(
    workspace: &Workspace,
    intent: &Intent,
    stage: &Stage,
    at: &Place,
    gate: &OpenGate,
) -> Result<()> {
    let files = GateFiles::of(&intent.state, stage, at, gate.part);
    let shown = gate.submission.artifacts.resolved(&files.folder);
    let committed = files
        .committed(workspace.committed())?
        .into_iter()
        .map(|(path, file)| Ok((path, artifacts::digest_of(&workspace.repo, file)?)));
    let on_disk = files.on_disk(&workspace.repo)?.into_iter().map(|path| {
        let content = workspace.repo.read_file(&path, TEXT_ARTIFACT).ok().flatten().unwrap_or_default();
        (path, content::digest(&content))
    });
    let what = if committed.collect::<Result<BTreeMap<_, _>>>()? != shown {
        "its artifacts"
    } else if !on_disk.eq(shown) && !files.uncommitted(workspace)?.is_empty() {
        "its artifacts, in the working tree,"
    } else if submission::source_digest(workspace, &intent.state)? != gate.source {
        "source files"
    } else if has_uncommitted_source_moved(workspace, intent, gate)? {
        "source files, in the working tree,"
    } else {
        return Ok(());
    };
    Err(Error::refused(format!("{at} can't be approved: {what} changed after the gate opened")).help(Help::SubmitAgain))
}

/// The gate's id, then a digest. Where no source may be committed, none is at stake.
fn uncommitted_source(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<String> {
    let (repo, state) = (&workspace.repo, &intent.state);
    let mut paths = if state.allows_code_at(intent.cursor().as_ref()) { repo.uncommitted(&[])? } else { Vec::new() };
    // Running the tests leaves stray files behind.
    let counts = |path: &str| rules::code_in_record::is_code(path) || workspace.committed().has(path).unwrap_or(false);
    paths.retain(|path| workspace.policy().is_source(path, [&*state.route]) && counts(path));
    let files = if paths.is_empty() { Vec::new() } else { repo.snapshot_files(&paths)? };
    let digest = Digest::of_parts(files.iter().map(|(path, file)| format!("{path} {:?}", file.map(|file| file.id))));
    Ok(format!("{} {digest}", gate.id))
}

fn has_uncommitted_source_moved(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<bool> {
    let then = disk::read_text(&workspace.repo.local_file(UNCOMMITTED))?;
    Ok(then.starts_with(&gate.id.to_string()) && then != uncommitted_source(workspace, intent, gate)?)
}

/// For a gate that has just opened.
pub fn remember(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<()> {
    disk::replace(&workspace.repo.local_file(UNCOMMITTED), uncommitted_source(workspace, intent, gate)?.as_bytes())
}
