//! The form for a person.

use git_aidlc::error::Result;
use git_aidlc::model::documents::plan::{Plan, StepProgress};
use git_aidlc::model::engine::{State, Status};
use git_aidlc::model::names::paths;
use git_aidlc::model::text;
use git_aidlc::model::workflow::{Part, Stage};
use git_aidlc::ops::submit::gate_notes::gate_title;
use git_aidlc::proof::delivery::Delivery;
use git_aidlc::store::{Intent, Workspace};
use itertools::Itertools;

use super::{out, progress};
use crate::screens::remedies;

const MOST_STEPS_SHOWN: usize = 40;

pub fn show(workspace: &Workspace, intent: &Intent) -> Result<()> {
    let (state, cursor) = (&intent.state, intent.cursor());
    show_settings(state);
    if let Some((stage, at)) = &cursor {
        let (title, mark) = (gate_title(stage, at, Part::Result), state.stage_state(stage, at, Some(at)));
        out::field("Phase", progress::phase_name(state, stage));
        out::field("Stage", format!("{} {title} ({mark})", stage.number));
    }
    let (done, total) = state.stages_passed();
    out::field("Progress", format!("{done}/{total} stages ({}%)", percent(done, total)));
    show_phases(intent, cursor.as_ref().map(|(stage, _)| *stage));
    if let Some((stage, at)) = &cursor
        && let Some((_, plan)) = workspace.steps(state, stage, at)?
    {
        show_steps(&plan);
    }
    let missing = workspace.missing_artifacts(intent);
    if !missing.is_empty() {
        out::field("Missing", text::listed(missing.iter().map(|path| paths::name(path))));
    }
    if state.unsigned > 0 {
        let latest = state.latest_unsigned.iter().map(|decision| text::shortened(decision, 50));
        let earlier = (state.unsigned > state.latest_unsigned.len()).then_some("…".into());
        let count = text::counted(state.unsigned, "decision");
        out::field("Unsigned", format!("{count}: {}", earlier.into_iter().chain(latest).join("; ")));
    }
    let delivery = Delivery::of(workspace, intent)?;
    match &delivery {
        Some(Delivery::Merged) => {
            out::field("Merged", format!("into {}", workspace.trunk));
            return Ok(());
        }
        Some(Delivery::Signed) => out::field("Signed", "and `verify` passes"),
        Some(Delivery::Stale(obstacle)) => {
            out::field("Unsigned", format!("as it stands: {}", remedies::message(obstacle)))
        }
        Some(Delivery::Insufficient(obstacle)) => out::field("Blocked", remedies::message(obstacle)),
        Some(Delivery::Unchecked { cause }) => {
            out::field("Unproven", format!("its signature can't be checked: {cause}"))
        }
        Some(Delivery::Unsigned) | None => {}
    }
    progress::gate(intent);
    out::next_move(&Delivery::next_move(delivery.as_ref(), intent));
    Ok(())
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

fn percent(done: usize, total: usize) -> usize {
    (done * 100).checked_div(total).unwrap_or(100)
}

fn show_phases(intent: &Intent, current: Option<&Stage>) {
    let phases = &intent.state.route.workflow.phases;
    let width = phases.iter().map(|phase| phase.name.len()).max().unwrap_or(0);
    out::line("");
    for phase in phases {
        let (done, total) = intent.state.tally(|stage| stage.phase == phase.slug);
        let style = match current {
            _ if total == 0 => continue,
            Some(stage) if stage.phase == phase.slug => out::NOTICE,
            _ if done == total => out::GOOD,
            _ => out::DIM,
        };
        out::row(&[
            (out::PLAIN, &format!("  {:<width$} ", phase.name.to_uppercase())),
            (style, &progress::bar(done, total)),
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
