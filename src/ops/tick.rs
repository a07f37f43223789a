//! The plan that a stage works through, and ticking its steps.

use std::fmt::Display;

use crate::error::{Error, Result};
pub use crate::format::trailers::STEP as STEP_TRAILER;
use crate::model::documents::plan::{self, Plan};
use crate::model::engine::State;
use crate::model::finding::Rule;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Place;
use crate::model::remedy::Remedy;
use crate::model::text;
use crate::model::workflow::Stage;
use crate::store::{Intent, Workspace};

/// Says how a plan stands once steps of it have been ticked.
pub struct Ticked {
    /// This many steps are still open.
    pub open_steps: usize,
}

/// Ticks the named steps of the approved plan and stages it, for the commit that finishes those steps.
pub fn tick(workspace: &Workspace, intent: &Intent, names: &[impl Display]) -> Result<Ticked> {
    let open_steps = workspace.tick(&plan_to_tick(intent)?, names)?;
    Ok(Ticked { open_steps })
}

/// Returns the path of the current stage's plan, or else of the latest approved one.
fn plan_to_tick(intent: &Intent) -> Result<String> {
    let state = &intent.state;
    let path = match intent.cursor() {
        Some((stage, at)) if state.route.steps_path(stage, at.unit.as_ref()).is_some() => state.steps_path(stage, &at),
        _ => state.places().filter_map(|(stage, at)| state.steps_path(stage, &at)).last(),
    };
    path.ok_or_else(|| intent.refusal("no plan is approved yet, so there is nothing to tick").by_rule(Rule::Checkbox))
}

impl Workspace {
    /// Returns the path of the approved plan that the stage works through, and that plan with the ticks of the
    /// working tree.
    pub fn steps(&self, state: &State, stage: &Stage, at: &Place) -> Result<Option<(String, Plan)>> {
        let Some(path) = state.steps_path(stage, at) else { return Ok(None) };
        let content = match self.read_text(&path)? {
            Some(content) => content,
            // A plan that is gone altogether has no steps. The rule about approved artifacts reports the loss.
            None => self.committed().read_text(&path, TEXT_ARTIFACT)?.unwrap_or_default(),
        };
        let plan = parse(&path, &content)?;
        Ok(Some((path, plan)))
    }

    /// Ticks and stages steps of the plan at `path`, and returns how many stay open.
    pub fn tick(&self, path: &str, names: &[impl Display]) -> Result<usize> {
        // The bytes are read as they are, so that a byte order mark and the line ends stay.
        let Some(bytes) = self.repo.read_file(path, TEXT_ARTIFACT)? else {
            return Err(Error::refused(format!("{path} is gone")).help(Remedy::RestoreFile { path: path.into() }));
        };
        let Ok(mut content) = String::from_utf8(bytes) else {
            return Err(Error::refused(format!("{path} is not UTF-8")).help("save it as UTF-8"));
        };
        let plan = parse(path, &content)?;
        for name in names {
            let Some(step) = plan.find(&name.to_string()) else {
                let open = text::listed(plan.open().map(|step| &step.id));
                let help = format!("its open steps are: {}", text::shortened(&open, 200));
                return Err(Error::refused(format!("{path} has no step {name}")).help(help));
            };
            if let Some(ticked) = plan::tick(&content, &step.id) {
                content = ticked;
            }
        }
        self.repo.write_file(path, &content)?;
        self.repo.stage(&[path.into()])?;
        Ok(parse(path, &content)?.open().count())
    }
}

fn parse(path: &str, content: &str) -> Result<Plan> {
    Plan::parse(content)
        .map_err(|problem| Error::refused(format!("{path}: {}", problem.message)).help("split the plan"))
}
