//! Fits a route to another tool's record, and lists the past decisions that the record claims.

use std::sync::Arc;

use serde::Serialize;

use super::discover::Layout;
use super::{Files, Reading, Site, units};
use crate::documents::plan::Plan;
use crate::engine::State;
use crate::error::{Error, Result};
use crate::names::{Place, Slug};
use crate::text;
use crate::workflow::{Route, Stage};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Approved,
    /// Only the first of the stage's two gates is behind it.
    PlanApproved,
    Skipped,
}

#[derive(Debug, Clone, Serialize)]
pub struct Claim {
    pub at: Place,
    pub outcome: Outcome,
}

pub struct Source<'a> {
    pub site: &'a Site,
    pub files: &'a Files,
    pub reading: &'a Reading,
}

impl Source<'_> {
    /// The position of the stage at which work goes on: past the end for a finished record.
    fn position(&self, route: &Route) -> Result<usize> {
        let Some(name) = &self.reading.continues_at else { return Ok(route.stages().len()) };
        let stage = route.workflow.find(name, |_| true).map_err(|error| {
            let stages = text::listed(route.stages().iter().map(|stage| &stage.slug));
            Error::refused(error)
                .help(format!("name the stage to go on at with `git aidlc import --stage STAGE`: {stages}"))
        })?;
        Ok(route.workflow.position(&stage.slug).unwrap_or_default())
    }

    /// Points the route at the record's own folder, stages and units.
    pub fn fit(&self, route: &mut Route) -> Result<()> {
        let position = self.position(route)?;
        route.root = self.site.root.clone();
        route.imported = true;
        // Keeping `spec.json` up to date would overwrite the original.
        route.workflow.spec_json = false;
        route.dropped.clear();
        route.execute = self.stages_on_route(route, position);
        for stage in route.workflow.stages.iter_mut().filter(|stage| stage.folder.is_none()) {
            let mut folders = stage.aliases.iter().map(|alias| format!("{}/{alias}", stage.phase));
            let former = folders.find(|folder| units::has_files(self.files, &format!("{}/{folder}", self.site.root)));
            stage.folder = former.map(|folder| format!("{{root}}/{folder}"));
        }
        route.units = units::declared(route, self.files);
        if let Some(current) = route.stages().get(position).filter(|stage| stage.per_unit && route.units.is_empty()) {
            route.units = units::inferred(self.site, route, self.files, current);
        }
        Ok(())
    }

    fn stages_on_route(&self, route: &Route, position: usize) -> Vec<Slug> {
        let is_left_out = |index: usize, stage: &Stage| {
            let is_skipped =
                index > position && stage.is_conditional() && is_among(stage, &self.reading.stages_skipped);
            stage.optional || is_skipped || is_among(stage, &self.reading.settings.off_route)
        };
        let stages = route.stages().iter().enumerate();
        let kept =
            stages.filter(|&(index, stage)| index == position || stage.is_automatic() || !is_left_out(index, stage));
        kept.map(|(_, stage)| stage.slug.clone()).collect()
    }

    /// In working order. `route` has been fitted.
    pub fn claims(&self, route: &Route) -> Result<Vec<Claim>> {
        let (position, state) = (self.position(route)?, State::new(Arc::new(route.clone())));
        let is_among_units = route.stages().get(position).is_some_and(|stage| stage.per_unit);
        let mut claims = Vec::new();
        for (stage, at) in state.places().filter(|(stage, _)| !stage.is_automatic()) {
            if is_among_units && !self.has_begun(route, &at) {
                continue;
            }
            let outcome = match route.workflow.position(&stage.slug).cmp(&Some(position)) {
                std::cmp::Ordering::Less if self.was_done(route, stage, &at) => Outcome::Approved,
                std::cmp::Ordering::Less => Outcome::Skipped,
                std::cmp::Ordering::Equal if self.is_plan_under_way(route, stage, &at) => Outcome::PlanApproved,
                _ => continue,
            };
            claims.push(Claim { at, outcome });
        }
        Ok(claims)
    }

    /// v1's state speaks of one unit at a time. v2's speaks of all, but here a unit can't pass a
    /// gate before those that it depends on are finished.
    fn has_begun(&self, route: &Route, at: &Place) -> bool {
        let Some(index) = route.units.iter().position(|unit| Some(&unit.name) == at.unit.as_ref()) else { return true };
        index == 0 || (self.site.layout == Layout::V2 && route.units[index].depends_on.is_empty())
    }

    fn was_done(&self, route: &Route, stage: &Stage, at: &Place) -> bool {
        let unit = at.unit.as_ref();
        let has_artifact = || stage.artifacts().any(|made| self.files.contains_key(&route.path(stage, made, unit)));
        let is_of_another_unit = self.site.layout == Layout::V1 && unit.is_some() && !has_artifact();
        is_among(stage, &self.reading.stages_done) && !is_of_another_unit
    }

    /// Steps are only ticked once their plan is approved.
    fn is_plan_under_way(&self, route: &Route, stage: &Stage, at: &Place) -> bool {
        let path = route.steps_path(stage, at.unit.as_ref()).filter(|_| !stage.plan.is_empty());
        let plan = path.and_then(|(_, path)| Plan::parse(self.files.get(&path)?).ok());
        plan.is_some_and(|plan| plan.steps.iter().any(|step| step.boxes.done > 0))
    }
}

fn is_among(stage: &Stage, names: &[String]) -> bool {
    stage.aliases.iter().chain([&stage.slug]).any(|slug| names.iter().any(|name| name == slug.as_str()))
}
