//! The plan that a stage works through, and ticking its steps.

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::model::documents::plan::{self, Plan};
use crate::model::engine::State;
use crate::model::finding::Rule;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Place;
use crate::model::remedy::Remedy;
use crate::model::text;
use crate::model::workflow::Stage;
use crate::store::{Intent, Workspace};

impl Intent {
    /// The path of the current stage's plan, or else of the latest approved one.
    pub fn plan_to_tick(&self) -> Result<String> {
        let state = &self.state;
        let current = self.cursor().filter(|(stage, at)| state.route.steps_path(stage, at.unit.as_ref()).is_some());
        let path = match current {
            Some((stage, at)) => state.steps_path(stage, &at),
            None => state.places().filter_map(|(stage, at)| state.steps_path(stage, &at)).last(),
        };
        path.ok_or_else(|| self.refusal("no plan is approved yet, so there is nothing to tick").by_rule(Rule::Checkbox))
    }
}

impl Workspace {
    /// The approved plan that the stage works through, with the ticks of the working tree.
    pub fn steps(&self, state: &State, stage: &Stage, at: &Place) -> Result<Option<(String, Plan)>> {
        let Some(path) = state.steps_path(stage, at) else { return Ok(None) };
        let committed = || self.committed().read_text(&path, TEXT_ARTIFACT);
        let content = self.read_text(&path)?.map_or_else(committed, |content| Ok(Some(content)))?.unwrap_or_default();
        let plan = parse(&path, &content)?;
        Ok(Some((path, plan)))
    }

    /// Ticks and stages steps of the plan at `path`, and returns how many stay open.
    pub fn tick(&self, path: &str, names: &[impl Display]) -> Result<usize> {
        let bytes = self
            .repo
            .read_file(path, TEXT_ARTIFACT)?
            .ok_or_else(|| Error::refused(format!("{path} is gone")).help(Remedy::RestoreFile { path: path.into() }))?;
        // Read as it is, so that a byte order mark and the line ends stay.
        let mut content = String::from_utf8(bytes)
            .map_err(|_| Error::refused(format!("{path} is not UTF-8")).help("save it as UTF-8"))?;
        let plan = parse(path, &content)?;
        for name in names {
            let open = || text::shortened(&text::listed(plan.open().map(|step| &step.id)), 200).into_owned();
            let step = plan.find(&name.to_string()).ok_or_else(|| {
                Error::refused(format!("{path} has no step {name}")).help(format!("its open steps are: {}", open()))
            })?;
            content = plan::tick(&content, &step.id).unwrap_or(content);
        }
        self.repo.write_file(path, &content)?;
        self.repo.stage(&[path.into()])?;
        Ok(Plan::parse(&content).map_or(0, |plan| plan.open().count()))
    }
}

fn parse(path: &str, content: &str) -> Result<Plan> {
    Plan::parse(content)
        .map_err(|problem| Error::refused(format!("{path}: {}", problem.message)).help("split the plan"))
}
