//! Where an intent stands, and the questions that can be asked of that.

mod added_stages;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{Action, Artifacts, Autonomy, EventId, Evidence, Submission, Time};
use crate::model::digest::Digest;
use crate::model::documents::units::{Unit, UnitKind};
use crate::model::names::{Branch, Place, Slug, UnitName};
use crate::model::workflow::{Level, Part, Route, Stage};

/// The state is all that follows from a route and a set of events.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub route: Arc<Route>,
    /// While `route` also has stages that are only offered, this is the route as the record holds it.
    #[serde(skip)]
    pub(super) recorded_route: Option<Arc<Route>>,
    /// The events that nothing follows yet, ignored ones too, so that the next event comes after all.
    pub heads: BTreeSet<EventId>,
    /// Both times are absent until the first event.
    pub started: Option<Time>,
    pub updated: Option<Time>,
    pub description: String,
    pub scope: Option<Slug>,
    pub depth: Level,
    pub test_strategy: Level,
    pub autonomy: Autonomy,
    pub on_route: BTreeSet<Slug>,
    /// The units stand in dependency order.
    pub units: Vec<Unit>,
    pub unit_branches: BTreeMap<UnitName, Branch>,
    pub(super) progress: BTreeMap<Place, PlaceProgress>,
    pub(super) pause: Option<Pause>,
    /// How many decisions follow the last signature, and the latest few of them.
    pub unsigned: usize,
    pub latest_unsigned: Vec<String>,
    /// The events end in a signed yes that had seen all of them. Only `verify` knows what that proves.
    pub ends_signed: bool,
    /// The target that the latest signature named.
    pub signed_for: Option<Branch>,
    /// The latest feedback that a person gave with a rejection, for `learn` to offer.
    pub corrections: Vec<String>,
    pub redacted: BTreeSet<Digest>,
}

/// Why nothing moves, with the event that stopped it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Pause {
    Parked(EventId),
    Abandoned(EventId),
}

/// How far the work at one place has come: in one stage, for one unit.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlaceProgress {
    pub mark: Mark,
    pub gate: Option<OpenGate>,
    pub plan_approved: bool,
    pub rejections: u32,
    /// What people have asked for since the last submission. Several may have rejected one gate.
    pub feedback: Vec<String>,
    /// The artifacts that must now stay as they are.
    pub approved: Artifacts,
    /// The decisions by which the result stands: each approval of its gate, or its latest amendment.
    pub approvals: Vec<Approval>,
    /// The decisions that kept the result since then, the last time that it was stale.
    pub kept_by: Vec<Approval>,
    /// The artifacts that later stages were built on.
    pub(super) delivered: Artifacts,
    pub was_submitted: bool,
    /// These two stay set for good, since a view that was written earlier may still show them.
    pub was_done: bool,
    pub was_skipped: bool,
}

/// What events have made of a place. [`StageState`] adds what follows from the cursor and the gate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    #[default]
    Open,
    /// A person has requested changes.
    Revising,
    Done,
    Skipped,
    /// It was done, and one of its inputs has changed since.
    Stale,
}

/// A submission that waits for a decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OpenGate {
    pub id: EventId,
    /// The events by which other clones submitted the very same at the same time.
    pub(super) twins: Vec<EventId>,
    pub part: Part,
    pub submission: Submission,
    pub source: Digest,
    pub summary: Option<String>,
}

/// One person's decision that a stage's result stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approval {
    pub event: EventId,
    pub evidence: Evidence,
}

/// Where the intent as a whole stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    Running,
    Parked,
    Completed,
    Abandoned,
}

/// Where a stage stands, as people and scripts are told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum StageState {
    Pending,
    Active,
    Awaiting,
    Revising,
    Done,
    Skipped,
    Stale,
}

impl Status {
    /// Nothing moves until `resume`.
    pub fn is_paused(self) -> bool {
        matches!(self, Self::Parked | Self::Abandoned)
    }
}

impl OpenGate {
    pub(super) fn was_opened_by(&self, event: EventId) -> bool {
        self.id == event || self.twins.contains(&event)
    }

    pub fn approval(&self, at: Place) -> Action {
        Action::Approve { at, part: self.part, gate: self.id, content: self.submission.artifacts.digest() }
    }

    pub fn acceptance_as_is(&self, at: Place) -> Action {
        Action::AcceptAsIs { at, part: self.part, gate: self.id, content: self.submission.artifacts.digest() }
    }
}

impl StageState {
    pub fn is_passed(self) -> bool {
        matches!(self, Self::Done | Self::Skipped)
    }
}

