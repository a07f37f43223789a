//! Tells a person where an intent stands.

use git_aidlc::model::engine::{Next, State};
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::store::Intent;

use super::out;
use crate::screens::remedies;

pub fn bar(done: usize, total: usize) -> String {
    let filled = (done * 10).checked_div(total).unwrap_or(0);
    format!("[{}{}] {done}/{total}", "▓".repeat(filled), "░".repeat(10 - filled))
}

pub fn phase_name(state: &State, stage: &Stage) -> String {
    state
        .route
        .workflow
        .phase_of(stage)
        .map_or_else(|| stage.phase.to_string(), |phase| phase.name.clone())
        .to_uppercase()
}

/// One line for a status bar.
pub fn line(intent: &Intent) -> String {
    let state = &intent.state;
    let Some((stage, at)) = intent.cursor() else {
        let (done, total) = state.stages_passed();
        return format!("[AIDLC] {} {} {}", state.route.label, state.status(), bar(done, total));
    };
    let (done, total) = state.tally(|other| other.phase == stage.phase);
    let unit = at.unit.map(|unit| format!(" ({unit})")).unwrap_or_default();
    let who = match intent.next() {
        Next::Parked | Next::Abandoned => state.status().to_string(),
        _ => stage.lead.to_string(),
    };
    format!("[AIDLC] {} > {}{unit} {} -- {who}", phase_name(state, stage), stage.name, bar(done, total))
}

/// An open gate's artifacts and options.
pub fn gate(intent: &Intent) {
    let (state, next) = (&intent.state, intent.next());
    match &next {
        Next::Gate { stage, at, gate } => {
            out::row(&[(out::BOLD, &format!("Gate open: {}", gate_title(stage, at, gate.part)))]);
            if stage.delivers_changes(gate.part) {
                out::line("  the changes to the project, which `git aidlc diff` shows");
            }
            gate.submission
                .artifacts
                .resolved(&state.route.folder(stage, at.unit.as_ref()))
                .keys()
                .for_each(|path| out::line(format!("  {path}")));
            gate.summary
                .iter()
                .flat_map(|summary| summary.lines())
                .for_each(|line| out::row(&[(out::DIM, &"  | "), (out::PLAIN, &line)]));
            if state.announces_as_is(at) {
                out::line("After one more request for changes, this gate will also offer Accept as-is.");
            }
        }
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

/// After an event: how far the intent has come, counting the phase of `passed`, and what is next.
pub fn after(intent: &Intent, passed: Option<&Stage>) {
    let (state, next) = (&intent.state, intent.next());
    let (done, total) = state.stages_passed();
    let phase = passed.or(intent.cursor().map(|(stage, _)| stage)).map(|stage| {
        let (done, total) = state.tally(|other| other.phase == stage.phase);
        format!(" | {done}/{total} {} stages complete", phase_name(state, stage))
    });
    let coming = match &next {
        Next::Work { stage, at, .. } | Next::Gate { stage, at, .. } | Next::Stale { stage, at, .. } => {
            gate_title(stage, at, Part::Result)
        }
        Next::UnitDone(unit) => format!("merge this branch, as {unit} is finished"),
        Next::Parked | Next::Abandoned | Next::Done => format!("`{}`", remedies::command(&state.next_move(&next))),
    };
    out::line(format!("Progress: {done}/{total} overall{}. Next: {coming}", phase.unwrap_or_default()));
    gate(intent);
}
