//! The units of a record that is being imported.

use std::collections::BTreeSet;

use super::discover::RecordLayout;
use super::{Files, RecordSite};
use crate::model::documents::plan::Plan;
use crate::model::documents::units::{self, Unit};
use crate::model::limits;
use crate::model::names::UnitName;
use crate::model::workflow::{ArtifactKind, Route, Stage};

/// Returns the graph that the record declares. Other tools never checked its form, so one that can't be read
/// counts as none, and the units are then [`inferred`].
pub fn declared(route: &Route, files: &Files) -> Vec<Unit> {
    for stage in route.stages() {
        if let Some(artifact) = stage.produces.iter().find(|artifact| artifact.kind == ArtifactKind::Units) {
            let Some(text) = files.get(&route.path(stage, artifact, None)) else { break };
            return units::parse(text).unwrap_or_default();
        }
    }
    Vec::new()
}

/// Returns the units that have a folder or a plan. v1 takes each unit through all its stages before the
/// next, and adds units with every feature, so there only the unfinished ones count.
pub fn inferred(site: &RecordSite, route: &Route, files: &Files, current: &Stage) -> Vec<Unit> {
    let names: BTreeSet<UnitName> = files.keys().filter_map(|path| named_by(route, site.inner(path)?)).collect();
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_key(first_number_in);
    if site.layout == RecordLayout::V1 {
        let last = names.last().cloned();
        names.retain(|name| !is_built(route, files, name));
        // The record says that code is still being written, so its last unit can't be finished.
        if names.is_empty()
            && current.writes_code
            && let Some(last) = last
        {
            names.push(last);
        }
    }
    names.into_iter().take(limits::UNITS).map(|name| Unit { name, kind: None, depends_on: Vec::new() }).collect()
}

/// Sorting by this number puts `unit-10` after `unit-9`.
fn first_number_in(name: &UnitName) -> Option<u32> {
    name.as_str().split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok())
}

/// Returns the unit that a file belongs to. A folder whose name no unit may have is not a unit's.
fn named_by(route: &Route, inner: &str) -> Option<UnitName> {
    let mut slugs = route.stages().iter().filter(|stage| stage.per_unit).map(|stage| stage.slug.as_str());
    let name = match inner.split('/').collect::<Vec<_>>()[..] {
        ["construction", "plans", plan] => slugs.find_map(|slug| plan.strip_suffix(&format!("-{slug}-plan.md")))?,
        ["construction", unit, stage, _] if stage == "code" || slugs.any(|slug| slug == stage) => unit,
        _ => return None,
    };
    name.parse().ok()
}

/// A unit is built if its plan is ticked or its code is summed up, for finished projects often keep a few open boxes.
fn is_built(route: &Route, files: &Files, unit: &UnitName) -> bool {
    route.stages().iter().filter(|stage| stage.writes_code).any(|stage| {
        let has_summary = has_files(files, &route.folder(stage, Some(unit)));
        let plan = plan_of(route, files, stage, Some(unit));
        let is_ticked = plan.is_some_and(|plan| !plan.steps.is_empty() && plan.open().next().is_none());
        has_summary || is_ticked
    })
}

/// Reads the plan that a stage works through. One past the limit on steps counts as missing, which can only
/// make an import claim less.
pub fn plan_of(route: &Route, files: &Files, stage: &Stage, unit: Option<&UnitName>) -> Option<Plan> {
    let (_, path) = route.steps_path(stage, unit)?;
    Plan::parse(files.get(&path)?).ok()
}

pub fn has_files(files: &Files, folder: &str) -> bool {
    let inside = format!("{folder}/");
    files.range(inside.clone()..).next().is_some_and(|(path, _)| path.starts_with(&inside))
}
