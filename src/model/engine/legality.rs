//! Which actions a state allows. The commands and the fold ask the same question.

use super::state::{Mark, OpenGate, Pause, State, Status};
use super::{Action, Autonomy, EventId, Evidence, RouteChange};
use crate::model::names::{Place, Slug};
use crate::model::workflow::{Artifact, Gate, Level, Need, Part, Stage};

/// From this many rejections of one stage on, its gate offers "accept as-is".
pub(super) const REJECTIONS_FOR_AS_IS: u32 = 3;

/// Why an action can't happen now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Illegal(pub String);

fn require(holds: bool, why: impl FnOnce() -> String) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(Illegal(why())) }
}

impl State {
    pub fn check(&self, action: &Action, evidence: Option<Evidence>) -> Result<(), Illegal> {
        self.check_pause(action)?;
        self.check_running(action, evidence)
    }

    pub(super) fn check_pause(&self, action: &Action) -> Result<(), Illegal> {
        match (self.pause, action) {
            (None, _) | (_, Action::Resume | Action::Sign | Action::Redact { .. }) => Ok(()),
            (Some(Pause::Parked(_)), Action::Abandon) => Ok(()),
            (Some(_), _) => Err(Illegal(format!("the intent is {}", self.status()))),
        }
    }

    pub(super) fn check_running(&self, action: &Action, evidence: Option<Evidence>) -> Result<(), Illegal> {
        let is_start = matches!(action, Action::Start { .. });
        require(is_start == self.started.is_none(), || "an intent starts once, with its first event".into())?;
        self.check_action(action)?;
        self.check_evidence(action, evidence)
    }

    /// Whether `evidence` is enough for an action that is legal in itself.
    pub fn check_evidence(&self, action: &Action, evidence: Option<Evidence>) -> Result<(), Illegal> {
        match evidence {
            None => require(!action.is_decision(), || format!("nobody decided to {action}")),
            Some(Evidence::Auto) => require(self.needs_nobody(action), || format!("only a person may {action}")),
            Some(_) => Ok(()),
        }
    }

    /// Whether a grant of autonomy, or a stage's own condition, stands in for a person.
    pub fn needs_nobody(&self, action: &Action) -> bool {
        let Some(stage) = action.place().and_then(|place| self.route.stage(&place.stage)) else { return false };
        match (action, self.autonomy) {
            // Once a person has seen the stage, skipping it would dodge their answer.
            (Action::Skip { at }, _) => stage.is_conditional() && !self.progress(at).was_submitted,
            (Action::Approve { at, .. }, _) if self.progress(at).rejections > 0 => false,
            (Action::Approve { .. }, Autonomy::Yes) => stage.gate == Gate::PersonOrYes,
            (Action::Approve { .. }, Autonomy::Units) => stage.per_unit,
            _ => false,
        }
    }

    /// Says how much the stage's gate wants this artifact, at the depth that the intent has now.
    pub fn need_for(&self, stage: &Stage, at: &Place, artifact: &Artifact) -> Need {
        // A greater depth asks no more of a plan that has passed its gate.
        let is_settled = stage.part_of(artifact) == Part::Plan && self.progress(at).plan_approved;
        let depth = if is_settled { Level::Minimal } else { self.depth };
        stage.need_for(artifact, depth, self.unit_kind(at))
    }

    pub fn owes(&self, stage: &Stage, at: &Place, artifact: &Artifact) -> bool {
        self.need_for(stage, at, artifact) == Need::Owed
    }

