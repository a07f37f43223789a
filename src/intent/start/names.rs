//! Names for a new intent.

use std::collections::HashSet;

use super::Request;
use crate::error::Result;
use crate::intent::{Workspace, registry};
use crate::names::{RecordPath, Slug};
use crate::record::secrets;
use crate::repo::Commit;

/// A label and an artifact folder that nobody has taken, here or on a fetched branch.
pub fn free(workspace: &Workspace, request: &Request, parent: &Commit, date: &str) -> Result<(Slug, String)> {
    let repo = &workspace.repo;
    let branches = repo.branches()?;
    let sightings = registry::sightings_on(workspace, branches.clone())?;
    // Another tool's record keeps its folder, and hands its label on to the intent that imports it.
    let is_in_the_way =
        |sighting: &&registry::Sighting| sighting.record.name().starts_with(date) || sighting.is_ours(repo);
    let taken: HashSet<_> = sightings.iter().filter(is_in_the_way).map(|sighting| sighting.record.label()).collect();
    let tips: HashSet<_> = branches.iter().map(|(_, tip)| *tip).chain([parent.id]).collect();
    let trees = tips.into_iter().map(|tip| repo.tree_of(tip)).collect::<Result<Vec<_>>>()?;
    let is_used = |folder: &str| {
        repo.exists(folder) || trees.iter().any(|tree| repo.lookup(*tree, folder).is_ok_and(|found| found.is_some()))
    };
    let template = request.workflow.root.trim_end_matches('/');
    let root_for = |label: &Slug| template.replace("{label}", label.as_str()).replace("{date}", date);
    let is_free = |label: &Slug| {
        let has_branch = branches
            .iter()
            .any(|(found, _)| found.branch == RecordPath::of_intent(&request.space, date, label).branch());
        !(taken.contains(label.as_str()) || has_branch || (template.contains("{label}") && is_used(&root_for(label))))
    };
    let wanted = request.label.clone().unwrap_or_else(|| Slug::label_for(&secrets::mask(&request.description)));
    let label = std::iter::once(wanted.clone())
        .chain((2..).map(|number| wanted.numbered(number)))
        .find(is_free)
        .unwrap_or(wanted);
    let root = root_for(&label);
    let is_shared = !template.contains("{label}") && !template.contains("{record}") && is_used(&root);
    Ok((label.clone(), if is_shared { format!("{root}/{date}-{label}") } else { root }))
}