impl State {
    /// The state before any event, even if `route` is taken from a later one.
    pub fn new(route: Arc<Route>) -> Self {
        let route = route.at_start();
        Self {
            recorded_route: None,
            heads: BTreeSet::new(),
            started: None,
            updated: None,
            description: String::new(),
            scope: route.scope.clone(),
            depth: route.depth,
            test_strategy: route.test_strategy,
            autonomy: Autonomy::Gated,
            on_route: route.execute.iter().cloned().collect(),
            units: route.units.clone(),
            unit_branches: BTreeMap::new(),
            progress: BTreeMap::new(),
            pause: None,
            unsigned: 0,
            latest_unsigned: Vec::new(),
            ends_signed: false,
            signed_for: None,
            corrections: Vec::new(),
            redacted: BTreeSet::new(),
            route,
        }
    }

    pub fn status(&self) -> Status {
        match self.pause {
            Some(Pause::Parked(_)) => Status::Parked,
            Some(Pause::Abandoned(_)) => Status::Abandoned,
            None if self.places().all(|(stage, place)| self.is_finished(stage, &place)) => Status::Completed,
            None => Status::Running,
        }
    }

    pub fn progress(&self, place: &Place) -> &PlaceProgress {
        static UNTOUCHED: LazyLock<PlaceProgress> = LazyLock::new(PlaceProgress::default);
        self.progress.get(place).unwrap_or(&UNTOUCHED)
    }

    /// Every place that an event has touched, on the route or not.
    pub fn visited(&self) -> impl Iterator<Item = (&Stage, &Place, &PlaceProgress)> {
        self.progress.iter().filter_map(|(place, progress)| Some((self.route.stage(&place.stage)?, place, progress)))
    }

    pub fn is_on_route(&self, stage: &Stage) -> bool {
        self.on_route.contains(&stage.slug)
    }

    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.route.stages().iter().filter(|stage| self.is_on_route(stage))
    }

    pub fn unit(&self, name: &UnitName) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.name == *name)
    }

    pub fn unit_kind(&self, place: &Place) -> Option<UnitKind> {
        self.unit(place.unit.as_ref()?)?.kind
    }

    pub fn stage_state(&self, stage: &Stage, place: &Place, cursor: Option<&Place>) -> StageState {
        let progress = self.progress(place);
        if stage.is_automatic() && self.is_reached(place) {
            return StageState::Done;
        }
        match progress.mark {
            Mark::Done => StageState::Done,
            Mark::Skipped => StageState::Skipped,
            Mark::Stale => StageState::Stale,
            Mark::Open | Mark::Revising if progress.gate.is_some() => StageState::Awaiting,
            Mark::Revising => StageState::Revising,
            Mark::Open if cursor == Some(place) => StageState::Active,
            Mark::Open => StageState::Pending,
        }
    }

    /// The state of a stage as a whole: that of its unit at the cursor, else of its first unfinished one.
    /// It counts as skipped only if every unit skipped it.
    pub fn overall_state(&self, stage: &Stage, cursor: Option<&Place>) -> StageState {
        if let Some(place) = cursor.filter(|place| place.stage == stage.slug) {
            return self.stage_state(stage, place, cursor);
        }
        let mut overall = StageState::Skipped;
        for place in self.places_of(stage) {
            match self.stage_state(stage, &place, cursor) {
                StageState::Skipped => {}
                StageState::Done => overall = StageState::Done,
                unfinished => return unfinished,
            }
        }
        overall
    }

    /// How many of the route's stages that `counts` accepts are behind us, and how many there are.
    pub fn tally(&self, counts: impl Fn(&Stage) -> bool) -> (usize, usize) {
        let mut passed = 0;
        let mut total = 0;
        for stage in self.stages().filter(|stage| counts(stage)) {
            total += 1;
            if self.overall_state(stage, None).is_passed() {
                passed += 1;
            }
        }
        (passed, total)
    }

    /// How many of the route's stages are behind us, and how many there are.
    pub fn stages_passed(&self) -> (usize, usize) {
        self.tally(|_| true)
    }

    /// The gate that the stage's next submission opens.
    pub fn part(&self, stage: &Stage, place: &Place) -> Part {
        if stage.plan.is_empty() || self.progress(place).plan_approved { Part::Result } else { Part::Plan }
    }

    /// The path of the approved plan that the stage works through.
    pub fn steps_path(&self, stage: &Stage, place: &Place) -> Option<String> {
        let (owner, path) = self.route.steps_path(stage, place.unit.as_ref())?;
        if self.progress(&owner).approved.0.is_empty() { None } else { Some(path) }
    }

    /// Every approved artifact's path, with its place and content digest.
    pub fn approved_artifacts(&self) -> BTreeMap<String, (&Place, Digest)> {
        let mut approved = BTreeMap::new();
        for (stage, place, progress) in self.visited() {
            let folder = self.route.folder(stage, place.unit.as_ref());
            for (path, content) in progress.approved.resolved(&folder) {
                approved.insert(path, (place, content));
            }
        }
        approved
    }
}
