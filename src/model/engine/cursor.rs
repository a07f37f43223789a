//! The order in which a route is worked through, and where on it work may go on.

use super::state::{Mark, State};
use crate::model::names::{Branch, Place, Slug, UnitName};
use crate::model::workflow::{Part, Stage};

impl State {
    /// Without a graph, per-unit stages run once, for no unit.
    fn unit_names(&self) -> impl Iterator<Item = Option<&UnitName>> {
        self.units.iter().map(|unit| Some(&unit.name)).chain(self.units.is_empty().then_some(None))
    }

    pub fn places_of<'a>(&'a self, stage: &'a Stage) -> impl Iterator<Item = Place> + 'a {
        self.unit_names().take(if stage.per_unit { usize::MAX } else { 1 }).map(|unit| stage.place(unit))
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
        let dependencies = match &place.unit {
            Some(name) => self.unit(name).filter(|_| stage.per_unit).map(|unit| unit.depends_on.as_slice()),
            None => (!stage.per_unit || self.units.is_empty()).then_some([].as_slice()),
        };
        let is_behind = |earlier: &Stage| match stage.per_unit {
            true => self.is_finished(earlier, &earlier.place(place.unit.as_ref())),
            false => self.places_of(earlier).all(|place| self.is_finished(earlier, &place)),
        };
        dependencies.is_some_and(|units| units.iter().all(|unit| self.is_unit_finished(unit)))
            && self.stages().take_while(|earlier| earlier.slug != stage.slug).all(is_behind)
    }

    /// The unit that `unit` gave this branch to.
    pub fn unit_of_branch(&self, branch: &Branch) -> Option<&UnitName> {
        let given = self.unit_branches.iter().find(|(_, name)| *name == branch);
        given.map(|(unit, _)| unit).filter(|unit| self.unit(unit).is_some())
    }

    /// The unit's own branch, until the unit has once been finished and merged from there.
    pub fn open_unit_branch(&self, unit: &UnitName) -> Option<&Branch> {
        let is_unbuilt =
            |(stage, place): (&Stage, Place)| !self.is_finished(stage, &place) && !self.progress(&place).was_done;
        self.unit_branches.get(unit).filter(|_| self.unit_places(Some(unit)).any(is_unbuilt))
    }

    /// Where work goes on: in `unit` on that unit's branch; elsewhere at the first place that can
    /// be worked on, leaving for last the units that have a branch.
    pub fn cursor(&self, unit: Option<&UnitName>) -> Option<(&Stage, Place)> {
        let unfinished = || self.places().filter(|(stage, place)| !self.is_finished(stage, place));
        let first = unfinished().next()?;
        let workable = |wanted: &dyn Fn(&UnitName) -> bool| {
            unfinished().find(|(_, place)| place.unit.as_ref().is_some_and(wanted) && self.is_reached(place))
        };
        match (unit, &first.1.unit) {
            (Some(own), _) if self.is_unit_finished(own) => None,
            (_, None) => Some(first),
            (Some(own), _) => workable(&|unit| unit == own).or(Some(first)),
            (None, _) => workable(&|unit| !self.unit_branches.contains_key(unit)).or(Some(first)),
        }
    }

    /// The first place that keeps the route from being approved as far as `stage`.
    pub fn unfinished_through(&self, stage: Option<&Slug>) -> Option<Place> {
        let position = |slug| self.route.workflow.position(slug);
        let last = stage.filter(|slug| self.on_route.contains(slug)).and_then(position).unwrap_or(usize::MAX);
        let due = self.places().filter(|(stage, _)| position(&stage.slug).is_some_and(|index| index <= last));
        due.into_iter().find(|(stage, place)| !self.is_finished(stage, place)).map(|(_, place)| place)
    }

    /// The places that can be worked on now: several, where units are independent.
    pub fn workable(&self) -> impl Iterator<Item = (&Stage, Place)> {
        self.places().filter(|(stage, place)| !self.is_finished(stage, place) && self.is_reached(place))
    }

    /// Whether source may change at `cursor`, which is absent past the end of the route.
    pub fn allows_code_at(&self, cursor: Option<&(&Stage, Place)>) -> bool {
        let position = |slug: &Slug| self.route.workflow.position(slug);
        let is_free = |stage: &Stage| {
            self.route.workflow.code_from.as_ref().is_some_and(|from| position(&stage.slug) >= position(from))
        };
        let writes = |stage: &Stage, place| {
            stage.writes_code && self.part(stage, place) == Part::Result && self.progress(place).mark != Mark::Stale
        };
        self.pause.is_none() && cursor.is_none_or(|(stage, place)| is_free(stage) || writes(stage, place))
    }
}
