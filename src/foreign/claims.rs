//! Fits a route to another tool's record, and lists the past decisions that the record claims.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::Serialize;

use super::discover::RecordLayout;
use super::{Files, Reading, RecordSite, units};
use crate::error::{Error, Result};
use crate::model::engine::State;
use crate::model::names::{Place, Slug};
use crate::model::remedy::Help;
use crate::model::workflow::{Route, Stage};

/// This is what the other tool's record says became of a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimedOutcome {
    Approved,
    /// Only the first of the stage's two gates is behind it.
    PlanApproved,
    Skipped,
}

/// A claim is a past decision that only the other tool's files vouch for.
#[derive(Debug, Clone, Serialize)]
pub struct Claim {
    pub at: Place,
    pub outcome: ClaimedOutcome,
}

/// This is the record that an import starts from, with its files and what they say.
pub struct Source<'a> {
    pub site: &'a RecordSite,
    pub files: &'a Files,
    pub reading: &'a Reading,
}

impl Source<'_> {
    /// Returns the position of the stage at which work goes on. For a finished record, that is past the end.
    fn position(&self, route: &Route) -> Result<usize> {
        let Some(name) = &self.reading.continues_at else { return Ok(route.stages().len()) };
        let stage = route.workflow.find(name, |_| true).map_err(|error| {
            let stages = route.stages().iter().map(|stage| stage.slug.clone()).collect();
            Error::refused(error).help(Help::NameStageToImportAt(stages))
        })?;
        // The stage has just been found in this workflow, so it has a position.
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
        for stage in &mut route.workflow.stages {
            if stage.folder.is_none() {
                stage.folder = self.folder_under_former_name(stage);
            }
        }
        route.units = units::declared(route, self.files);
        if route.units.is_empty()
            && let Some(current) = route.stages().get(position)
            && current.per_unit
        {
            route.units = units::inferred(self.site, route, self.files, current);
        }
        Ok(())
    }

    /// An older record may keep a stage's artifacts under a name that is now an alias.
    fn folder_under_former_name(&self, stage: &Stage) -> Option<String> {
        for alias in &stage.aliases {
            let folder = format!("{}/{alias}", stage.phase);
            if units::has_files(self.files, &format!("{}/{folder}", self.site.root)) {
                return Some(format!("{{root}}/{folder}"));
            }
        }
        None
    }

    fn stages_on_route(&self, route: &Route, position: usize) -> Vec<Slug> {
        let mut slugs = Vec::new();
        for (index, stage) in route.stages().iter().enumerate() {
            // An earlier stage that was skipped stays on the route, so that the skip can be recorded.
            let will_be_skipped =
                index > position && stage.is_conditional() && is_among(stage, &self.reading.stages_skipped);
            let is_left_out = stage.optional || will_be_skipped || is_among(stage, &self.reading.settings.off_route);
            if index == position || stage.is_automatic() || !is_left_out {
                slugs.push(stage.slug.clone());
            }
        }
        slugs
    }

    /// Lists the claims in working order. The route must have been through [`Self::fit`].
    pub fn claims(&self, route: &Route) -> Result<Vec<Claim>> {
        let position = self.position(route)?;
        let state = State::new(Arc::new(route.clone()));
        let is_among_units = route.stages().get(position).is_some_and(|stage| stage.per_unit);
        let mut claims = Vec::new();
        for (stage, at) in state.places().filter(|(stage, _)| !stage.is_automatic()) {
            if is_among_units && !self.has_begun(route, &at) {
                continue;
            }
            let outcome = match route.workflow.position(&stage.slug).cmp(&Some(position)) {
                Ordering::Less if self.was_done(route, stage, &at) => ClaimedOutcome::Approved,
                Ordering::Less => ClaimedOutcome::Skipped,
                Ordering::Equal if self.is_plan_under_way(route, stage, &at) => ClaimedOutcome::PlanApproved,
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
        index == 0 || (self.site.layout == RecordLayout::V2 && route.units[index].depends_on.is_empty())
    }

    fn was_done(&self, route: &Route, stage: &Stage, at: &Place) -> bool {
        let unit = at.unit.as_ref();
        let has_artifact =
            || stage.artifacts().any(|artifact| self.files.contains_key(&route.path(stage, artifact, unit)));
        let is_of_another_unit = self.site.layout == RecordLayout::V1 && unit.is_some() && !has_artifact();
        is_among(stage, &self.reading.stages_done) && !is_of_another_unit
    }

    /// Steps are only ticked once their plan is approved.
    fn is_plan_under_way(&self, route: &Route, stage: &Stage, at: &Place) -> bool {
        if stage.plan.is_empty() {
            return false;
        }
        let plan = units::plan_of(route, self.files, stage, at.unit.as_ref());
        plan.is_some_and(|plan| plan.steps.iter().any(|step| step.boxes.done > 0))
    }
}

fn is_among(stage: &Stage, names: &[String]) -> bool {
    stage.aliases.iter().chain([&stage.slug]).any(|slug| names.iter().any(|name| name == slug.as_str()))
}
