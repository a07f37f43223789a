//! What a stage hands in.

use super::Workspace;
use super::artifacts::{GateFiles, content_finding, digest_of, require_utf8_name};
use crate::error::{Error, Result};
use crate::git::Snapshot;
use crate::model::digest::Digest;
use crate::model::documents::route::{self, Choice};
use crate::model::documents::units;
use crate::model::engine::{RouteChange, State, Submission};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::{Place, paths};
use crate::model::workflow::{ArtifactKind, ArtifactUse, Part, Stage};
use crate::store::work_digest;

/// What `snapshot` hands in at a gate.
pub fn of(snapshot: Snapshot<'_>, state: &State, stage: &Stage, at: &Place, part: Part) -> Result<Submission> {
    let files = GateFiles::of(state, stage, at, part);
    let mut submission = Submission::default();
    for (path, file) in files.committed(snapshot)? {
        require_utf8_name(&path)?;
        if !paths::is_safe(&path) {
            return Err(Error::refused(format!("{path} has a name that not every system can hold"))
                .help("rename it, without : \\ { } or control characters"));
        }
        submission.artifacts.insert(&files.folder, &path, digest_of(snapshot.repo, file)?);
    }
    if part != Part::Result {
        return Ok(submission);
    }
    for (artifact, path) in stage.artifacts_of(part).zip(&files.declared) {
        // A file that is missing hands in no units and no choices.
        let content = || snapshot.read_text(path, TEXT_ARTIFACT).map(Option::unwrap_or_default);
        if artifact.kind == ArtifactKind::Units {
            submission.units = units::parse(&content()?)
                .map_err(|problem| Error::refused(content_finding(path, problem.message).on_line(problem.line)))?;
        }
        if artifact.uses.contains(&ArtifactUse::Route) {
            submission.route = route_choices(state, stage, &content()?);
        }
    }
    Ok(submission)
}

/// What a stage that sets the route says about the conditional stages after it.
fn route_choices(state: &State, stage: &Stage, content: &str) -> RouteChange {
    let later = state.route.stages().iter().skip_while(|other| other.slug != stage.slug).skip(1);
    let open: Vec<_> = later.filter(|other| other.is_conditional()).collect();
    let mut change = RouteChange::default();
    for (index, choice) in route::choices(content, &open.iter().map(|other| other.name.as_str()).collect::<Vec<_>>()) {
        match (choice, state.is_on_route(open[index])) {
            (Choice::Execute, false) => change.add.push(open[index].slug.clone()),
            (Choice::Skip, true) => change.drop.push(open[index].slug.clone()),
            _ => {}
        }
    }
    change
}

/// What a gate remembers of the source, to tell whether it changes.
pub fn source_digest(workspace: &Workspace, state: &State) -> Result<Digest> {
    Ok(work_digest::of(&workspace.source_changes(&state.route)?))
}
