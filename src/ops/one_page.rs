//! What there is to show where a single page stands for a whole change.

use crate::error::Result;
use crate::git::Change;
use crate::model::engine::Next;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::names::Slug;
use crate::model::workflow::Part;
use crate::store::{Intent, Workspace};

/// A page that waits for a person's approval.
pub struct PageAtGate {
    /// This is the page as it was committed.
    pub text: String,
    /// The person may choose one of these scopes instead, each of which has more stages.
    pub fuller_scopes: Vec<Slug>,
}

/// Returns the page of the open gate, if the stage has just one and no earlier gate has shown it.
pub fn at_gate(workspace: &Workspace, intent: &Intent) -> Result<Option<PageAtGate>> {
    let Next::Gate { stage, at, gate } = intent.next() else { return Ok(None) };
    let Some(page) = stage.only_page() else { return Ok(None) };
    if gate.part == Part::Result && !stage.plan.is_empty() {
        return Ok(None);
    }
    let state = &intent.state;
    let path = state.route.path(stage, page, at.unit.as_ref());
    let Some(text) = workspace.repo.snapshot_at(intent.commit)?.read_text(&path, TEXT_ARTIFACT)? else {
        return Ok(None);
    };
    let mut fuller_scopes = Vec::new();
    // Someone who has changed the scope already needs no offer.
    if state.scope.is_some() && state.scope == state.route.scope {
        let policy = workspace.policy();
        let catalog = workspace.catalog()?;
        let workflow = catalog.workflow(&state.route.workflow.name)?;
        for scope in catalog.scopes(&workflow)? {
            let is_fuller = scope.stages.contains(&stage.slug) && scope.stages.len() > 1;
            if is_fuller && Some(&scope.name) != state.scope.as_ref() && policy.require_route(&scope.name).is_ok() {
                fuller_scopes.push(scope.name);
            }
        }
    }
    Ok(Some(PageAtGate { text, fuller_scopes }))
}

/// Returns the committed source that the branch has changed since it left the branch that it merges into.
pub fn code_so_far(workspace: &Workspace, intent: &Intent) -> Result<Vec<Change>> {
    let repo = &workspace.repo;
    let tips = repo.tips(&workspace.target(Some(intent))?)?;
    let Some(fork) = repo.merge_bases(intent.commit, &tips)?.first().copied() else { return Ok(Vec::new()) };
    let mut changes = repo.diff(repo.tree_of(fork)?, repo.tree_of(intent.commit)?)?;
    changes.retain(|change| workspace.policy().is_source(&change.path, [&*intent.state.route]));
    Ok(changes)
}
