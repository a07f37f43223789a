//! `next`: everything that an agent needs for its next move, and nothing else.

mod context;
mod page;
mod text;
mod work;

use serde::Serialize;

pub use self::text::composer;
use git_aidlc::error::Result;
use git_aidlc::model::documents::plan::{Plan, Step, StepProgress};
use git_aidlc::model::engine::{Next, State};
use git_aidlc::model::names::{Place, Slug, UnitName};
use git_aidlc::model::workflow::{Artifact, ArtifactKind, Mode, Part, Stage};
use git_aidlc::ops::questions;
use git_aidlc::store::{Intent, Workspace};

use crate::screens::remedies;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    Work,
    AwaitHuman,
    Parked,
    #[default]
    Done,
}

#[derive(Debug, Default, Serialize)]
pub struct Brief {
    pub action: Move,
    pub stage: Option<Slug>,
    pub unit: Option<UnitName>,
    /// Which of the stage's gates comes next.
    pub part: Option<Part>,
    pub agent: Option<Slug>,
    pub supports: Vec<Slug>,
    pub reviewer: Option<Slug>,
    pub mode: Option<Mode>,
    pub inputs: Vec<Input>,
    /// The folder of the newest scan of the code.
    #[serde(skip)]
    scan: Option<String>,
    /// What this gate requires.
    pub produces: Vec<Output>,
    pub may_produce: Vec<Output>,
    pub writes_code: bool,
    /// The approved plan, and its steps.
    pub plan: Option<String>,
    pub steps: Vec<PlanStep>,
    pub options: Vec<&'static str>,
    /// The command that ends this move.
    pub command: String,
    /// All of the above with the instructions, in Markdown.
    pub brief: String,
}

#[derive(Debug, Serialize)]
pub struct Input {
    pub path: String,
    pub exists: bool,
    pub required: bool,
}

#[derive(Debug, Serialize)]
pub struct Output {
    pub path: String,
    pub kind: ArtifactKind,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct PlanStep {
    #[serde(flatten)]
    pub step: Step,
    pub state: StepProgress,
}

pub fn plan_steps(plan: &Plan) -> Vec<PlanStep> {
    plan.steps.iter().map(|step| PlanStep { step: step.clone(), state: plan.progress(step) }).collect()
}

/// The question files hold only a note in place of these.
fn private_answers(workspace: &Workspace, intent: &Intent) -> Result<String> {
    const MOST_CHARACTERS: usize = 3_000;
    let answers = questions::private_answers(workspace, intent)?;
    if answers.is_empty() {
        return Ok(String::new());
    }
    let lines: Vec<_> = answers
        .iter()
        .map(|(question, answer)| git_aidlc::model::text::printable(&format!("- {question} {answer}")))
        .collect();
    let list = lines.join("\n");
    Ok(format!(
        "The person answered these in private. Act on them, and quote them in no file:\n\n{}\n\n",
        git_aidlc::model::text::shortened(&list, MOST_CHARACTERS)
    ))
}

impl Brief {
    pub fn of(workspace: &Workspace, intent: &Intent) -> Result<Self> {
        let (state, next) = (&intent.state, intent.next());
        let mut brief = match &next {
            Next::Work { stage, at, part } => {
                Self { command: "git aidlc submit".into(), ..Self::at(workspace, state, stage, at, *part)? }
            }
            Next::Gate { stage, at, gate } => {
                Self { action: Move::AwaitHuman, ..Self::at(workspace, state, stage, at, gate.part)? }
            }
            Next::Stale { stage, at, .. } => {
                Self { action: Move::AwaitHuman, ..Self::at(workspace, state, stage, at, Part::Result)? }
            }
            Next::Parked => {
                Self { action: Move::Parked, stage: intent.cursor().map(|(_, at)| at.stage), ..Self::default() }
            }
            Next::UnitDone(_) | Next::Done | Next::Abandoned => Self { unit: intent.unit.clone(), ..Self::default() },
        };
        if brief.command.is_empty() {
            brief.command = remedies::command(&state.next_move(&next));
        }
        brief.writes_code = state.allows_code_at(intent.cursor().as_ref());
        brief.options = state.options(&next).iter().map(|option| option.id()).collect();
        brief.brief = text::compose(workspace, intent, &next, &brief)?;
        brief.brief.insert_str(0, &private_answers(workspace, intent)?);
        Ok(brief)
    }

    /// For running any stage by itself, such as a validation: it has no gate and moves nothing.
    pub fn isolated(workspace: &Workspace, intent: &Intent, stage: &Stage) -> Result<Self> {
        let state = &intent.state;
        let at = stage.place(intent.cursor().and_then(|(_, at)| at.unit).as_ref());
        let mut brief = Self { command: "git commit".into(), ..Self::at(workspace, state, stage, &at, Part::Result)? };
        brief.brief = work::isolated(workspace, intent, stage, &at, &brief)?;
        Ok(brief)
    }

    /// The instructions without their last part, for a caller that ends the move itself.
    pub fn without_ending(&self) -> &str {
        self.brief.rsplit_once(work::ENDING).map_or(&self.brief, |(work, _)| work)
    }

    fn at(workspace: &Workspace, state: &State, stage: &Stage, at: &Place, part: Part) -> Result<Self> {
        let artifacts = if part == Part::Plan { &stage.plan } else { &stage.produces };
        let outputs = |is_wanted: &dyn Fn(&&Artifact) -> bool| {
            let output = |artifact| Output {
                path: state.route.path(stage, artifact, at.unit.as_ref()),
                kind: artifact.kind,
                sections: artifact.sections.clone(),
            };
            artifacts.iter().filter(is_wanted).map(output).collect()
        };
        let plan = workspace.steps(state, stage, at)?;
        let scan = context::newest_scan(workspace, state)?;
        Ok(Self {
            action: Move::Work,
            stage: Some(stage.slug.clone()),
            unit: at.unit.clone(),
            part: Some(part),
            agent: Some(stage.lead.clone()),
            supports: stage.supports.clone(),
            reviewer: stage.reviewer.clone(),
            mode: Some(stage.mode),
            inputs: context::inputs(workspace, state, stage, at, scan.as_deref()),
            scan,
            produces: outputs(&|artifact| artifact.is_owed_by(state.unit_kind(at))),
            may_produce: outputs(&|artifact| artifact.optional && artifact.suits(state.unit_kind(at))),
            steps: plan.as_ref().map(|(_, plan)| plan_steps(plan)).unwrap_or_default(),
            plan: plan.map(|(path, _)| path),
            ..Self::default()
        })
    }
}
