//! The order in which a route is worked through, and where on it work may go on.

use std::iter;

use itertools::Either;

use super::state::{Mark, State};
use crate::model::names::{Branch, Place, Slug, UnitName};
use crate::model::workflow::{Part, Stage};

impl State {
    /// Without a graph, per-unit stages run once, for no unit.
    fn unit_names(&self) -> impl Iterator<Item = Option<&UnitName>> {
        let no_unit = if self.units.is_empty() { Some(None) } else { None };
        self.units.iter().map(|unit| Some(&unit.name)).chain(no_unit)
    }

    /// Returns one place for each unit if the stage runs per unit, and otherwise its only place.
    pub fn places_of<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = Place> + 'a {
        if stage.per_unit {
            Either::Left(self.unit_names().map(|unit| stage.place(unit)))
        } else {
            Either::Right(iter::once(stage.place(None)))
        }
    }

    /// The route in working order: each unit goes through the per-unit stages before the next.
    pub fn places(&self) -> impl Iterator<Item = (&Stage, Place)> {
        let once = |stage| (stage, Stage::place(stage, None));
        let before = self.stages().take_while(|stage| !stage.per_unit).map(once);
        let after = self.stages().skip_while(|stage| !stage.per_unit).filter(|stage| !stage.per_unit).map(once);
        before.chain(self.unit_names().flat_map(|unit| self.unit_places(unit))).chain(after)
    }

    fn unit_places<'a>(&'a self, unit: Option<&'a UnitName>) -> impl Iterator<Item = (&'a Stage, Place)> {
        self.route
            .stages()
            .iter()
            .filter(|stage| stage.per_unit && self.is_on_route(stage))
            .map(move |stage| (stage, stage.place(unit)))
    }

    pub fn is_finished(&self, stage: &Stage, place: &Place) -> bool {
        stage.is_automatic() || matches!(self.progress(place).mark, Mark::Done | Mark::Skipped)
    }

    pub fn is_unit_finished(&self, unit: &UnitName) -> bool {
        self.unit_places(Some(unit)).all(|(stage, place)| self.is_finished(stage, &place))
    }

    /// Whether `place` is on the route and all that it waits for is finished. Units wait only for
    /// their dependencies, so independent ones can go on at once, in any order.
    pub fn is_reached(&self, place: &Place) -> bool {
        let Some(stage) = self.stages().find(|stage| stage.slug == place.stage) else { return false };
        let dependencies: &[UnitName] = match &place.unit {
            Some(name) if stage.per_unit => match self.unit(name) {
                Some(unit) => &unit.depends_on,
                None => return false,
            },
            None if !stage.per_unit || self.units.is_empty() => &[],
            // The stage has no such place: it names a unit where there is none, or the other way round.
            _ => return false,
        };
        let is_behind = |earlier: &Stage| {
            if stage.per_unit {
                self.is_finished(earlier, &earlier.place(place.unit.as_ref()))
            } else {
                self.places_of(earlier).all(|place| self.is_finished(earlier, &place))
            }
        };
        dependencies.iter().all(|unit| self.is_unit_finished(unit))
            && self.stages().take_while(|earlier| earlier.slug != stage.slug).all(is_behind)
    }

    /// The unit that has been given this branch, if it is still in the graph.
    pub fn unit_of_branch(&self, branch: &Branch) -> Option<&UnitName> {
        let (name, _) = self.unit_branches.iter().find(|(_, given)| *given == branch)?;
        self.unit(name).map(|unit| &unit.name)
    }

    /// The unit's own branch, until the unit has once been finished and merged from there.
    pub fn open_unit_branch(&self, unit: &UnitName) -> Option<&Branch> {
        let branch = self.unit_branches.get(unit)?;
        let was_built = self
            .unit_places(Some(unit))
            .all(|(stage, place)| self.is_finished(stage, &place) || self.progress(&place).was_done);
        if was_built { None } else { Some(branch) }
    }

    /// Where work goes on: in `own_unit` on that unit's branch; elsewhere at the first place that can
    /// be worked on, leaving for last the units that have a branch.
    pub fn cursor(&self, own_unit: Option<&UnitName>) -> Option<(&Stage, Place)> {
        if own_unit.is_some_and(|unit| self.is_unit_finished(unit)) {
            return None;
        }
        let (stage, place) = self.unfinished().next()?;
        if place.unit.is_none() {
            return Some((stage, place));
        }
        let is_wanted = |unit: &UnitName| match own_unit {
            Some(own) => unit == own,
            None => !self.unit_branches.contains_key(unit),
        };
        let preferred =
            self.unfinished().find(|(_, place)| place.unit.as_ref().is_some_and(is_wanted) && self.is_reached(place));
        Some(preferred.unwrap_or((stage, place)))
    }

    fn unfinished(&self) -> impl Iterator<Item = (&Stage, Place)> {
        self.places().filter(|(stage, place)| !self.is_finished(stage, place))
    }

    /// The first place that keeps the route from being approved as far as `last`. Without such a stage
    /// on the route, all of the route counts.
    pub fn unfinished_through(&self, last: Option<&Slug>) -> Option<Place> {
        let workflow = &self.route.workflow;
        let limit = match last {
            Some(last) if self.on_route.contains(last) => workflow.position(last),
            _ => None,
        };
        let is_due = |stage: &Stage| limit.is_none() || workflow.position(&stage.slug) <= limit;
        self.unfinished().find(|(stage, _)| is_due(stage)).map(|(_, place)| place)
    }

    /// The places that can be worked on now: several, where units are independent.
    pub fn workable(&self) -> impl Iterator<Item = (&Stage, Place)> {
        self.unfinished().filter(|(_, place)| self.is_reached(place))
    }

    /// Whether source may change at `cursor`, which is absent past the end of the route.
    pub fn allows_code_at(&self, cursor: Option<&(&Stage, Place)>) -> bool {
        if self.pause.is_some() {
            return false;
        }
        let Some((stage, place)) = cursor else { return true };
        let workflow = &self.route.workflow;
        if let Some(code_from) = &workflow.code_from
            && let Some(first_free) = workflow.position(code_from)
            && workflow.position(&stage.slug) >= Some(first_free)
        {
            return true;
        }
        stage.writes_code && self.part(stage, place) == Part::Result && self.progress(place).mark != Mark::Stale
    }
}
