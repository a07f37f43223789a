//! Approves a small correction to an approved artifact.

use std::collections::HashMap;

use itertools::Itertools;

use crate::enforce::rules;
use crate::enforce::rules::approved_changed::Approved;
use crate::error::{Error, Result};
use crate::git::{Change, Edit, File};
use crate::model::digest::Digest;
use crate::model::documents::plan::{self, StepId};
use crate::model::engine::{Action, Mark};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::RecordPath;
use crate::model::remedy::Help;
use crate::model::workflow::{ArtifactKind, Part};
use crate::store::artifacts::{self, GateFiles};
use crate::store::{Draft, Intent, Workspace, registry, submission};

pub struct Amendment {
    pub draft: Draft,
    /// From the approved version, where history still has it, to the corrected one.
    pub changes: Vec<Change>,
    pub held_back: HeldTicks,
}

/// Each plan with the steps to tick again, once the amendment is recorded.
pub struct HeldTicks(Vec<(String, Vec<StepId>)>);

impl HeldTicks {
    pub fn restore(self, workspace: &Workspace) -> Result<()> {
        self.0
            .iter()
            .filter(|(_, steps)| !steps.is_empty())
            .try_for_each(|(path, steps)| workspace.tick(path, steps).map(drop))
    }
}

/// The record whose artifact `path` is, where that isn't the current intent: one merged long ago, say.
pub fn other_owner(workspace: &Workspace, path: &str) -> Result<Option<String>> {
    if workspace.find_intent(None)?.is_some_and(|current| Approved::of(&current.state).place_of(path).is_some()) {
        return Ok(None);
    }
    if let Some((record, _)) = RecordPath::containing(path) {
        return Ok(Some(record.to_string()));
    }

    let mut owners = HashMap::new();
    for (record, tree) in registry::records(&workspace.repo, workspace.head.tree)? {
        let Some(route) = registry::route_head(&workspace.repo, tree)? else { continue };
        owners.insert(registry::root_now(&workspace.repo, &record, tree, route.root)?, record.clone());
        owners.insert(route.codekb, record);
    }
    // The innermost folder first, since a later v1 intent lies inside the first one's.
    Ok(path.rmatch_indices('/').find_map(|(end, _)| owners.get(&path[..end])).map(RecordPath::to_string))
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
    let mut carried_files = repo.snapshot_files(&files.uncommitted(workspace)?)?;
    let plans = carried_files.iter_mut().filter(|(path, _)| state.route.kind_of(path) == ArtifactKind::Plan);
    let held_back = plans.map(|plan| Ok((plan.0.clone(), hold_back_ticks(workspace, plan)?))).collect::<Result<_>>()?;
    let corrected = repo.snapshot(repo.imagine_tree(workspace.head.tree, &carried_files)?);
    let submission = submission::of(corrected, state, stage, at, part)?;
    let (before, after) =
        (state.progress(at).approved.resolved(&files.folder), submission.artifacts.resolved(&files.folder));
    let mut changes = Vec::new();
    for path in before.keys().merge(after.keys()).dedup().filter(|path| before.get(*path) != after.get(*path)) {
        let content = corrected.read_text(path, TEXT_ARTIFACT)?.unwrap_or_default();
        let is_owed = stage
            .artifacts_of(part)
            .zip(&files.declared)
            .any(|(artifact, owed)| owed == path && artifact.is_owed_by(state.unit_kind(at)));
        if is_owed && content.trim().is_empty() {
            return Err(Error::refused(format!("{path} is required, and would be missing or empty"))
                .help(Help::RestoreOrRedo(at.stage.clone())));
        }
        let approved = approved_version(workspace, path, before.get(path))?;
        let change = Change::new(path.as_str().into(), approved, corrected.file(path)?);
        let flaws = rules::content::check(path, state.route.kind_of(path), &content).into_iter();
        if let Some(flaw) = flaws.chain(rules::code_in_record::check(&change, [&*state.route])).next() {
            return Err(Error::refused(&flaw).help("put that right, then run the command again"));
        }
        changes.push(change);
    }
    if changes.is_empty() {
        return Err(intent.refusal(format!("{path} is as it was approved; edit it first")));
    }
    let draft = Draft { carried_files, ..Draft::new(Action::Amend { at: at.clone(), submission }) };
    Ok(Amendment { draft, changes, held_back: HeldTicks(held_back) })
}

pub(super) fn approved_version(workspace: &Workspace, path: &str, content: Option<&Digest>) -> Result<Option<File>> {
    let (repo, Some(content)) = (&workspace.repo, content) else { return Ok(None) };
    let latest_approved = |versions: Vec<Option<File>>| -> Result<_> {
        for file in versions.into_iter().rev().flatten() {
            if artifacts::digest_of(repo, file)? == *content {
                return Ok(Some(file));
            }
        }
        Ok(None)
    };
    // Unless the correction is already committed, there is no need to search the history.
    match latest_approved(vec![workspace.committed().file(path)?])? {
        None => latest_approved(repo.versions_of(workspace.head.id, path)?),
        found => Ok(found),
    }
}

/// A tick belongs to the commit that does the step's work, so one that is still waiting for it is left out.
/// Returns the steps concerned.
fn hold_back_ticks(workspace: &Workspace, (path, file): &mut Edit) -> Result<Vec<StepId>> {
    let Some(file) = file.as_mut().filter(|file| file.is_regular()) else { return Ok(Vec::new()) };
    let before = workspace.committed().read_text(path, TEXT_ARTIFACT)?.unwrap_or_default();
    let Ok(after) = String::from_utf8(workspace.repo.read_limited(path, file.id, TEXT_ARTIFACT)?) else {
        return Ok(Vec::new());
    };
    let (unticked, steps) = plan::untick_since(&before, &after);
    file.id = workspace.repo.store(unticked)?.id;
    Ok(steps)
}
