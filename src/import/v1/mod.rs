//! An AI-DLC v1 record. A model writes its state file freehand, so each inference is reported.

mod statements;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use strum::IntoEnumIterator;

use self::statements::{Statement, statements};
use self::vocabulary::{PHASES, Phase, STAGES, STATUSES, Stage, Status, find, folded, opening_status};
use super::{Files, Quote, Reading, Settings, Site, fields};
use crate::documents::markdown::{Document, Line};

const STAGE_KEYS: [&str; 9] = [
    "current stage",
    "現在のステージ",
    "現在ステージ",
    "当前阶段",
    "현재 단계",
    "현재 스테이지",
    "etapa atual",
    "etapa actual",
    "estágio atual",
];
const PHASE_KEYS: [&str; 5] = ["current phase", "lifecycle phase", "現在のフェーズ", "生命周期阶段", "fase actual"];

/// Where a field says that the record stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Claim {
    Stage(Stage),
    Phase(Phase),
    Complete,
}

impl Claim {
    fn of(value: &str) -> Option<Self> {
        let value = folded(value);
        let (stage, phase) = (find(STAGES, &value), find(PHASES, &value));
        let lead = [stage.map(|found| found.0), phase.map(|found| found.0)].into_iter().flatten().min();
        let is_done = |(before, status, _): (&str, _, _)| {
            status == Status::Done && before.split_whitespace().count() <= 2 && !before.contains(char::is_numeric)
        };
        match (stage, phase) {
            _ if find(STATUSES, lead.unwrap_or(&value)).is_some_and(is_done) && lead.is_none_or(|l| l.len() > 8) => {
                Some(Self::Complete)
            }
            (_, Some((before, Phase::Operations, _))) if Some(before) == lead => Some(Self::Stage(Stage::Operations)),
            (Some((_, stage, _)), _) => Some(Self::Stage(stage)),
            (None, Some((_, Phase::Construction, after))) if is_phase_done(after) => Some(Self::Complete),
            (None, phase) => phase.map(|(_, phase, _)| Self::Phase(phase)),
        }
    }
}

fn is_phase_done(after_name: &str) -> bool {
    let after_name = after_name.trim_start().trim_start_matches("phase");
    let is_next = find(STATUSES, after_name).is_some_and(|(before, ..)| !before.contains(char::is_alphanumeric));
    is_next && opening_status(after_name) == Some(Status::Done)
}

struct StateFile<'a> {
    path: &'a str,
    lines: &'a [Line<'a>],
    /// The last word on each stage, which is about the newest unit or feature.
    latest: BTreeMap<Stage, Statement<'a>>,
    ambiguities: Vec<Quote>,
}

pub fn read(site: &Site, files: &Files) -> Reading {
    let lines = Document::parse(files.get(&site.state).map_or("", String::as_str)).prose;
    let statements = statements(&lines);
    let latest = statements.iter().map(|statement| (statement.stage, *statement)).collect();
    let mut state = StateFile { path: &site.state, lines: &lines, latest, ambiguities: Vec::new() };
    let claim = state.claim().unwrap_or_else(|| state.inferred());
    let (stage, continues_at) = match claim {
        Claim::Stage(stage) => (stage.to_string(), stage),
        Claim::Phase(phase) => (phase.to_string(), state.first_open(phase)),
        Claim::Complete => ("complete".into(), Stage::Operations),
    };
    state.note_contradictions(continues_at);
    let done: BTreeSet<Stage> = statements.iter().filter(|said| said.was_done).map(|said| said.stage).collect();
    let skipped = state.latest.values().filter(|said| said.status == Status::Skipped);
    let description = ["project name", "project", "feature"].iter().find_map(|key| fields::value(&lines, key));
    Reading {
        written_by: "AI-DLC v1",
        stage,
        continues_at: (continues_at != Stage::Operations).then(|| continues_at.to_string()),
        stages_done: done.iter().map(Stage::to_string).collect(),
        stages_skipped: skipped.map(|said| said.stage.to_string()).collect(),
        ambiguities: state.ambiguities,
        id: None,
        settings: Settings { description, ..Settings::default() },
    }
}

