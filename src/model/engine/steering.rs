//! What a person's wish to go another way comes to.

use std::collections::HashMap;

use derive_more::Display;

use super::{Action, Mark, RouteChange, StageState, State};
use crate::error::{Error, Result};
use crate::model::names::{Place, Slug};
use crate::model::workflow::{ProjectFact, ProjectType, Scope, Stage};

/// A stage, an input that it requires, and the stage that would have made it.
pub type LostInput<'a> = (&'a Stage, &'a Slug, &'a Stage);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Display)]
pub enum Subject<'a> {
    Stage(&'a Slug),
    Phase(&'a Slug),
}

/// To run something, or to leave it out.
#[derive(Display)]
#[display("{} {subject}: {reason}", if *runs { "EXECUTE" } else { "SKIP" })]
pub struct Wish<'a> {
    pub runs: bool,
    pub subject: Subject<'a>,
    pub reason: &'a str,
}

impl State {
    /// Whether the stage can still be put on the route or taken off it.
    pub fn is_open(&self, stage: &Stage) -> bool {
        self.can_drop(stage) && !self.overall_state(stage, None).is_passed()
    }

    /// A phase stands for those of its stages that are still open, less any that a wish names by itself.
    pub fn compose(&self, wishes: &[Wish<'_>]) -> Result<RouteChange> {
        let mut runs = HashMap::new();
        for wish in wishes {
            if runs.insert(wish.subject, wish.runs) == Some(!wish.runs) {
                return Err(Error::refused(format!("{} is both run and skipped", wish.subject)).help("name it once"));
            }
        }
        let mut change = RouteChange::default();
        for stage in self.route.stages() {
            let of_phase = runs.get(&Subject::Phase(&stage.phase)).filter(|_| self.is_open(stage));
            match (runs.get(&Subject::Stage(&stage.slug)).or(of_phase), self.is_on_route(stage)) {
                (Some(true), false) => change.add.push(stage.slug.clone()),
                (Some(false), true) => change.drop.push(stage.slug.clone()),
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
        RouteChange {
            add: add.map(|stage| stage.slug.clone()).collect(),
            drop: drop.map(|stage| stage.slug.clone()).collect(),
        }
    }

    /// Whether adding the stage would change anything.
    pub fn can_add(&self, stage: &Stage) -> bool {
        !self.is_on_route(stage)
            || self.places_of(stage).any(|place| self.stage_state(stage, &place, None) == StageState::Skipped)
    }

    pub fn runs_after(&self, change: &RouteChange, stage: &Stage) -> bool {
        change.add.contains(&stage.slug) || (self.is_on_route(stage) && !change.drop.contains(&stage.slug))
    }

    /// Back where the place has been reached, and otherwise forward.
    pub fn jump_to(&self, to: Place) -> Action {
        let back = Action::JumpBack { to: to.clone() };
        if self.passed_by_jump(&to).is_empty() || self.check(&back, None).is_ok() {
            back
        } else {
            Action::JumpForward { to }
        }
    }

    pub fn inputs_lost_by(&self, change: &RouteChange) -> Vec<LostInput<'_>> {
        self.lost_inputs(|stage| self.runs_after(change, stage), |stage| change.drop.contains(&stage.slug))
    }

    /// A stale stage that is `passed` has made its artifacts all the same.
    pub fn inputs_lost_by_passing(&self, passed: &[Place]) -> Vec<LostInput<'_>> {
        let is_gone = |stage: &Stage| {
            passed.iter().any(|place| place.stage == stage.slug && self.progress(place).mark != Mark::Stale)
        };
        self.lost_inputs(|stage| self.is_on_route(stage) && !is_gone(stage), is_gone)
    }

    fn lost_inputs(&self, runs: impl Fn(&Stage) -> bool, is_gone: impl Fn(&Stage) -> bool) -> Vec<LostInput<'_>> {
        let running = self.route.stages().iter().filter(|stage| runs(stage));
        let needs = running.flat_map(|stage| stage.consumes.iter().map(move |name| (stage, name)));
        let produced = needs.filter_map(|(stage, name)| Some((stage, name, self.route.workflow.producer(name)?.0)));
        produced.filter(|(.., producer)| is_gone(producer)).collect()
    }

    /// This state as `resume` will leave it.
    pub fn resumed(self) -> Self {
        Self { pause: None, ..self }
    }
}
