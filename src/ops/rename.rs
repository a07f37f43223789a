//! A method keeps its artifacts in a folder of its own choosing, such as `.kiro/specs/cart`, which
//! another clone may have chosen too. This moves one intent out of the way.

use std::collections::BTreeMap;

use super::amend;
use super::diff::base_tips;
use crate::error::{Error, Result};
use crate::git::Edit;
use crate::model::engine::Action;
use crate::model::names::{Label, ObjectId, paths};
use crate::model::remedy::{Help, Remedy};
use crate::model::workflow::Route;
use crate::store::folder_clash::{files_in_root, has_arrived, is_in_root, is_taken};
use crate::store::{Draft, Intent, Workspace, artifacts, local_edits};

impl Workspace {
    /// Says what to do where other work has reached the trunk in this intent's folder.
    pub fn clash_advice(&self, intent: &Intent) -> Result<Option<Remedy>> {
        let route = &intent.state.route;
        if !route.can_be_renamed() || !is_taken(&self.repo, route, &base_tips(self, intent)?)? {
            return Ok(None);
        }
        let mut remedy = Remedy::RenameFolder;
        if intent.state.status().is_paused() {
            remedy = Remedy::Resume.then(remedy);
        }
        if let Some(operation) = self.repo.operation_in_progress() {
            remedy = Remedy::Abort(operation).then(remedy);
        }
        Ok(Some(remedy))
    }
}

/// Says where an intent's documents have moved.
pub struct Renamed {
    /// They were in this folder.
    pub from: String,
    /// They are in this folder now.
    pub to: String,
}

/// Moves the intent's artifacts, drafts too, to the folder for `label`. Their approvals stand,
/// since their content stays the same. By default the label gets the intent's tag.
pub fn rename(workspace: &mut Workspace, intent: &mut Intent, label: Option<Label>) -> Result<Renamed> {
    let old = intent.state.route.clone();
    let label = label.unwrap_or_else(|| old.label.followed_by(&old.intent.tag()));
    let action = Action::RenameFolder { label: label.clone() };
    workspace.require_writable(intent)?;
    let bases = base_tips(workspace, intent)?;
    if old.can_be_renamed() && has_arrived(&workspace.repo, &old, &bases)? {
        return Err(intent.refusal(format!("part of this intent has merged, so {} is its own", old.root)));
    }
    let new = old.renamed(&label);
    if old.can_be_renamed() && (workspace.repo.exists(&new.root) || is_taken(&workspace.repo, &new, &bases)?) {
        return Err(
            Error::refused(format!("{} is taken", new.root)).help(Help::ChooseAnotherLabel(label.followed_by("2")))
        );
    }
    workspace.require_legal(intent, &action, None)?;
    let mut drafts = workspace.repo.uncommitted(std::slice::from_ref(&old.root))?;
    drafts.retain(|path| is_in_root(&old, path));
    let own_files = moves(workspace, intent, &new, &bases)?;
    workspace.record(intent, Draft { own_files, ..Draft::new(action) })?;
    move_drafts(workspace, &old, &new, &drafts)?;
    Ok(Renamed { from: old.root.clone(), to: new.root })
}

/// Returns the edits that give the intent's files their new paths. Where the branch has already merged
/// the other work, the old folder is left as that work has it.
fn moves(workspace: &Workspace, intent: &Intent, new: &Route, bases: &[ObjectId]) -> Result<Vec<Edit>> {
    let old = &intent.state.route;
    let theirs = match workspace.repo.merge_bases(workspace.head.id, bases)?.first() {
        Some(fork) => files_in_root(workspace.repo.snapshot_at(*fork)?, old)?,
        None => BTreeMap::new(),
    };
    let present = files_in_root(workspace.committed(), old)?;
    let approved = intent.state.approved_artifacts();
    let mut edits = Vec::new();
    for (path, file) in &present {
        artifacts::require_utf8_name(path)?;
        let ours = match approved.get(path) {
            // The merge may have been resolved in their favour, or with a blend of both.
            Some((_, content)) if theirs.contains_key(path) => {
                amend::approved_version(workspace, path, Some(content))?.or(Some(*file))
            }
            _ if theirs.get(path) == Some(file) => None,
            _ => Some(*file),
        };
        if ours.is_some() {
            edits.push((moved(path, old, new), ours));
        }
        if !theirs.contains_key(path) {
            edits.push((path.clone(), None));
        }
    }
    for (path, file) in theirs {
        if present.get(&path) != Some(&file) {
            edits.push((path, Some(file)));
        }
    }
    Ok(edits)
}

/// The event leaves an edited file where it is, so each one follows its committed version now.
fn move_drafts(workspace: &Workspace, old: &Route, new: &Route, drafts: &[String]) -> Result<()> {
    let repo = &workspace.repo;
    let mut vacated = Vec::new();
    for edit in local_edits::find(repo, &[workspace.head.tree], drafts)? {
        let Some(on_disk) = edit.on_disk else { continue };
        if let Some(staged) = edit.staged
            && staged.id != on_disk.id
        {
            local_edits::keep_copy(repo, &edit.path, staged)?;
        }
        repo.move_file(&edit.path, &moved(&edit.path, old, new))?;
        vacated.push(edit.path);
    }
    repo.check_out(workspace.head.tree, &vacated)
}

fn moved(path: &str, old: &Route, new: &Route) -> String {
    paths::moved(path, &old.root, &new.root)
}
