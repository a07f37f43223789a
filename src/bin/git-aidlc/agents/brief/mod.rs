//! `next`: everything that an agent needs for its next move, and nothing else.

mod code_first;
mod page;
mod text;
mod work;

use serde::Serialize;

pub use self::text::composer;
use git_aidlc::error::Result;
use git_aidlc::model::documents::plan::{Plan, Step, StepProgress};
use git_aidlc::model::engine::{Next, State};
use git_aidlc::model::names::{Place, Slug, UnitName};
use git_aidlc::model::text::{printable, shortened};
use git_aidlc::model::workflow::{ArtifactKind, Mode, Need, Part, Stage};
use git_aidlc::ops::inputs::{self, Input};
use git_aidlc::ops::questions;
use git_aidlc::{Intent, Workspace};

use crate::screens::remedies;

/// Says whose turn it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    Work,
    AwaitHuman,
    Parked,
    #[default]
    Done,
}

/// A brief holds an agent's next move twice: as fields for a program, and as text for the model.
#[derive(Debug, Default, Serialize)]
pub struct Brief {
    pub action: Move,
    pub stage: Option<Slug>,
    pub unit: Option<UnitName>,
    /// This says which of the stage's gates comes next.
    pub part: Option<Part>,
    pub agent: Option<Slug>,
    pub supports: Vec<Slug>,
    pub reviewer: Option<Slug>,
    pub mode: Option<Mode>,
    pub inputs: Vec<Input>,
    /// This is the folder of the newest scan of the code.
    #[serde(skip)]
    scan: Option<String>,
    /// The gate requires these files.
    pub produces: Vec<Output>,
    pub may_produce: Vec<Output>,
    pub writes_code: bool,
    /// This is the path of the approved plan, to which the steps belong.
    pub plan: Option<String>,
    pub steps: Vec<PlanStep>,
    pub options: Vec<&'static str>,
    /// This command ends the move.
    pub command: String,
    /// This is all of the above with the instructions, in Markdown.
    #[serde(rename = "brief")]
    pub text: String,
}

/// An output is a file that the stage writes.
#[derive(Debug, Serialize)]
pub struct Output {
    pub path: String,
    pub kind: ArtifactKind,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<String>,
}

/// This is a step of the approved plan, with how far it has come.
#[derive(Debug, Serialize)]
pub struct PlanStep {
    #[serde(flatten)]
    pub step: Step,
    pub state: StepProgress,
}

pub fn plan_steps(plan: &Plan) -> Vec<PlanStep> {
    plan.steps.iter().map(|step| PlanStep { step: step.clone(), state: plan.progress(step) }).collect()
}

/// Returns a paragraph with the answers for which the question files hold only a note.
fn private_answers(workspace: &Workspace, intent: &Intent) -> Result<Option<String>> {
    const MOST_CHARACTERS: usize = 3_000;
    let mut lines = Vec::new();
    for (question, answer) in questions::private_answers(workspace, intent)? {
        lines.push(printable(&format!("- {question} {answer}")));
    }
    if lines.is_empty() {
        return Ok(None);
    }
    let list = lines.join("\n");
    let list = shortened(&list, MOST_CHARACTERS);
    Ok(Some(format!("The person answered these in private. Act on them, and quote them in no file:\n\n{list}")))
}

impl Brief {
    /// Composes the brief for whatever comes next in the intent.
    pub fn of(workspace: &Workspace, intent: &Intent) -> Result<Self> {
        let state = &intent.state;
        let next = intent.next();
        let mut brief = match &next {
            Next::Work { stage, at, part } => Self::for_stage(workspace, state, stage, at, *part)?,
            Next::Gate { stage, at, gate } => {
                Self { action: Move::AwaitHuman, ..Self::for_stage(workspace, state, stage, at, gate.part)? }
            }
            Next::Stale { stage, at, .. } => {
                Self { action: Move::AwaitHuman, ..Self::for_stage(workspace, state, stage, at, Part::Result)? }
            }
            Next::Parked => {
                Self { action: Move::Parked, stage: intent.cursor().map(|(_, at)| at.stage), ..Self::default() }
            }
            Next::UnitDone(_) | Next::Done | Next::Abandoned => Self { unit: intent.unit.clone(), ..Self::default() },
        };
        brief.command = match brief.action {
            Move::Work => "git aidlc submit".into(),
            _ => remedies::command(&state.next_move(&next)),
        };
        brief.writes_code = state.allows_code_at(intent.cursor().as_ref());
        brief.options = state.options(&next).iter().map(|option| option.id()).collect();
        brief.text = text::compose(workspace, intent, &next, &brief)?;
        if let Some(answers) = private_answers(workspace, intent)? {
            brief.begin_with(&answers);
        }
        Ok(brief)
    }

    /// Composes the brief for running a stage by itself, such as a validation. That has no gate and moves nothing.
    pub fn isolated(workspace: &Workspace, intent: &Intent, stage: &Stage) -> Result<Self> {
        let unit = intent.cursor().and_then(|(_, at)| at.unit);
        let at = stage.place(unit.as_ref());
        let mut brief = Self::for_stage(workspace, &intent.state, stage, &at, Part::Result)?;
        brief.command = "git commit".into();
        brief.text = work::isolated(workspace, intent, stage, &at, &brief)?;
        Ok(brief)
    }

    /// Puts a paragraph above the title, where the agent reads it first.
    pub fn begin_with(&mut self, paragraph: &str) {
        self.text.insert_str(0, &format!("{paragraph}\n\n"));
    }

    /// Returns the instructions without their last part, for a caller that ends the move itself.
    pub fn without_ending(&self) -> &str {
        match self.text.rsplit_once(work::ENDING) {
            Some((work, _)) => work,
            None => &self.text,
        }
    }

    /// Fills in the fields that describe a stage.
    fn for_stage(workspace: &Workspace, state: &State, stage: &Stage, at: &Place, part: Part) -> Result<Self> {
        let scan = inputs::newest_scan(workspace, state)?;
        let mut brief = Self {
            action: Move::Work,
            stage: Some(stage.slug.clone()),
            unit: at.unit.clone(),
            part: Some(part),
            agent: Some(stage.lead.clone()),
            supports: stage.supports.clone(),
            reviewer: stage.reviewer.clone(),
            mode: Some(stage.mode_at(part, state.depth)),
            inputs: inputs::of_stage(workspace, state, stage, at, scan.as_deref()),
            scan,
            ..Self::default()
        };
        for artifact in stage.written_for(part) {
            let path = state.route.path(stage, artifact, at.unit.as_ref());
            let output = Output { path, kind: artifact.kind, sections: artifact.sections_at(state.depth).to_vec() };
            match state.need_for(stage, at, artifact) {
                Need::Owed => brief.produces.push(output),
                Need::WhereNeeded => brief.may_produce.push(output),
                Need::NotAsked => {}
            }
        }
        if let Some((path, plan)) = workspace.steps(state, stage, at)? {
            brief.steps = plan_steps(&plan);
            brief.plan = Some(path);
        }
        Ok(brief)
    }
}