impl<'a> StateFile<'a> {
    fn doubt(&mut self, line: &Line, message: impl Into<String>) {
        self.ambiguities.push(Quote::of_line(self.path, line, message));
    }

    fn claims(&self, keys: &[&str]) -> Vec<(&'a Line<'a>, Option<Claim>)> {
        let fields = self.lines.iter().filter_map(|line| Some((line, fields::of(line)?)));
        fields
            .filter(|(_, (key, _))| keys.contains(&key.as_str()))
            .map(|(line, (_, value))| (line, Claim::of(value)))
            .collect()
    }

    /// What the Current Stage field says, or failing that the field for the phase.
    fn claim(&mut self) -> Option<Claim> {
        let mut claims = self.claims(&STAGE_KEYS);
        if let Some((line, _)) = claims.first().filter(|_| claims.iter().all(|(_, claim)| claim.is_none())) {
            self.doubt(line, "this names no stage of AI-DLC v1");
        }
        if claims.iter().all(|(_, claim)| claim.is_none()) {
            claims = self.claims(&PHASE_KEYS);
        }
        let claims: Vec<_> = claims.into_iter().filter_map(|(line, claim)| Some((line, claim?))).collect();
        let &(line, claim) = claims.iter().min_by_key(|(_, claim)| matches!(claim, Claim::Phase(_)))?;
        if let Some((other, _)) = claims.iter().find(|(_, other)| *other != claim) {
            self.doubt(other, format!("this disagrees with line {}, which was taken", line.number));
        }
        if matches!(claim, Claim::Phase(_)) {
            self.doubt(line, "this names a phase but no stage");
        }
        Some(claim)
    }

    fn inferred(&mut self) -> Claim {
        let is_reached = |said: &&Statement| matches!(said.status, Status::Done | Status::Begun);
        let Some(furthest) = self.latest.values().rfind(is_reached).copied() else {
            let cause = if self.lines.is_empty() { "is missing or empty" } else { "shows no stage as begun" };
            self.ambiguities.push(Quote::of_file(self.path, format!("the state file {cause}")));
            return Claim::Phase(Phase::Inception);
        };
        self.doubt(&furthest.line, "no current stage is named; it is inferred from this, the furthest one reached");
        let open = Stage::iter().find(|&stage| stage >= furthest.stage && !self.is_passed(stage));
        Claim::Stage(open.unwrap_or(Stage::Operations))
    }

    fn is_passed(&self, stage: Stage) -> bool {
        self.latest.get(&stage).is_some_and(|said| matches!(said.status, Status::Done | Status::Skipped))
    }

    /// The first stage from this phase on that is neither passed nor followed by one that is done.
    fn first_open(&self, phase: Phase) -> Stage {
        let done = self.latest.values().rfind(|said| said.status == Status::Done).map(|said| said.stage);
        let mut stages = Stage::iter().skip_while(|stage| stage.phase() != phase);
        stages.find(|&stage| Some(stage) > done && !self.is_passed(stage)).unwrap_or(Stage::Operations)
    }

    fn note_contradictions(&mut self, current: Stage) {
        let latest: Vec<Statement> = self.latest.values().copied().collect();
        for said in latest.iter().filter(|said| said.is_contradictory) {
            self.doubt(&said.line, "the box and the words disagree; the words were taken");
        }
        let since = self.latest.get(&current).map_or(0, |said| said.line.number);
        if let Some(later) =
            latest.iter().rfind(|s| s.stage > current && s.status == Status::Done && s.line.number > since)
        {
            self.doubt(&later.line, format!("this is done though it comes after {current}, which may be out of date"));
        }
    }
}
