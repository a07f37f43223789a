//! A clone without git: a set of events, and moves that add to it.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::format::fields;
use crate::model::digest::Digest;
use crate::model::documents::units;
use crate::model::engine::*;
use crate::model::names::{Branch, FormatVersion, IntentId, Place, Slug, UnitName, Writer};
use crate::model::workflow::{ArtifactKind, Catalog, Level, ProjectType, Route};

const UNITS: &str =
    "```yaml\nunits:\n- {name: core}\n- {name: api, kind: service, depends_on: [core]}\n- {name: ui}\n```\n";

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

#[derive(Clone)]
pub struct SimulatedClone {
    route: Arc<Route>,
    pub events: Vec<(EventId, Event)>,
    /// Kept up event by event, as the commands do.
    pub running: State,
    writer: Writer,
    unit: Option<UnitName>,
    /// Changes what the artifacts say.
    edition: usize,
}

impl SimulatedClone {
    pub fn start(scope: &str) -> Self {
        let catalog = Catalog::default();
        let workflow = catalog.workflow(&"aidlc".parse().unwrap()).unwrap();
        let scope = catalog.scope(&workflow, &scope.parse().unwrap()).unwrap();
        let record = "aidlc/spaces/default/intents/270102-test".to_owned();
        let route = Arc::new(Route {
            format: FormatVersion::CURRENT,
            intent: IntentId(uuid::Uuid::nil()),
            label: "test".parse().unwrap(),
            root: record.clone(),
            record: record.parse().unwrap(),
            first_root: None,
            codekb: "aidlc/spaces/default/codekb/shop/270102-test".into(),
            target: Branch::new("main"),
            project: ProjectType::Brownfield,
            depth: Level::Minimal,
            test_strategy: Level::Minimal,
            execute: workflow.stages_in(Some(&scope)).map(|stage| stage.slug.clone()).collect(),
            scope: Some(scope.name),
            dropped: Vec::new(),
            begins_at: None,
            adopted: false,
            imported: false,
            units: Vec::new(),
            workflow,
        });
        let running = State::new(Arc::clone(&route));
        let mut clone =
            Self { route, events: Vec::new(), running, writer: "first".parse().unwrap(), unit: None, edition: 0 };
        clone.record(Action::Start { route: Digest::of("route") }, None).unwrap();
        clone
    }

    pub fn fork(&self, writer: &str) -> Self {
        Self { writer: writer.parse().unwrap(), ..self.clone() }
    }

    pub fn merge(&mut self, other: &Self) {
        self.events = History::new(self.events.iter().chain(&other.events).cloned()).into_events();
        self.running = self.state();
    }

    pub fn fold(&self) -> Fold {
        fold(Arc::clone(&self.route), &History::new(self.events.clone()))
    }

    pub fn state(&self) -> State {
        self.fold().state
    }

    /// Moves are separated by `;`. Each may end in `by auto` or `by nobody`.
    pub fn play(&mut self, script: &str) -> Result<(), Illegal> {
        self.running = self.state();
        script.split(';').map(str::trim).filter(|line| !line.is_empty()).try_for_each(|line| self.make(line))
    }

    pub fn make(&mut self, line: &str) -> Result<(), Illegal> {
        let (line, evidence) = match line.split_once(" by ") {
            Some((line, who)) => (line, who.parse().ok()),
            None => (line, Some(Evidence::Chat)),
        };
        let (verb, argument) = line.split_once(' ').unwrap_or((line, ""));
        match verb {
            "pass" => self.make("submit").and_then(|()| self.make("approve"))?,
            "until" | "finish" => self.go_until(argument)?,
            "edit" => self.edition += 1,
            "on" if argument == "any" => self.unit = None,
            "on" => self.unit = Some(argument.parse().unwrap()),
            _ => self.record(self.action(verb, argument.parse().ok()), evidence)?,
        }
        Ok(())
    }

    /// Takes whatever way out the state offers, up to a stage or to the end.
    fn go_until(&mut self, stage: &str) -> Result<(), Illegal> {
        self.unit = None;
        for _ in 0..500 {
            match self.running.next(None) {
                Next::Work { at, .. } if at.stage.as_str() == stage => return Ok(()),
                Next::Work { .. } => self.make("submit")?,
                Next::Gate { .. } => self.make("approve")?,
                Next::Stale { .. } => self.make("keep")?,
                Next::Parked | Next::Abandoned => self.make("resume")?,
                Next::Done | Next::UnitDone(_) => return Ok(()),
            }
        }
        Err(Illegal("the intent goes round in circles".into()))
    }

