//! The units of a record that is being imported.

use std::collections::BTreeSet;

use super::discover::Layout;
use super::{Files, Site};
use crate::documents::plan::Plan;
use crate::documents::units::{self, Unit};
use crate::limits;
use crate::names::UnitName;
use crate::workflow::{ArtifactKind, Route, Stage};

/// The graph that the record declares, if it does so in a form that can be read.
pub fn declared(route: &Route, files: &Files) -> Vec<Unit> {
    let mut artifacts = route.stages().iter().flat_map(|stage| stage.produces.iter().map(move |made| (stage, made)));
    let path =
        artifacts.find(|(_, made)| made.kind == ArtifactKind::Units).map(|(stage, made)| route.path(stage, made, None));
    path.and_then(|path| units::parse(files.get(&path)?).ok()).unwrap_or_default()
}

/// The units that have a folder or a plan. v1 takes each unit through all its stages before the
/// next, and adds units with every feature, so there only the unfinished ones count.
pub fn inferred(site: &Site, route: &Route, files: &Files, current: &Stage) -> Vec<Unit> {
    let names: BTreeSet<UnitName> = files.keys().filter_map(|path| named_by(route, site.inner(path)?)).collect();
    let mut names: Vec<_> = names.into_iter().collect();
    // "unit-10" comes after "unit-9".
    names.sort_by_key(|name| name.as_str().split(|c: char| !c.is_ascii_digit()).find_map(|n| n.parse::<u32>().ok()));
    if site.layout == Layout::V1 {
        let last = names.last().filter(|_| current.writes_code).cloned();
        names.retain(|name| !is_built(route, files, name));
        names.extend(last.filter(|_| names.is_empty()));
    }
    names.into_iter().take(limits::UNITS).map(|name| Unit { name, kind: None, depends_on: Vec::new() }).collect()
}

fn named_by(route: &Route, inner: &str) -> Option<UnitName> {
    let mut slugs = route.stages().iter().filter(|stage| stage.per_unit).map(|stage| stage.slug.as_str());
    let name = match inner.split('/').collect::<Vec<_>>()[..] {
        ["construction", "plans", plan] => slugs.find_map(|slug| plan.strip_suffix(&format!("-{slug}-plan.md")))?,
        ["construction", unit, stage, _] if stage == "code" || slugs.any(|slug| slug == stage) => unit,
        _ => return None,
    };
    name.parse().ok()
}

/// Its plan is ticked or its code is summed up: finished projects often keep a few open boxes.
fn is_built(route: &Route, files: &Files, unit: &UnitName) -> bool {
    route.stages().iter().filter(|stage| stage.writes_code).any(|stage| {
        let plan = route.steps_path(stage, Some(unit)).and_then(|(_, path)| Plan::parse(files.get(&path)?).ok());
        has_files(files, &route.folder(stage, Some(unit)))
            || plan.is_some_and(|plan| !plan.steps.is_empty() && plan.open().next().is_none())
    })
}

pub fn has_files(files: &Files, folder: &str) -> bool {
    let inside = format!("{folder}/");
    files.range(inside.clone()..).next().is_some_and(|(path, _)| path.starts_with(&inside))
}
