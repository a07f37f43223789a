//! Finds an approved artifact that has changed, ticks aside, and a changed `route.yaml`.

use std::collections::BTreeMap;

use super::state_file;
use crate::enforce::per_tree::JudgedTree;
use crate::error::Result;
use crate::model::digest::Digest;
use crate::model::engine::{Mark, State};
use crate::model::finding::{Finding, Rule};
use crate::model::names::Place;
use crate::model::remedy::{Hint, Remedy};
use crate::store::artifacts::digest_of;

pub fn check_routes(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for compared in tree.compared_records.iter().filter(|compared| compared.is_route_changed) {
        let message = "the route is not the one that the intent started with";
        let finding = Finding::new(Rule::ApprovedChanged, message, Remedy::Repair);
        findings.push(finding.with_hint(Hint::RouteChangesByEvent).in_file(compared.record.route()));
    }
    Ok(findings)
}

pub fn check_artifacts(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for intent in tree.intents.iter().filter(|intent| !intent.paths.is_empty()) {
        let approved = Approved::of(intent.state);
        for path in &intent.paths {
            if approved.place_of(path).is_none() || state_file::is_view(intent, path) {
                continue;
            }
            let content = match tree.files.file(path)? {
                Some(file) => Some(digest_of(tree.files.repo, file)?),
                None => None,
            };
            findings.extend(approved.check(path, content));
        }
    }
    Ok(findings)
}

/// The paths that approvals have fixed.
pub struct Approved<'a> {
    files: BTreeMap<String, (&'a Place, Digest)>,
    /// The folders of finished stages, each with a final slash. They take no new file.
    folders: Vec<(String, &'a Place)>,
    is_paused: bool,
}

impl<'a> Approved<'a> {
    pub fn of(state: &'a State) -> Self {
        let stages = state.route.stages().iter();
        let with_own_folder: Vec<_> = stages.filter(|stage| state.recorded_route().owns_folder(stage)).collect();
        let mut folders = Vec::new();
        for (stage, place, progress) in state.visited() {
            let is_finished = matches!(progress.mark, Mark::Done | Mark::Stale);
            if is_finished && with_own_folder.iter().any(|owner| owner.slug == stage.slug) {
                folders.push((format!("{}/", state.route.folder(stage, place.unit.as_ref())), place));
            }
        }
        Self { files: state.approved_artifacts(), folders, is_paused: state.status().is_paused() }
    }

    /// The stage whose approval covers `path`.
    pub fn place_of(&self, path: &str) -> Option<&'a Place> {
        if let Some((place, _)) = self.files.get(path) {
            return Some(place);
        }
        self.folders.iter().find(|(folder, _)| path.starts_with(folder)).map(|(_, place)| *place)
    }

    /// `content` is the digest of what is now at `path`, if anything is.
    pub fn check(&self, path: &str, content: Option<Digest>) -> Option<Finding> {
        let place = self.place_of(path)?;
        let approved = self.files.get(path).map(|(_, approved)| *approved);
        if approved == content {
            return None;
        }
        let message;
        let mut remedy;
        if content.is_none() {
            // An amendment can't do without a required artifact.
            message = format!("this artifact was removed after {place} was approved; undo that, or do the stage again");
            remedy = Remedy::Jump(place.clone());
        } else {
            let what = if approved.is_none() { "was added" } else { "changed" };
            message = format!(
                "this artifact {what} after {place} was approved; undo that, or have a person approve the correction"
            );
            remedy = Remedy::Amend { path: path.into() };
        }
        if self.is_paused {
            remedy = Remedy::Resume.then(remedy);
        }
        Some(Finding::new(Rule::ApprovedChanged, message, remedy).in_file(path))
    }
}
