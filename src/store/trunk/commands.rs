//! The commands that `submit` runs before a gate opens.
//!
//! They run with the rights of whoever submits, and a route or a working tree may be a stranger's. So only the
//! trunk says what they are.

use itertools::Itertools;

use crate::error::Result;
use crate::model::workflow::{Catalog, Part, Route, Stage, Workflow};
use crate::store::Workspace;

#[derive(Default)]
pub struct GateCommands {
    pub to_run: Vec<String>,
    /// Those that only the route or this working tree's policy asks for.
    pub not_on_trunk: Vec<String>,
}

impl Workspace {
    /// Fails where the trunk's settings are broken, since a check of the team's might then be left out.
    pub fn gate_commands(&self, route: &Route, stage: &Stage, part: Part) -> Result<GateCommands> {
        if part == Part::Plan {
            return Ok(GateCommands::default());
        }
        let policy = self.trunk_policy()?.unwrap_or_default();
        let workflow = match self.trunk_workflow(route) {
            Ok(workflow) => workflow,
            // A pinned stage that asks for nothing is not held up by a later slip in its workflow.
            Err(_) if stage.commands.is_empty() => None,
            Err(broken) => return Err(broken.help(format!("have that corrected on {}", self.trunk))),
        };
        let mut vouched = stage.clone();
        vouched.commands = match &workflow {
            Some(workflow) => stage_commands(workflow, stage),
            None => Vec::new(),
        };
        let to_run = policy.commands_for(&vouched, part);
        let asked = self.own_policy.commands_for(stage, part);
        let not_on_trunk = asked.into_iter().filter(|command| !to_run.contains(command)).unique().collect();
        Ok(GateCommands { to_run, not_on_trunk })
    }

    /// The trunk's present definition of the route's workflow, if that could have commands.
    fn trunk_workflow(&self, route: &Route) -> Result<Option<Workflow>> {
        // The built-in workflows have no commands, so most projects are spared reading one.
        let Some(files) = self.trunk_settings()? else { return Ok(None) };
        let [workflows, _scopes] = Catalog::FOLDERS;
        if files.folder(workflows)?.is_none() {
            return Ok(None);
        }
        let catalog = self.trunk_catalog()?;
        if !catalog.workflow_names().contains(&route.workflow.name.to_string()) {
            return Ok(None);
        }
        catalog.workflow(&route.workflow.name).map(Some)
    }
}

/// Where the trunk has renamed the stage since the route was pinned, the commands that it still has count.
fn stage_commands(on_trunk: &Workflow, pinned: &Stage) -> Vec<String> {
    if let Some(stage) = on_trunk.stages.iter().find(|stage| stage.slug == pinned.slug) {
        return stage.commands.clone();
    }
    let is_on_trunk = |command: &&String| on_trunk.stages.iter().any(|stage| stage.commands.contains(command));
    pinned.commands.iter().filter(is_on_trunk).cloned().collect()
}
