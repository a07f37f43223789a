//! A composed route, saved as a scope of the team's own.

use crate::error::{Context, Error, Result};
use crate::git::Edit;
use crate::model::engine::{RouteChange, State};
use crate::model::names::{Slug, layout};
use crate::model::remedy::Help;
use crate::model::workflow::{Scope, Stage};
use crate::store::Workspace;

pub fn file(workspace: &Workspace, state: &State, change: &RouteChange, name: Slug) -> Result<Edit> {
    let (route, path) = (&state.route, format!("{}/scopes/{name}.yaml", layout::SETTINGS));
    if workspace.catalog()?.scope(&route.workflow, &name).is_ok() || workspace.repo.exists(&path) {
        return Err(Error::refused(format!("there is already a scope {name}")).help(Help::ChooseAnotherScopeName));
    }
    // What this project ruled out may suit the next one.
    let is_in = |stage: &&Stage| {
        !stage.is_automatic() && (state.runs_after(change, stage) || route.dropped.contains(&stage.slug))
    };
    let scope = Scope {
        name,
        workflow: route.workflow.name.clone(),
        description: format!("Composed for {}", route.label),
        depth: state.depth,
        test_strategy: Some(state.test_strategy),
        keywords: Vec::new(),
        stages: route.stages().iter().filter(is_in).map(|stage| stage.slug.clone()).collect(),
    };
    let yaml = serde_yaml::to_string(&scope).could_not("write the scope")?;
    Ok((path, Some(workspace.repo.store(yaml)?)))
}
