//! An intent's status, for a person.

use git_aidlc::Intent;
use git_aidlc::model::documents::plan::{Plan, StepProgress};
use git_aidlc::model::engine::{StageCount, State, Status};
use git_aidlc::model::names::{Branch, paths};
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::status::{Delivery, ForeignRecord, Overview};
use git_aidlc::ops::submit::gate_notes::gate_title;

use super::{foreign, out, progress, remedies};

const MOST_STEPS_SHOWN: usize = 40;

pub fn show(intent: &Intent, overview: &Overview, trunk: &Branch) {
    let state = &intent.state;
    let cursor = intent.cursor();
    show_settings(state);
    if let Some((stage, at)) = &cursor {
        let title = gate_title(stage, at, Part::Result);
        out::field("Phase", progress::phase_name(state, stage));
        out::field("Stage", format!("{} {title} ({})", stage.number, state.stage_state(stage, at, Some(at))));
    }
    show_progress(state.stage_count());
    show_phases(intent, cursor.map(|(stage, _)| stage));
    if let Some(plan) = &overview.plan {
        show_steps(plan);
    }
    if !overview.missing.is_empty() {
        out::field("Missing", text::listed(overview.missing.iter().map(|path| paths::name(path))));
    }
    if state.unsigned > 0 {
        show_unsigned(state);
    }
    if let Some(delivery) = &overview.delivery {
        show_delivery(delivery, trunk);
    }
    if overview.delivery != Some(Delivery::Merged) {
        progress::gate(intent);
        out::next_move(&overview.next_move);
    }
}

pub fn show_without_intent(records: &[ForeignRecord]) {
    out::line("This branch has no intent. `git aidlc intents` lists those on other branches.");
    for record in records {
        out::line("");
        foreign::heading(record);
    }
    out::next_command(if records.is_empty() { "git aidlc start \"TEXT\"" } else { "git aidlc inspect" });
}

/// One line for a status bar, given the stage of each of the other tools' records.
pub fn line_without_intent(foreign_stages: &[String]) -> String {
    match foreign_stages {
        [] => "[AIDLC] no intent".into(),
        [stage] => text::printable(&format!("[AIDLC] {stage} (read from files, unproven)")),
        stages => format!("[AIDLC] {} records (read from files, unproven)", stages.len()),
    }
}

fn show_unsigned(state: &State) {
    let mut decisions: Vec<_> = state.latest_unsigned.iter().map(|decision| text::shortened(decision, 50)).collect();
    if state.unsigned > decisions.len() {
        decisions.insert(0, "…".into());
    }
    out::field("Unsigned", format!("{}: {}", text::counted(state.unsigned, "decision"), decisions.join("; ")));
}

fn show_delivery(delivery: &Delivery, trunk: &Branch) {
    match delivery {
        Delivery::Unsigned => {}
        Delivery::Merged => out::field("Merged", format!("into {trunk}")),
        Delivery::Signed => out::field("Signed", "and `verify` passes"),
        Delivery::Stale(obstacle) => out::field("Unsigned", format!("as it stands: {}", remedies::message(obstacle))),
        Delivery::Insufficient(obstacle) => out::field("Blocked", remedies::message(obstacle)),
        Delivery::Unchecked { cause } => out::field("Unproven", format!("its signature can't be checked: {cause}")),
    }
}

fn show_settings(state: &State) {
    let route = &state.route;
    let adopted = if route.adopted { ", adopted with its code" } else { "" };
    out::field("Project", text::shortened(state.description.lines().next().unwrap_or_default(), 100));
    out::field("Intent", format!("{} ({}{adopted})", route.label, route.workflow.title));
    if route.imported {
        out::field("Imported", format!("from {}", route.root));
    }
    let levels = format!("depth {}, test strategy {}", state.depth, state.test_strategy);
    match &state.scope {
        Some(scope) => out::field("Scope", format!("{scope}, {levels}")),
        None => out::field("Settings", levels),
    }
    if state.status() != Status::Running {
        out::field("Status", state.status());
    }
}

fn show_progress(StageCount { done, skipped, total }: StageCount) {
    if skipped == 0 {
        out::field("Progress", format!("{done}/{total} stages ({}%)", percent(done, total)));
    } else {
        out::field("Progress", format!("{done}/{total} stages done{}", progress::skipped(skipped)));
    }
}

fn percent(done: usize, total: usize) -> usize {
    (done * 100).checked_div(total).unwrap_or(100)
}

fn show_phases(intent: &Intent, current: Option<&Stage>) {
    let phases = &intent.state.route.workflow.phases;
    let width = phases.iter().map(|phase| phase.name.len()).max().unwrap_or(0);
    out::line("");
    for phase in phases {
        let count = intent.state.count_stages(|stage| stage.phase == phase.slug);
        let style = match current {
            _ if count.total == 0 => continue,
            Some(stage) if stage.phase == phase.slug => out::NOTICE,
            _ if count.done == count.total => out::GOOD,
            _ => out::DIM,
        };
        out::row(&[
            (out::PLAIN, &format!("  {:<width$} ", phase.name.to_uppercase())),
            (style, &progress::stage_bar(count)),
        ]);
    }
    out::line("");
}

fn show_steps(plan: &Plan) {
    let done = plan.steps.iter().filter(|step| step.done).count();
    out::field("Steps", format!("{done}/{} ({}%)", plan.steps.len(), percent(done, plan.steps.len())));
    let shown = plan.steps.iter().filter(|step| plan.steps.len() <= MOST_STEPS_SHOWN || !step.done);
    for step in shown.take(MOST_STEPS_SHOWN) {
        let progress = plan.progress(step);
        let style = if progress == StepProgress::Done { out::GOOD } else { out::PLAIN };
        out::row(&[
            (style, &format!("  {:<12}", progress.to_string())),
            (out::PLAIN, &format!("{} {}", step.id, text::shortened(&step.title, 70))),
        ]);
    }
}
