//! Approves a small correction to an approved artifact.

use super::artifacts::{self, GateFiles};
use super::{Draft, Intent, Workspace, registry};
use crate::checks::{self, approved_changed::Approved};
use crate::engine::{Action, Mark};
use crate::error::{Error, Result};
use crate::record::RecordPath;
use crate::repo::{Change, File};
use crate::workflow::Part;

pub struct Amendment {
    pub draft: Draft,
    /// From the approved version, where history still has it, to the corrected one.
    pub changes: Vec<Change>,
}

/// The record whose artifact `path` is, where that isn't the current intent: one merged long ago, say.
pub fn other_owner(workspace: &Workspace, path: &str) -> Result<Option<String>> {
    if workspace.find_intent(None)?.is_some_and(|current| Approved::of(&current.state).place_of(path).is_some()) {
        return Ok(None);
    }
    if let Some((record, _)) = RecordPath::containing(path) {
        return Ok(Some(record.to_string()));
    }
    // The innermost folder first, since a later v1 intent lies inside the first one's.
    let routes = registry::records(&workspace.repo, workspace.head.tree)?.into_iter().map(|(record, tree)| {
        Ok((record, artifacts::read_text(workspace.repo.snapshot(tree), "route.yaml")?.unwrap_or_default()))
    });
    let routes = routes.collect::<Result<Vec<_>>>()?;
    let names = |route: &str, folder| {
        route.lines().any(|line| line.strip_prefix("root: ").or(line.strip_prefix("codekb: ")) == Some(folder))
    };
    let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
    Ok(folders
        .find_map(|folder| routes.iter().find(|(_, route)| names(route, folder)))
        .map(|(record, _)| record.to_string()))
}

/// Takes all that has changed among the artifacts of the stage that `path` belongs to, committed or not.
pub fn prepare(workspace: &Workspace, intent: &Intent, path: &str) -> Result<Amendment> {
    let (repo, state) = (&workspace.repo, &intent.state);
    let approved = Approved::of(state);
    let found = approved.place_of(path).and_then(|at| Some((state.route.stage(&at.stage)?, at)));
    let (stage, at) =
        found.ok_or_else(|| intent.refusal(format!("{path} is not an approved artifact of this intent")))?;
    let part = if matches!(state.progress(at).mark, Mark::Done | Mark::Stale) { Part::Result } else { Part::Plan };
    let files = GateFiles::of(state, stage, at, part);
    let carried_files = repo.snapshot_files(&files.uncommitted(workspace)?)?;
    let corrected = repo.snapshot(repo.imagine_tree(workspace.head.tree, &carried_files)?);
    let submission = artifacts::submission(corrected, state, stage, at, part)?;
    let (before, after) =
        (state.progress(at).approved.resolved(&files.folder), submission.artifacts.resolved(&files.folder));
    let mut changes = Vec::new();
    for path in before
        .keys()
        .chain(after.keys().filter(|path| !before.contains_key(*path)))
        .filter(|path| before.get(*path) != after.get(*path))
    {
        let content = artifacts::read_text(corrected, path)?.unwrap_or_default();
        let is_owed = stage
            .artifacts_of(part)
            .zip(&files.declared)
            .any(|(artifact, owed)| owed == path && artifact.is_owed_by(state.unit_kind(at)));
        if is_owed && content.trim().is_empty() {
            return Err(Error::refused(format!("{path} is required, and would be missing or empty"))
                .help(format!("restore it, or run `git aidlc jump {}`", at.stage)));
        }
        let change = Change::new(
            path.as_str().into(),
            approved_version(workspace, path, before.get(path))?,
            corrected.file(path)?,
        );
        let flaws = checks::content::check(path, state.route.kind_of(path), &content).into_iter();
        if let Some(flaw) = flaws.chain(checks::code_in_record::check(&change, [&*state.route])).next() {
            return Err(Error::refused(&flaw).help("put that right, then run the command again"));
        }
        changes.push(change);
    }
    if changes.is_empty() {
        return Err(intent.refusal(format!("{path} is as it was approved; edit it first")));
    }
    Ok(Amendment {
        draft: Draft { carried_files, ..Draft::new(Action::Amend { at: at.clone(), submission }) },
        changes,
    })
}

fn approved_version(
    workspace: &Workspace,
    path: &str,
    content: Option<&crate::digest::Digest>,
) -> Result<Option<File>> {
    let (repo, Some(content)) = (&workspace.repo, content) else { return Ok(None) };
    for commit in repo
        .git(["rev-list", "--max-count=100", "HEAD"])
        .paths([path])
        .run()?
        .lines()
        .filter_map(|line| line.parse().ok())
    {
        if let Some(file) = repo.snapshot(repo.tree_of(commit)?).file(path)?
            && artifacts::digest_of(repo, file)? == *content
        {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
