//! An approved artifact changed, ticks aside; a changed `route.yaml`.

use std::collections::BTreeMap;

use crate::model::digest::Digest;
use crate::model::engine::{Mark, State};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Place, RecordPath};
use crate::model::remedy::{Hint, Remedy};

/// The paths that approvals have fixed.
pub struct Approved<'a> {
    files: BTreeMap<String, (&'a Place, Digest)>,
    /// Folders of finished stages, with a final slash. They take no new file.
    folders: Vec<(String, &'a Place)>,
    is_paused: bool,
}

impl<'a> Approved<'a> {
    pub fn of(state: &'a State) -> Self {
        let finished = state.visited().filter(|(_, _, progress)| matches!(progress.mark, Mark::Done | Mark::Stale));
        let owners: Vec<_> = state
            .route
            .stages()
            .iter()
            .filter(|stage| state.route.owns_folder(stage))
            .map(|stage| &stage.slug)
            .collect();
        let folders = finished.filter(|(stage, ..)| owners.contains(&&stage.slug));
        let folders =
            folders.map(|(stage, place, _)| (format!("{}/", state.route.folder(stage, place.unit.as_ref())), place));
        let is_paused = state.status().is_paused();
        Self { files: state.approved_artifacts(), folders: folders.collect(), is_paused }
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    /// The stage whose approval covers `path`.
    pub fn place_of(&self, path: &str) -> Option<&'a Place> {
        let by_folder = || self.folders.iter().find(|(folder, _)| path.starts_with(folder)).map(|(_, place)| *place);
        self.files.get(path).map(|(place, _)| *place).or_else(by_folder)
    }

    /// `content` is the digest of what is now at `path`.
    pub fn check(&self, path: &str, content: Option<Digest>) -> Option<Finding> {
        let place = self.place_of(path)?;
        let amend = || ("have a person approve the correction", Remedy::Amend { path: path.into() });
        let (what, (otherwise, remedy)) = match (self.files.get(path).map(|(_, approved)| *approved), content) {
            (approved, content) if approved == content => return None,
            (None, _) => ("was added", amend()),
            // An amendment can't do without a required artifact.
            (_, None) => ("was removed", ("do the stage again", Remedy::Jump(place.clone()))),
            _ => ("changed", amend()),
        };
        let message = format!("this artifact {what} after {place} was approved; undo that, or {otherwise}");
        let remedy = if self.is_paused { Remedy::Resume.then(remedy) } else { remedy };
        Some(Finding::new(Rule::ApprovedChanged, message, remedy).in_file(path))
    }
}

pub fn route_changed(record: &RecordPath) -> Finding {
    let message = "the route is not the one that the intent started with";
    Finding::new(Rule::ApprovedChanged, message, Remedy::Repair)
        .with_hint(Hint::RouteChangesByEvent)
        .in_file(record.route())
}
