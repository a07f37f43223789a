//! An AI-DLC v1 record. A model writes its state file freehand, so each inference is reported.

mod statements;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};

use strum::IntoEnumIterator;

use self::statements::{Statement, statements};
use self::vocabulary::{
    PHASES, STAGES, STATUSES, StatedStatus, V1Phase, V1Stage, first_mention, folded, opening_status,
};
use super::{Files, Quote, Reading, RecordSite, StatedSettings, fields};
use crate::model::documents::markdown::{Document, Line};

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

/// This is where a state file says that the record stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum StatedPosition {
    Stage(V1Stage),
    Phase(V1Phase),
    Complete,
}

impl StatedPosition {
    /// Reads the value of a field such as Current Stage, which is prose and may name several things.
    fn of(value: &str) -> Option<Self> {
        // A shorter lead-in, as in "Done: Code Generation", is about the stage that follows it.
        const SHORTEST_OWN_REMARK: usize = 9;
        let value = folded(value);
        let stage = first_mention(STAGES, &value);
        let phase = first_mention(PHASES, &value);
        let texts_before = [stage.map(|stage| stage.before), phase.map(|phase| phase.before)];
        let before_first_name = texts_before.into_iter().flatten().min_by_key(|text| text.len());
        let is_complete = match before_first_name {
            Some(lead_in) => lead_in.len() >= SHORTEST_OWN_REMARK && says_all_is_done(lead_in),
            None => says_all_is_done(&value),
        };
        if is_complete {
            return Some(Self::Complete);
        }
        // Operations is a phase with one stage, and a stage named after it is one that came before.
        if let Some(phase) = phase
            && phase.meaning == V1Phase::Operations
            && Some(phase.before) == before_first_name
        {
            return Some(Self::Stage(V1Stage::Operations));
        }
        if let Some(stage) = stage {
            return Some(Self::Stage(stage.meaning));
        }
        let phase = phase?;
        if phase.meaning == V1Phase::Construction && is_phase_done(phase.after) {
            return Some(Self::Complete);
        }
        Some(Self::Phase(phase.meaning))
    }
}

/// "All stages complete" is about the whole record, but "Unit 2 done" is not.
fn says_all_is_done(text: &str) -> bool {
    let Some(status) = first_mention(STATUSES, text) else { return false };
    let is_about_all = status.before.split_whitespace().count() <= 2 && !status.before.contains(char::is_numeric);
    status.meaning == StatedStatus::Done && is_about_all
}

fn is_phase_done(after_name: &str) -> bool {
    let after_name = after_name.trim_start().trim_start_matches("phase");
    let is_next =
        first_mention(STATUSES, after_name).is_some_and(|status| !status.before.contains(char::is_alphanumeric));
    is_next && opening_status(after_name) == Some(StatedStatus::Done)
}

/// This is a field such as Current Stage. Its value may name no position that v1 has.
struct PositionField<'a> {
    line: &'a Line<'a>,
    position: Option<StatedPosition>,
}

/// The state file collects a quote for each doubt that comes up while it is read.
struct StateFile<'a> {
    path: &'a str,
    lines: &'a [Line<'a>],
    /// This holds the last word on each stage, which is about the newest unit or feature.
    latest: BTreeMap<V1Stage, Statement<'a>>,
    ambiguities: Vec<Quote>,
}

pub fn read(site: &RecordSite, files: &Files) -> Reading {
    let lines = Document::parse(files.get(&site.state).map_or("", String::as_str)).prose;
    let statements = statements(&lines);
    let latest = statements.iter().map(|statement| (statement.stage, *statement)).collect();
    let mut state = StateFile { path: &site.state, lines: &lines, latest, ambiguities: Vec::new() };
    let position = state.stated_position().unwrap_or_else(|| state.inferred_position());
    let stage = match position {
        StatedPosition::Stage(stage) => stage.to_string(),
        StatedPosition::Phase(phase) => phase.to_string(),
        StatedPosition::Complete => "complete".to_owned(),
    };
    let continues_at = match position {
        StatedPosition::Stage(stage) => stage,
        StatedPosition::Phase(phase) => state.first_open(phase),
        StatedPosition::Complete => V1Stage::Operations,
    };
    state.note_contradictions(continues_at);
    let done: BTreeSet<V1Stage> = statements.iter().filter(|said| said.was_done).map(|said| said.stage).collect();
    let skipped = state.latest.values().filter(|said| said.status == StatedStatus::Skipped);
    let description = ["project name", "project", "feature"].iter().find_map(|key| fields::value(&lines, key));
    Reading {
        written_by: "AI-DLC v1",
        stage,
        // v1's Operations is a placeholder, so a record that has reached it is finished.
        continues_at: if continues_at == V1Stage::Operations { None } else { Some(continues_at.to_string()) },
        stages_done: done.iter().map(V1Stage::to_string).collect(),
        stages_skipped: skipped.map(|said| said.stage.to_string()).collect(),
        ambiguities: state.ambiguities,
        id: None,
        settings: StatedSettings { description, ..StatedSettings::default() },
    }
}