    fn check_action(&self, action: &Action) -> Result<(), Illegal> {
        match action {
            Action::Submit { at, part, .. } => {
                let stage = self.check_workable(at)?;
                require(stage.gate != Gate::None, || format!("{at} has no gate"))?;
                require(*part == self.part(stage, at), || format!("{at} is not at the gate of its {part}"))
            }
            Action::Finish { at, .. } => {
                require(self.check_workable(at)?.gate == Gate::None, || format!("{at} has a gate"))
            }
            Action::Approve { at, part, gate, content } | Action::AcceptAsIs { at, part, gate, content } => {
                let open = self.check_gate(at, *gate)?;
                let is_same = open.part == *part && open.submission.artifacts.digest() == *content;
                require(is_same, || format!("the approval of {at} is for other content than was submitted"))?;
                let is_offered = self.progress(at).rejections >= REJECTIONS_FOR_AS_IS;
                require(is_offered || matches!(action, Action::Approve { .. }), || {
                    format!("accept as-is comes with the third rejection of {at}")
                })
            }
            Action::Reject { at, gate } => {
                self.check_gate(at, *gate)?;
                Ok(())
            }
            Action::Amend { at, .. } => {
                let progress = self.progress(at);
                require(progress.plan_approved || !progress.approved.0.is_empty(), || {
                    format!("{at} has no approved artifact")
                })
            }
            Action::Skip { at } => {
                self.check_workable(at)?;
                Ok(())
            }
            Action::JumpForward { to } => {
                self.check_target(to)?;
                require(!self.passed_by_jump(to).is_empty(), || format!("nothing unfinished lies before {to}"))
            }
            Action::JumpBack { to } => {
                let stage = self.check_target(to)?;
                let mut places = self.targets(stage, to);
                require(places.any(|place| self.is_finished(stage, &place) || self.is_reached(&place)), || {
                    format!("{to} lies ahead")
                })
            }
            Action::Keep { places } => {
                let are_stale =
                    !places.is_empty() && places.iter().all(|place| self.progress(place).mark == Mark::Stale);
                require(are_stale, || "only stale stages can be kept".into())
            }
            Action::Recompose { change } => {
                require(!change.is_empty(), || "the route would stay as it is".into())?;
                self.check_route_change(change)
            }
            Action::SetScope { change, .. } => self.check_route_change(change),
            Action::SetAutonomy(Autonomy::Units) => {
                let has_unit = self.units.iter().any(|unit| self.is_unit_finished(&unit.name));
                require(has_unit, || "autonomy can be granted once a first unit is approved".into())
            }
            Action::SetAutonomy(Autonomy::Yes) => {
                require(self.stages().any(|stage| stage.gate == Gate::PersonOrYes), || {
                    format!("{} has no gate that -y passes", self.route.workflow.title)
                })
            }
            Action::Park => require(self.status() != Status::Completed, || "the intent is complete".into()),
            Action::Resume => require(self.pause.is_some(), || "the intent is not parked".into()),
            Action::StartUnit { unit, .. } => {
                let is_workable = self.workable().any(|(_, place)| place.unit.as_ref() == Some(unit));
                require(is_workable, || format!("{unit} is not a unit that can be worked on now"))
            }
            Action::RenameFolder { .. } => {
                require(self.route.can_be_renamed(), || "this intent chose no folder of its own".into())
            }
            Action::Waive { .. } => Err(Illegal("a waiver has a record of its own".into())),
            Action::Start { .. }
            | Action::SetDepth(_)
            | Action::SetTestStrategy(_)
            | Action::SetAutonomy(Autonomy::Gated) => Ok(()),
            Action::Abandon | Action::Learn | Action::Redact { .. } | Action::Sign => Ok(()),
        }
    }

    fn check_known(&self, slug: &Slug) -> Result<&Stage, Illegal> {
        let stage = self.route.stage(slug).ok_or_else(|| Illegal(format!("the workflow has no stage {slug}")))?;
        require(!stage.is_automatic(), || format!("{slug} runs by itself"))?;
        Ok(stage)
    }

    fn check_target(&self, place: &Place) -> Result<&Stage, Illegal> {
        let stage = self.check_known(&place.stage)?;
        require(self.is_on_route(stage), || format!("{} is not on the route", stage.slug))?;
        require(self.targets(stage, place).next().is_some(), || format!("there is no {place}"))?;
        Ok(stage)
    }

    fn check_workable(&self, place: &Place) -> Result<&Stage, Illegal> {
        let stage = self.check_known(&place.stage)?;
        require(self.is_reached(place), || format!("the route has not reached {place}"))?;
        match self.progress(place).mark {
            Mark::Open | Mark::Revising => Ok(stage),
            Mark::Stale => Err(Illegal(format!("{place} is stale, and waits for a person to keep or redo it"))),
            Mark::Done | Mark::Skipped => Err(Illegal(format!("{place} is already finished"))),
        }
    }

    fn check_gate(&self, place: &Place, id: EventId) -> Result<&OpenGate, Illegal> {
        let open = self.progress(place).gate.as_ref().filter(|gate| gate.was_opened_by(id));
        open.ok_or_else(|| Illegal(format!("that gate of {place} is not open")))
    }

    fn check_route_change(&self, change: &RouteChange) -> Result<(), Illegal> {
        for slug in &change.add {
            self.check_known(slug)?;
        }
        for slug in &change.drop {
            let stage = self.check_known(slug)?;
            require(self.can_drop(stage), || format!("{slug} is already approved"))?;
        }
        Ok(())
    }

    /// A stage stays on the route once anything of it has been approved, if only its plan.
    pub fn can_drop(&self, stage: &Stage) -> bool {
        let is_approved = |place: Place| {
            let progress = self.progress(&place);
            matches!(progress.mark, Mark::Done | Mark::Stale) || (progress.plan_approved && !stage.plan.is_empty())
        };
        !stage.is_automatic() && !self.places_of(stage).any(is_approved)
    }

    /// The places that a jump to `target` means.
    pub(super) fn targets<'a>(&'a self, stage: &'a Stage, target: &'a Place) -> impl Iterator<Item = Place> + 'a {
        self.places_of(stage).filter(|place| target.unit.is_none() || place.unit == target.unit)
    }

    /// The unfinished places that a forward jump to `target` would mark skipped.
    pub fn passed_by_jump(&self, target: &Place) -> Vec<Place> {
        let mut passed = Vec::new();
        let earlier = self.route.stages().iter().take_while(|stage| stage.slug != target.stage);
        for stage in earlier.filter(|stage| self.is_on_route(stage)) {
            for place in self.places_of(stage) {
                let is_another_units = target.unit.is_some() && place.unit.is_some() && place.unit != target.unit;
                if !is_another_units && !self.is_finished(stage, &place) {
                    passed.push(place);
                }
            }
        }
        passed
    }
}
