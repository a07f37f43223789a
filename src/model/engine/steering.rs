//! What a person's wish to go another way comes to.

use std::collections::HashMap;

use derive_more::Display;

use super::{Action, Mark, RouteChange, StageState, State};
use crate::error::{Error, Result};
use crate::model::names::{Place, Slug};
use crate::model::workflow::{ProjectFact, ProjectType, Scope, Stage};

/// An input that a stage requires, and that a change of route would leave unmade.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LostInput {
    /// The stage that requires it.
    pub stage: Slug,
    pub input: Slug,
    /// The stage that would have made it.
    pub producer: Slug,
}

/// The part of a route that a wish is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Display)]
pub enum RoutePart<'a> {
    Stage(&'a Slug),
    Phase(&'a Slug),
}

/// Whether a part of the route is to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum Inclusion {
    #[display("EXECUTE")]
    Execute,
    #[display("SKIP")]
    Skip,
}

/// A wish to run a part of the route, or to leave it out.
#[derive(Display)]
#[display("{inclusion} {part}: {reason}")]
pub struct Wish<'a> {
    pub inclusion: Inclusion,
    pub part: RoutePart<'a>,
    pub reason: &'a str,
}

impl State {
    /// Whether the stage can still be put on the route or taken off it.
    pub fn is_open(&self, stage: &Stage) -> bool {
        self.can_drop(stage) && !self.overall_state(stage, None).is_passed()
    }

    /// A phase stands for those of its stages that are still open, less any that a wish names by itself.
    pub fn compose(&self, wishes: &[Wish<'_>]) -> Result<RouteChange> {
        let mut inclusions = HashMap::new();
        for wish in wishes {
            let earlier = inclusions.insert(wish.part, wish.inclusion);
            if earlier.is_some_and(|earlier| earlier != wish.inclusion) {
                return Err(Error::refused(format!("{} is both run and skipped", wish.part)).help("name it once"));
            }
        }
        let mut change = RouteChange::default();
        for stage in self.route.stages() {
            let mut inclusion = inclusions.get(&RoutePart::Stage(&stage.slug));
            if inclusion.is_none() && self.is_open(stage) {
                inclusion = inclusions.get(&RoutePart::Phase(&stage.phase));
            }
            match inclusion {
                Some(Inclusion::Execute) if !self.is_on_route(stage) => change.add.push(stage.slug.clone()),
                Some(Inclusion::Skip) if self.is_on_route(stage) => change.drop.push(stage.slug.clone()),
                _ => {}
            }
        }
        Ok(change)
    }

    /// Approved stages stay, and so does whatever the project itself ruled out.
    pub fn change_to(&self, scope: &Scope) -> RouteChange {
        let route = &self.route;
        let wanted: Vec<_> = route.workflow.stages_in(Some(scope)).collect();
        let is_ruled_out = |stage: &Stage| {
            route.dropped.contains(&stage.slug)
                || (route.project == ProjectType::Greenfield && stage.drops_when.contains(&ProjectFact::Greenfield))
        };
        let add = wanted.iter().filter(|stage| !self.is_on_route(stage) && !is_ruled_out(stage));
        let drop = self.stages().filter(|stage| !wanted.contains(stage) && self.can_drop(stage));
        RouteChange::new(add.map(|stage| stage.slug.clone()).collect(), drop.map(|stage| stage.slug.clone()).collect())
    }

    /// Takes out of `change` the stages that lie before code which has begun, and returns them. They would
    /// send the work back and freeze its source, so a person adds them one by one, if at all.
    pub fn leave_out_passed(&self, change: &mut RouteChange) -> Vec<Slug> {
        let stages = self.route.stages();
        let Some(begun) = stages.iter().position(|stage| self.has_begun_code(stage)) else { return Vec::new() };
        let is_passed = |slug: &mut Slug| stages[..begun].iter().any(|stage| stage.slug == *slug);
        change.add.extract_if(.., is_passed).collect()
    }

    fn has_begun_code(&self, stage: &Stage) -> bool {
        let is_approved = stage.writes_code && !self.can_drop(stage);
        self.is_on_route(stage) && (is_approved || self.route.is_code_first(stage))
    }

    /// Whether adding the stage would change anything.
    pub fn can_add(&self, stage: &Stage) -> bool {
        !self.is_on_route(stage)
            || self.places_of(stage).any(|place| self.stage_state(stage, &place, None) == StageState::Skipped)
    }

    pub fn runs_after(&self, change: &RouteChange, stage: &Stage) -> bool {
        change.add.contains(&stage.slug) || (self.is_on_route(stage) && !change.drop.contains(&stage.slug))
    }

    /// The jump goes back if the place has been reached, and otherwise forward.
    pub fn jump_to(&self, to: Place) -> Action {
        let back = Action::JumpBack { to: to.clone() };
        if self.passed_by_jump(&to).is_empty() || self.check(&back, None).is_ok() {
            back
        } else {
            Action::JumpForward { to }
        }
    }

    pub fn inputs_lost_by(&self, change: &RouteChange) -> Vec<LostInput> {
        self.lost_inputs(|stage| self.runs_after(change, stage), |stage| change.drop.contains(&stage.slug))
    }

    /// A stale stage that is `passed` has made its artifacts all the same.
    pub fn inputs_lost_by_passing(&self, passed: &[Place]) -> Vec<LostInput> {
        let is_gone = |stage: &Stage| {
            passed.iter().any(|place| place.stage == stage.slug && self.progress(place).mark != Mark::Stale)
        };
        self.lost_inputs(|stage| self.is_on_route(stage) && !is_gone(stage), is_gone)
    }

    fn lost_inputs(&self, runs: impl Fn(&Stage) -> bool, is_gone: impl Fn(&Stage) -> bool) -> Vec<LostInput> {
        let mut lost = Vec::new();
        for stage in self.route.stages().iter().filter(|stage| runs(stage)) {
            for input in &stage.consumes {
                if let Some((producer, _)) = self.route.workflow.producer(input)
                    && is_gone(producer)
                {
                    let producer = producer.slug.clone();
                    lost.push(LostInput { stage: stage.slug.clone(), input: input.clone(), producer });
                }
            }
        }
        lost
    }

    /// This state as `resume` will leave it.
    pub fn resumed(self) -> Self {
        Self { pause: None, ..self }
    }
}