impl<'a> StateFile<'a> {
    fn doubt(&mut self, line: &Line, message: impl Into<String>) {
        self.ambiguities.push(Quote::of_line(self.path, line, message));
    }

    fn position_fields(&self, keys: &[&str]) -> Vec<PositionField<'a>> {
        let mut found = Vec::new();
        for line in self.lines {
            if let Some(field) = fields::of(line)
                && keys.contains(&field.key.as_str())
            {
                found.push(PositionField { line, position: StatedPosition::of(field.value) });
            }
        }
        found
    }

    /// Returns what the Current Stage field says or, failing that, the field for the phase.
    fn stated_position(&mut self) -> Option<StatedPosition> {
        let mut fields = self.position_fields(&STAGE_KEYS);
        if fields.iter().all(|field| field.position.is_none()) {
            if let Some(first) = fields.first() {
                self.doubt(first.line, "this names no stage of AI-DLC v1");
            }
            fields = self.position_fields(&PHASE_KEYS);
        }
        fields.retain(|field| field.position.is_some());

        let names_only_phase = |field: &PositionField| matches!(field.position, Some(StatedPosition::Phase(_)));
        let taken = fields.iter().find(|field| !names_only_phase(field)).or(fields.first())?;
        if let Some(other) = fields.iter().find(|field| field.position != taken.position) {
            self.doubt(other.line, format!("this disagrees with line {}, which was taken", taken.line.number));
        }
        if names_only_phase(taken) {
            self.doubt(taken.line, "this names a phase but no stage");
        }
        taken.position
    }

    fn inferred_position(&mut self) -> StatedPosition {
        let is_reached = |said: &&Statement| matches!(said.status, StatedStatus::Done | StatedStatus::Begun);
        let Some(furthest) = self.latest.values().rfind(is_reached).copied() else {
            let cause = if self.lines.is_empty() { "is missing or empty" } else { "shows no stage as begun" };
            self.ambiguities.push(Quote::of_file(self.path, format!("the state file {cause}")));
            return StatedPosition::Phase(V1Phase::Inception);
        };
        self.doubt(&furthest.line, "no current stage is named; it is inferred from this, the furthest one reached");
        let open = V1Stage::iter().find(|&stage| stage >= furthest.stage && !self.is_passed(stage));
        StatedPosition::Stage(open.unwrap_or(V1Stage::Operations))
    }

    fn is_passed(&self, stage: V1Stage) -> bool {
        self.latest.get(&stage).is_some_and(|said| matches!(said.status, StatedStatus::Done | StatedStatus::Skipped))
    }

    /// Returns the first stage from this phase on that is neither passed nor followed by one that is done.
    fn first_open(&self, phase: V1Phase) -> V1Stage {
        let last_done = self.latest.values().rfind(|said| said.status == StatedStatus::Done).map(|said| said.stage);
        let is_open = |stage: V1Stage| last_done.is_none_or(|done| stage > done) && !self.is_passed(stage);
        let mut stages = V1Stage::iter().skip_while(|stage| stage.phase() != phase);
        stages.find(|&stage| is_open(stage)).unwrap_or(V1Stage::Operations)
    }

    fn note_contradictions(&mut self, current: V1Stage) {
        let latest: Vec<Statement> = self.latest.values().copied().collect();
        for said in latest.iter().filter(|said| said.is_contradictory) {
            self.doubt(&said.line, "the box and the words disagree; the words were taken");
        }
        // What stands above the current stage's own line is about an earlier unit or feature.
        let current_line = self.latest.get(&current).map_or(0, |said| said.line.number);
        let is_done_early = |said: &&Statement| {
            said.stage > current && said.status == StatedStatus::Done && said.line.number > current_line
        };
        if let Some(later) = latest.iter().rfind(is_done_early) {
            self.doubt(&later.line, format!("this is done though it comes after {current}, which may be out of date"));
        }
    }
}
