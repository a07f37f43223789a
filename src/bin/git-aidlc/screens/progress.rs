//! Tells a person where an intent stands.

use git_aidlc::Intent;
use git_aidlc::model::engine::{LostInput, Next, OpenGate, StageCount, State};
use git_aidlc::model::names::Place;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::steer::{Direction, Jump};
use git_aidlc::ops::submit::gate_notes::gate_title;

use super::out;
use crate::screens::remedies;

pub fn bar(done: usize, total: usize) -> String {
    stage_bar(StageCount { done, skipped: 0, total })
}

/// Draws the stages that are done, those that were skipped and those to come, and counts them.
pub fn stage_bar(count: StageCount) -> String {
    let tenths = |stages: usize| (stages * 10).checked_div(count.total).unwrap_or(0);
    let done = "▓".repeat(tenths(count.done));
    let passed_over = "-".repeat(tenths(count.passed()) - tenths(count.done));
    let to_come = "░".repeat(10 - tenths(count.passed()));
    format!("[{done}{passed_over}{to_come}] {}/{}{}", count.done, count.total, skipped(count.skipped))
}

/// Follows a count of the stages that are done. It is empty where none was skipped.
pub fn skipped(stages: usize) -> String {
    if stages == 0 { String::new() } else { format!(", {stages} skipped") }
}

pub fn phase_name(state: &State, stage: &Stage) -> String {
    match state.route.workflow.phase_of(stage) {
        Some(phase) => phase.name.to_uppercase(),
        None => stage.phase.as_str().to_uppercase(),
    }
}

/// One line for a status bar.
pub fn line(intent: &Intent) -> String {
    let state = &intent.state;
    let Some((stage, at)) = intent.cursor() else {
        return format!("[AIDLC] {} {} {}", state.route.label, state.status(), stage_bar(state.stage_count()));
    };
    let count = state.count_stages(|other| other.phase == stage.phase);
    let unit = at.unit.map(|unit| format!(" ({unit})")).unwrap_or_default();
    let who = match intent.next() {
        Next::Parked | Next::Abandoned => state.status().to_string(),
        _ => stage.lead.to_string(),
    };
    format!("[AIDLC] {} > {}{unit} {} -- {who}", phase_name(state, stage), stage.name, stage_bar(count))
}

/// An open gate's artifacts and options.
pub fn gate(intent: &Intent) {
    let state = &intent.state;
    let next = intent.next();
    match &next {
        Next::Gate { stage, at, gate } => submission(state, stage, at, gate),
        Next::Stale { places, .. } => {
            out::row(&[(out::BOLD, &"Stale, as their inputs changed: "), (out::PLAIN, &text::listed(places))])
        }
        _ => return,
    }
    let options = state.options(&next);
    let labels: Vec<_> = options.iter().map(|option| state.option_label(&next, option)).collect();
    let width = labels.iter().map(String::len).max().unwrap_or(0);
    for (number, (option, label)) in (1..).zip(options.iter().zip(labels)) {
        out::row(&[
            (out::PLAIN, &format!("  {number}. {label:<width$}  ")),
            (out::COMMAND, &remedies::command(&option.remedy())),
        ]);
    }
}

fn submission(state: &State, stage: &Stage, at: &Place, gate: &OpenGate) {
    out::row(&[(out::BOLD, &format!("Gate open: {}", gate_title(stage, at, gate.part)))]);
    if stage.delivers_changes(gate.part) {
        out::line("  the changes to the project, which `git aidlc diff` shows");
    }
    let folder = state.route.folder(stage, at.unit.as_ref());
    for path in gate.submission.artifacts.resolved(&folder).keys() {
        out::line(format!("  {path}"));
    }
    if let Some(summary) = &gate.summary {
        for line in summary.lines() {
            out::row(&[(out::DIM, &"  | "), (out::PLAIN, &line)]);
        }
    }
    if state.announces_as_is(at) {
        out::line("After one more request for changes, this gate will also offer Accept as-is.");
    }
}

/// Says what a jump will do.
pub fn jump(jump: &Jump) {
    match &jump.direction {
        Direction::Back => out::line(format!(
            "Going back to {}. Later stages keep their artifacts, and turn stale if their inputs change.",
            jump.stage.name
        )),
        Direction::Forward { skipped, lost_inputs: lost } => {
            out::line(format!("This jump skips: {}", text::listed(skipped)));
            lost_inputs(lost);
        }
    }
}

pub fn lost_inputs(lost: &[LostInput]) {
    for of_one_stage in lost.chunk_by(|one, other| one.stage == other.stage) {
        let inputs = text::listed(of_one_stage.iter().map(|lost| &lost.input));
        out::line(format!("  {} will lack {inputs}", of_one_stage[0].stage));
    }
}

/// After an event: how far the intent has come, counting the phase of `passed`, and what is next.
pub fn after(intent: &Intent, passed: Option<&Stage>) {
    let state = &intent.state;
    let next = intent.next();
    let count = state.stage_count();
    let overall = format!("{}/{} overall{}", count.done, count.total, skipped(count.skipped));
    let phase = passed.or(intent.cursor().map(|(stage, _)| stage)).map(|stage| {
        let count = state.count_stages(|other| other.phase == stage.phase);
        let name = phase_name(state, stage);
        format!(" | {}/{} {name} stages complete{}", count.done, count.total, skipped(count.skipped))
    });
    let coming = match &next {
        Next::Work { stage, at, .. } | Next::Gate { stage, at, .. } | Next::Stale { stage, at, .. } => {
            gate_title(stage, at, Part::Result)
        }
        Next::UnitDone(unit) => format!("merge this branch, as {unit} is finished"),
        Next::Parked | Next::Abandoned | Next::Done => format!("`{}`", remedies::command(&state.next_move(&next))),
    };
    out::line(format!("Progress: {overall}{}. Next: {coming}", phase.unwrap_or_default()));
    gate(intent);
}
