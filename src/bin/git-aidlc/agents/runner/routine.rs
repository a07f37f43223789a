//! What the runner does around a workflow's stages: `rules/runner/<workflow>.yaml`.

use std::collections::BTreeMap;

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::model::engine::State;
use git_aidlc::model::names::{Slug, layout};
use git_aidlc::model::workflow::Stage;
use git_aidlc::model::yaml;
use serde::{Deserialize, Serialize};

/// What the runner adds to one stage. A stage that the file leaves out gets nothing added.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Routine {
    /// This names a file in the stage's folder for the person's own draft.
    pub draft: Option<String>,
    /// These are done before the stage's first submission.
    pub before: Vec<Chore>,
    /// A second agent checks the artifacts before they are submitted.
    pub validate: bool,
}

/// A chore names a stage off the route, which is run by itself, or else a prompt in `rules/runner/`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Chore(pub Slug);

impl Routine {
    pub fn of(workspace: &Workspace, state: &State, stage: &Stage) -> Result<Self> {
        let path = format!("runner/{}.yaml", state.route.workflow.name);
        let Some(text) = workspace.rule_text(&path)? else { return Ok(Self::default()) };
        let mut routines: BTreeMap<Slug, Self> = yaml::parse(&format!("{}/{path}", layout::RULES), text.as_bytes())?;
        let mut routine = routines.remove(&stage.slug).unwrap_or_default();
        // A stage on the route gets its own turn, so it is not done as a chore too.
        routine.before.retain(|Chore(name)| !state.on_route.contains(name));
        Ok(routine)
    }
}
