use clap::Args;
use serde_json::{Value, json};

use crate::brief::plan_steps;
use crate::cli::{Which, damage, foreign, out, progress};
use crate::documents::plan::{Plan, Progress};
use crate::engine::{StageState, Status as IntentStatus};
use crate::error::{Error, Result};
use crate::import::Survey;
use crate::intent::gate_notes::gate_title;
use crate::intent::{Intent, Workspace};
use crate::names::layout::SETTINGS;
use crate::names::{Place, paths};
use crate::repo::Repo;
use crate::text;
use crate::workflow::{Part, Stage};

const MOST_STEPS_SHOWN: usize = 40;

/// Show where the intent stands
#[derive(Args)]
pub struct Status {
    /// Print one line, for a status bar
    #[arg(long, conflicts_with = "json")]
    line: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Status {
    pub fn run(self) -> Result<()> {
        let workspace = match Workspace::open() {
            Ok(workspace) => workspace,
            Err(error) => return self.before_init(error),
        };
        let Some(intent) = workspace.find_intent(self.which.intent.as_deref())? else {
            return self.without_intent(&workspace.repo);
        };
        if self.line {
            out::line(progress::line(&intent));
            return Ok(());
        }
        damage::show(&workspace, &intent);
        if self.json { out::json(&as_json(&workspace, &intent)?) } else { show(&workspace, &intent) }
    }

    /// Another tool's record needs no set-up to be shown.
    fn before_init(&self, error: Error) -> Result<()> {
        let repo = Repo::discover()?;
        let is_foreign = !repo.exists(SETTINGS)
            && self.which.intent.is_none()
            && !foreign::waiting(&repo, |_, _, _| Ok(()))?.is_empty();
        if is_foreign { self.without_intent(&repo) } else { Err(error) }
    }

    fn without_intent(&self, repo: &Repo) -> Result<()> {
        if self.line {
            out::line(match &foreign::waiting(repo, Survey::stage)?[..] {
                [] => "[AIDLC] no intent".into(),
                [stage] => text::printable(&format!("[AIDLC] {stage} (read from files, unproven)")),
                stages => format!("[AIDLC] {} records (read from files, unproven)", stages.len()),
            });
            return Ok(());
        }
        let records = foreign::waiting(repo, Survey::summary)?;
        if self.json {
            return out::json(&json!({"intent": null, "status": null, "phase": null, "stage": null, "unit": null,
                "done": 0, "total": 0, "stages": [], "unproven_records": records}));
        }
        out::line("This branch has no intent. `git aidlc intents` lists those on other branches.");
        for record in &records {
            out::line("");
            foreign::heading(record);
        }
        out::next_command(if records.is_empty() { "git aidlc start \"TEXT\"" } else { "git aidlc inspect" });
        Ok(())
    }
}

fn as_json(workspace: &Workspace, intent: &Intent) -> Result<Value> {
    let (state, route) = (&intent.state, &intent.state.route);
    let cursor = intent.cursor();
    let at = cursor.as_ref().map(|(_, at)| at);
    let row = |stage: &Stage, place: &Place, mark: StageState| {
        json!({"number": stage.number, "slug": stage.slug, "name": stage.name, "phase": stage.phase, "unit": place.unit,
               "rejections": state.progress(place).rejections, "state": mark})
    };
    let mut stages: Vec<_> = state
        .places()
        .map(|(stage, place)| (stage, row(stage, &place, state.stage_state(stage, &place, at))))
        .collect();
    for dropped in route.stages().iter().filter(|stage| {
        !state.is_on_route(stage) && (route.dropped.contains(&stage.slug) || route.execute.contains(&stage.slug))
    }) {
        let position = |stage: &Stage| route.workflow.position(&stage.slug);
        let index = stages.iter().position(|(stage, _)| position(stage) > position(dropped)).unwrap_or(stages.len());
        stages.insert(index, (dropped, row(dropped, &dropped.place(None), StageState::Skipped)));
    }
    let plan = cursor.as_ref().map(|(stage, at)| workspace.steps(state, stage, at)).transpose()?.flatten();
    let (done, total) = state.stages_passed();
    Ok(json!({
        "intent": {"id": route.intent, "label": route.label, "record": intent.record, "workflow": route.workflow.name, "scope": state.scope,
                   "depth": state.depth, "test_strategy": state.test_strategy, "description": state.description, "project": route.project,
                   "target": route.target, "adopted": route.adopted, "imported_from": route.imported.then_some(&route.root)},
        "status": state.status(),
        "phase": cursor.as_ref().map(|(stage, _)| &stage.phase),
        "stage": at.map(|at| &at.stage),
        "unit": at.and_then(|at| at.unit.as_ref()),
        "done": done,
        "total": total,
        "stages": stages.into_iter().map(|(_, row)| row).collect::<Vec<_>>(),
        "units": state.units,
        "autonomy": state.autonomy,
        "missing": workspace.missing_artifacts(intent),
        "steps": plan.map(|(_, plan)| plan_steps(&plan)).unwrap_or_default(),
        "unsigned": state.unsigned,
        "next": intent.next_command(),
    }))
}

fn show(workspace: &Workspace, intent: &Intent) -> Result<()> {
    let (state, route) = (&intent.state, &intent.state.route);
    let cursor = intent.cursor();
    out::field("Project", text::shortened(state.description.lines().next().unwrap_or_default(), 100));
    out::field(
        "Intent",
        format!(
            "{} ({}{})",
            route.label,
            route.workflow.title,
            if route.adopted { ", adopted with its code" } else { "" }
        ),
    );
    if route.imported {
        out::field("Imported", format!("from {}", route.root));
    }
    let scope = state.scope.as_ref().map(|scope| format!("{scope}, ")).unwrap_or_default();
    out::field(
        if scope.is_empty() { "Settings" } else { "Scope" },
        format!("{scope}depth {}, test strategy {}", state.depth, state.test_strategy),
    );
    if state.status() != IntentStatus::Running {
        out::field("Status", state.status());
    }
    if let Some((stage, at)) = &cursor {
        out::field("Phase", progress::phase_name(state, stage));
        out::field(
            "Stage",
            format!(
                "{} {} ({})",
                stage.number,
                gate_title(stage, at, Part::Result),
                state.stage_state(stage, at, Some(at))
            ),
        );
    }
    let (done, total) = state.stages_passed();
    out::field("Progress", format!("{done}/{total} stages ({}%)", percent(done, total)));
    show_phases(intent, cursor.as_ref().map(|(stage, _)| *stage));
    if let Some((_, plan)) = cursor.as_ref().map(|(stage, at)| workspace.steps(state, stage, at)).transpose()?.flatten()
    {
        show_steps(&plan);
    }
    let missing = workspace.missing_artifacts(intent);
    if !missing.is_empty() {
        out::field("Missing", text::listed(missing.iter().map(|path| paths::name(path))));
    }
    if state.unsigned > 0 {
        let earlier = if state.unsigned > state.latest_unsigned.len() { "…, " } else { "" };
        out::field(
            "Unsigned",
            format!("{}: {earlier}{}", text::counted(state.unsigned, "decision"), text::listed(&state.latest_unsigned)),
        );
    }
    progress::gate(intent);
    out::next_command(intent.next_command());
    Ok(())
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
        let style = if progress == Progress::Done { out::GOOD } else { out::PLAIN };
        out::row(&[
            (style, &format!("  {:<12}", progress.to_string())),
            (out::PLAIN, &format!("{} {}", step.id, text::shortened(&step.title, 70))),
        ]);
    }
}
