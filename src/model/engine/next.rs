//! What happens next, and what a gate offers.

use itertools::Itertools;

use super::legality::REJECTIONS_FOR_AS_IS;
use super::state::{Mark, OpenGate, State, Status};
use crate::model::names::{Place, Slug, UnitName};
use crate::model::remedy::Remedy;
use crate::model::text;
use crate::model::workflow::{Part, Stage};

/// What the intent waits for.
#[derive(Debug, Clone)]
pub enum Next<'a> {
    Work {
        stage: &'a Stage,
        at: Place,
        part: Part,
    },
    Gate {
        stage: &'a Stage,
        at: Place,
        gate: &'a OpenGate,
    },
    /// The stage at the cursor is stale; `places` are all the stale ones.
    Stale {
        stage: &'a Stage,
        at: Place,
        places: Vec<Place>,
    },
    Parked,
    /// On a unit's branch, that unit is finished.
    UnitDone(UnitName),
    Done,
    Abandoned,
}

/// An answer that a gate offers to the person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GateOption {
    Approve,
    RequestChanges,
    AcceptAsIs,
    AddStage(Slug),
}

impl GateOption {
    pub fn id(&self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::RequestChanges => "request-changes",
            Self::AcceptAsIs => "accept-as-is",
            Self::AddStage(_) => "add-stage",
        }
    }

    /// What chooses this option.
    pub fn remedy(&self) -> Remedy {
        match self {
            Self::Approve => Remedy::Approve,
            Self::RequestChanges => Remedy::Reject,
            Self::AcceptAsIs => Remedy::AcceptAsIs,
            Self::AddStage(slug) => Remedy::AddStage(slug.clone()),
        }
    }
}

impl State {
    pub fn next(&self, unit: Option<&UnitName>) -> Next<'_> {
        let status = self.status();
        match status {
            Status::Parked => return Next::Parked,
            Status::Abandoned => return Next::Abandoned,
            Status::Running | Status::Completed => {}
        }
        let Some((stage, at)) = self.cursor(unit) else {
            return match unit {
                Some(unit) if status == Status::Running => Next::UnitDone(unit.clone()),
                _ => Next::Done,
            };
        };
        let progress = self.progress(&at);
        match &progress.gate {
            Some(gate) => Next::Gate { stage, at, gate },
            None if progress.mark == Mark::Stale => {
                let stale =
                    self.places().map(|(_, place)| place).filter(|place| self.progress(place).mark == Mark::Stale);
                Next::Stale { stage, at, places: stale.collect() }
            }
            None => Next::Work { stage, part: self.part(stage, &at), at },
        }
    }

    /// Returns the options in the order in which they are numbered, from 1.
    pub fn options(&self, next: &Next<'_>) -> Vec<GateOption> {
        let mut options = match next {
            Next::Gate { .. } | Next::Stale { .. } => vec![GateOption::Approve, GateOption::RequestChanges],
            _ => Vec::new(),
        };
        if let Next::Gate { stage, at, .. } = next {
            if self.progress(at).rejections >= REJECTIONS_FOR_AS_IS {
                options.push(GateOption::AcceptAsIs);
            }
            if self.route.workflow.phase_of(stage).is_some_and(|phase| phase.offers_stages) {
                let left_out = stage.offers.iter().filter(|slug| !self.on_route.contains(slug));
                options.extend(left_out.cloned().map(GateOption::AddStage));
            }
        }
        options
    }

    pub fn option_label(&self, next: &Next<'_>, option: &GateOption) -> String {
        match (option, next) {
            (GateOption::Approve, Next::Stale { .. }) => "Keep".into(),
            (GateOption::RequestChanges, Next::Stale { .. }) => "Redo".into(),
            (GateOption::Approve, _) => "Approve".into(),
            (GateOption::RequestChanges, _) => "Request Changes".into(),
            (GateOption::AcceptAsIs, _) => "Accept as-is".into(),
            (GateOption::AddStage(slug), _) => match self.route.stage(slug) {
                Some(stage) => format!("Add {}", stage.name),
                // The record doesn't hold the stage yet, so its name is made from its slug.
                None => format!("Add {}", slug.as_str().split('-').map(text::capitalized).join(" ")),
            },
        }
    }

    /// Whether one more rejection brings "accept as-is".
    pub fn announces_as_is(&self, place: &Place) -> bool {
        self.progress(place).rejections + 1 == REJECTIONS_FOR_AS_IS
    }

    /// Something that works now and moves the intent on.
    pub fn next_move(&self, next: &Next<'_>) -> Remedy {
        match next {
            Next::Work { .. } => Remedy::ReadBrief,
            Next::Gate { .. } | Next::Stale { .. } => Remedy::Approve,
            Next::Parked | Next::Abandoned => Remedy::Resume,
            Next::UnitDone(_) => Remedy::SwitchIntent(self.route.record.clone()),
            Next::Done if self.ends_signed => Remedy::Verify,
            Next::Done => Remedy::Sign,
        }
    }
}
