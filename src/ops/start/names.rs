//! Names for a new intent.

use std::collections::HashSet;

use super::outset::Sketch;
use crate::error::Result;
use crate::git::Commit;
use crate::model::names::{IntentId, Label, RecordPath};
use crate::model::policy::Prompts;
use crate::model::secrets;
use crate::store::{Workspace, registry};

/// These are the names under which a new intent is known and stored.
pub struct Names {
    pub label: Label,
    pub record: RecordPath,
    /// This is the folder of the artifacts.
    pub root: String,
}

/// The tag keeps the record apart from those of clones that this one hasn't met. The label and the
/// folder of the artifacts are ones that nobody has taken here or on a fetched branch.
pub fn free(workspace: &Workspace, sketch: &Sketch, parent: &Commit, id: IntentId) -> Result<Names> {
    let repo = &workspace.repo;
    let date = chrono::Utc::now().format("%y%m%d").to_string();
    let branches = repo.branches()?;
    let tips: HashSet<_> = branches.iter().map(|(_, tip)| *tip).chain([parent.id]).collect();
    let trees = tips.into_iter().map(|tip| repo.tree_of(tip)).collect::<Result<Vec<_>>>()?;
    let sightings = registry::sightings_on(workspace, branches)?;
    let is_used = |folder: &str| -> Result<bool> {
        for tree in &trees {
            if repo.lookup(*tree, folder)?.is_some() {
                return Ok(true);
            }
        }
        Ok(repo.exists(folder))
    };
    let is_taken = |label: &Label| -> Result<bool> {
        for sighting in &sightings {
            // Another tool's record keeps its folder, and hands its label on to the intent that imports it.
            if sighting.has_label(repo, label.as_str())? && sighting.is_ours(repo) {
                return Ok(true);
            }
        }
        Ok(false)
    };
    let template = sketch.workflow.root.trim_end_matches('/');
    let wanted = wanted_label(workspace, sketch);
    let mut label = wanted.clone();
    let mut number = 1;
    loop {
        let record = RecordPath::of_intent(&sketch.space, &date, &label, id);
        let root = sketch.workflow.root_for(&record, &label);
        let is_root_used = !template.contains("{record}") && is_used(&root)?;
        if is_taken(&label)? || (is_root_used && template.contains("{label}")) {
            number += 1;
            label = wanted.followed_by(&number.to_string());
            continue;
        }
        let root = if is_root_used { format!("{root}/{}", record.name()) } else { root };
        return Ok(Names { label, record, root });
    }
}

/// A label is committed, in paths, subjects and the branch's name. So where policy commits none of
/// a person's words, it says only what kind of work this is.
fn wanted_label(workspace: &Workspace, sketch: &Sketch) -> Label {
    if let Some(label) = &sketch.label {
        return label.clone();
    }
    if workspace.policy().prompts != Prompts::Digest {
        return Label::for_description(&secrets::mask(&sketch.description));
    }
    match &sketch.axes.scope {
        Some(scope) => Label::for_description(scope.name.as_str()),
        None => Label::for_description(sketch.workflow.name.as_str()),
    }
}
