//! Approves a small correction to an approved artifact.

use std::collections::HashMap;

use itertools::Itertools;

use super::decide::{Grounds, PendingEvent, Presence, Response};
use super::replies;
use crate::enforce::rules;
use crate::enforce::rules::approved_changed::Approved;
use crate::error::{Error, Result};
use crate::git::{Change, Edit, File};
use crate::model::digest::Digest;
use crate::model::documents::plan::{self, StepId};
use crate::model::engine::words::Agreement;
use crate::model::engine::{Action, Mark};
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::RecordPath;
use crate::model::remedy::Help;
use crate::model::workflow::{ArtifactKind, Part};
use crate::store::artifacts::{self, GateFiles};
use crate::store::waiting_prompts::Inbox;
use crate::store::{Draft, Intent, Workspace, registry, submission};

/// A correction that is yet to be approved. The person should see its changes first.
pub struct Amendment {
    /// Each file from its approved version, where history still has that, to the corrected one.
    pub changes: Vec<Change>,
    draft: Draft,
    held_ticks: Vec<HeldTicks>,
}

/// The steps of a plan that are ticked again once the amendment is recorded.
struct HeldTicks {
    plan: String,
    steps: Vec<StepId>,
}

impl Amendment {
    /// Approves the correction.
    pub fn decide<'a>(
        self,
        workspace: &'a mut Workspace,
        intent: &'a mut Intent,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        let legal = workspace.check(intent, self.draft)?;
        // The artifact may be an old intent's, so the person's words may have come while none was current.
        let wording = replies::wording(workspace, intent, &legal.draft().action);
        Inbox(&workspace.repo).adopt_turn(intent, |turn| wording.agreement(turn) == Agreement::Explicit)?;
        let grounds = Grounds::find(workspace, intent, &legal, presence)?;
        let event = PendingEvent::in_intent(workspace, intent, legal, ());
        event.followed_by(|workspace, _| restore_ticks(workspace, self.held_ticks)).proceed(grounds)
    }
}

fn restore_ticks(workspace: &Workspace, held: Vec<HeldTicks>) -> Result<()> {
    for HeldTicks { plan, steps } in held {
        workspace.tick(&plan, &steps)?;
    }
    Ok(())
}

/// The record whose artifact `path` is, where that isn't the current intent: one merged long ago, say.
pub fn other_owner(workspace: &Workspace, path: &str) -> Result<Option<RecordPath>> {
    if workspace.find_intent(None)?.is_some_and(|current| Approved::of(&current.state).place_of(path).is_some()) {
        return Ok(None);
    }
    if let Some((record, _)) = RecordPath::containing(path) {
        return Ok(Some(record));
    }

    let mut owners = HashMap::new();
    for (record, tree) in registry::records(&workspace.repo, workspace.head.tree)? {
        let Some(route) = registry::route_head(&workspace.repo, tree)? else { continue };
        owners.insert(registry::root_now(&workspace.repo, &record, tree, route.root)?, record.clone());
        owners.insert(route.codekb, record);
    }
    // The innermost folder is tried first, since a later v1 intent lies inside the first one's.
    Ok(path.rmatch_indices('/').find_map(|(end, _)| owners.get(&path[..end])).cloned())
}

/// Works out the amendment of `path`. It takes all that has changed among the artifacts of that stage, committed or
/// not, and refuses what `submit` would refuse.
pub fn amend(workspace: &Workspace, intent: &Intent, path: &str) -> Result<Amendment> {
    let repo = &workspace.repo;
    let state = &intent.state;
    let not_approved = || intent.refusal(format!("{path} is not an approved artifact of this intent"));
    let approved = Approved::of(state);
    let at = approved.place_of(path).ok_or_else(not_approved)?;
    let stage = state.route.stage(&at.stage).ok_or_else(not_approved)?;
    let part = if matches!(state.progress(at).mark, Mark::Done | Mark::Stale) { Part::Result } else { Part::Plan };
    let files = GateFiles::of(state, stage, at, part);
    let mut carried_files = repo.snapshot_files(&files.uncommitted(workspace)?)?;
    let mut held_ticks = Vec::new();
    for edit in &mut carried_files {
        if state.route.kind_of(&edit.0) == ArtifactKind::Plan {
            held_ticks.extend(hold_back_ticks(workspace, edit)?);
        }
    }

    let corrected = repo.snapshot(repo.imagine_tree(workspace.head.tree, &carried_files)?);
    let submission = submission::of(corrected, state, stage, at, part)?;
    let before = state.progress(at).approved.resolved(&files.folder);
    let after = submission.artifacts.resolved(&files.folder);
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
    Ok(Amendment { changes, draft, held_ticks })
}

/// The latest committed version of `path` that has the approved `content`.
pub(super) fn approved_version(workspace: &Workspace, path: &str, content: Option<&Digest>) -> Result<Option<File>> {
    let repo = &workspace.repo;
    let Some(content) = content else { return Ok(None) };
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
fn hold_back_ticks(workspace: &Workspace, (path, file): &mut Edit) -> Result<Option<HeldTicks>> {
    let Some(file) = file.as_mut().filter(|file| file.is_regular()) else { return Ok(None) };
    let before = workspace.committed().read_text(path, TEXT_ARTIFACT)?.unwrap_or_default();
    // A plan in another encoding can't be rewritten without damage, so it goes in as it is.
    let Ok(after) = String::from_utf8(workspace.repo.read_limited(path, file.id, TEXT_ARTIFACT)?) else {
        return Ok(None);
    };
    let (unticked, steps) = plan::untick_since(&before, &after);
    if steps.is_empty() {
        return Ok(None);
    }
    file.id = workspace.repo.store(unticked)?.id;
    Ok(Some(HeldTicks { plan: path.clone(), steps }))
}
