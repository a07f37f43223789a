//! Whether an open gate still shows what is there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::enforce::rules;
use crate::error::{Error, Result};
use crate::format::content;
use crate::git::disk;
use crate::model::digest::Digest;
use crate::model::engine::{EventId, OpenGate};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Place;
use crate::model::remedy::Help;
use crate::model::workflow::Stage;
use crate::store::artifacts::{self, GateFiles};
use crate::store::{Intent, Workspace, submission};

/// This local file says what source lay uncommitted in this working tree when its gate opened.
const UNCOMMITTED: &str = "uncommitted-at-gate";

/// This is what the local file holds.
#[derive(Serialize, Deserialize)]
struct UncommittedAtGate {
    gate: EventId,
    source: Digest,
}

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
    let what = if committed_digests(workspace, &files)? != shown {
        "its artifacts"
    } else if !are_on_disk(workspace, &files, &shown)? && !files.uncommitted(workspace)?.is_empty() {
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

fn committed_digests(workspace: &Workspace, files: &GateFiles) -> Result<BTreeMap<String, Digest>> {
    let mut digests = BTreeMap::new();
    for (path, file) in files.committed(workspace.committed())? {
        digests.insert(path, artifacts::digest_of(&workspace.repo, file)?);
    }
    Ok(digests)
}

/// Tells whether the working tree plainly has what was `shown`, which saves asking git. A file that can't be read as
/// text, such as a link or a very large one, is left for git to judge.
fn are_on_disk(workspace: &Workspace, files: &GateFiles, shown: &BTreeMap<String, Digest>) -> Result<bool> {
    let mut digests = BTreeMap::new();
    for path in files.on_disk(&workspace.repo)? {
        let Ok(Some(bytes)) = workspace.repo.read_file(&path, TEXT_ARTIFACT) else { return Ok(false) };
        digests.insert(path, content::digest(&bytes));
    }
    Ok(digests == *shown)
}

/// Returns a digest of the source that lies uncommitted. Where no source may be committed, none is at stake.
fn uncommitted_source(workspace: &Workspace, intent: &Intent) -> Result<Digest> {
    let state = &intent.state;
    let mut paths = Vec::new();
    if state.allows_code_at(intent.cursor().as_ref()) {
        for path in workspace.repo.uncommitted(&[])? {
            if !workspace.policy().is_source(&path, [state.route.as_ref()]) {
                continue;
            }
            // Running the tests leaves stray files behind, so a new file counts only if it is code.
            if rules::code_in_record::is_code(&path) || workspace.committed().has(&path)? {
                paths.push(path);
            }
        }
    }
    let files = if paths.is_empty() { Vec::new() } else { workspace.repo.snapshot_files(&paths)? };
    Ok(Digest::of_parts(files.iter().map(|(path, file)| format!("{path} {:?}", file.map(|file| file.id)))))
}

/// Nothing is known of a gate that was opened in another working tree.
fn has_uncommitted_source_moved(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<bool> {
    match disk::read_json::<UncommittedAtGate>(&workspace.repo.local_file(UNCOMMITTED))? {
        Some(then) if then.gate == gate.id => Ok(then.source != uncommitted_source(workspace, intent)?),
        _ => Ok(false),
    }
}

/// Notes what lies uncommitted at a gate that has just opened.
pub fn remember(workspace: &Workspace, intent: &Intent, gate: &OpenGate) -> Result<()> {
    let now = UncommittedAtGate { gate: gate.id, source: uncommitted_source(workspace, intent)? };
    disk::write_json(&workspace.repo.local_file(UNCOMMITTED), &now)
}