    fn here(&self) -> Place {
        let state = &self.running;
        let mut unfinished = state.places().filter(|(stage, place)| !state.is_finished(stage, place));
        let of_unit =
            self.unit.as_ref().and_then(|unit| unfinished.find(|(_, place)| place.unit.as_ref() == Some(unit)));
        of_unit.or(state.cursor(None)).or(state.places().last()).unwrap().1
    }

    fn submission(&self, at: &Place) -> Submission {
        let stage = self.route.stage(&at.stage).unwrap();
        let unit = at.unit.as_ref();
        let mut submission = Submission::default();
        for artifact in stage.artifacts_of(self.running.part(stage, at)) {
            let content = Digest::of(format!("{} {}", artifact.name, self.edition));
            submission.artifacts.insert(
                &self.route.folder(stage, unit),
                &self.route.path(stage, artifact, unit),
                content,
            );
            if artifact.kind == ArtifactKind::Units {
                submission.units = units::parse(UNITS).unwrap();
            }
        }
        submission
    }

    fn action(&self, verb: &str, stage: Option<Slug>) -> Action {
        let state = &self.running;
        let at = self.here();
        let open = state.progress(&at).gate.as_ref();
        let part = state.part(self.route.stage(&at.stage).unwrap(), &at);
        let (gate, content) = open
            .map_or((EventId(Digest::of("")), Digest::of("")), |open| (open.id, open.submission.artifacts.digest()));
        let to = Place { stage: stage.clone().unwrap_or(at.stage.clone()), unit: None };
        match verb {
            "submit" => Action::Submit {
                submission: self.submission(&at),
                at,
                part,
                source: Digest::of(""),
                replaces: open.map(|open| open.id),
            },
            "approve" => Action::Approve { at, part, gate, content },
            "as-is" => Action::AcceptAsIs { at, part, gate, content },
            "reject" => Action::Reject { at, gate },
            "amend" => Action::Amend { submission: self.submission(&to), at: to },
            "skip" => Action::Skip { at },
            "jump" => Action::JumpForward { to },
            "back" => Action::JumpBack { to },
            "keep" => Action::Keep {
                places: if let Next::Stale { places, .. } = state.next(None) { places } else { Vec::new() },
            },
            "add" => Action::Recompose { change: RouteChange::new(stage.into_iter().collect(), Vec::new()) },
            "drop" => Action::Recompose { change: RouteChange::new(Vec::new(), stage.into_iter().collect()) },
            "autonomy" => Action::SetAutonomy(Autonomy::Units),
            "park" => Action::Park,
            "resume" => Action::Resume,
            "abandon" => Action::Abandon,
            _ => panic!("there is no move {verb}"),
        }
    }

    fn record(&mut self, mut action: Action, evidence: Option<Evidence>) -> Result<(), Illegal> {
        let evidence = if action.is_decision() { evidence } else { None };
        let mut as_commands_see_it = self.running.clone();
        if action.route_change().is_some() {
            as_commands_see_it.offer_stages_of(&self.route.workflow);
        }
        as_commands_see_it.check(&action, evidence)?;
        as_commands_see_it.define_added_stages(&mut action);
        // The clock runs backwards, to show that nothing depends on it.
        let time = chrono::DateTime::from_timestamp(1_800_000_000 - self.events.len() as i64, 0).unwrap().into();
        let prev = self.running.heads.iter().copied().collect();
        let words = format!("{} says no ({})", self.writer, self.events.len());
        let prose = matches!(action, Action::Reject { .. }).then(|| Prose::new(uuid::Uuid::nil(), words));
        let event = Event {
            format: FormatVersion::CURRENT,
            intent: self.route.intent,
            action,
            prev,
            time,
            writer: self.writer.clone(),
            evidence,
            prose,
            reasons: None,
            gate_notes: None,
            notes: Vec::new(),
            seal: None,
        };
        let id = fields::id(&event);
        self.running.extend(id, &event)?;
        self.events.push((id, event));
        Ok(())
    }
}
