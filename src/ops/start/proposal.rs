//! Picks the workflow of a new intent, and the scope to propose for it.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::model::limits::CONFIGURATION;
use crate::model::names::Slug;
use crate::model::names::layout::CONFIG;
use crate::model::policy::{Policy, QUICK};
use crate::model::remedy::Help;
use crate::model::workflow::{Catalog, Level, ProjectType, Scope, Workflow, scope_by_keywords};
use crate::store::Workspace;

/// Says what a proposal rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The agent recommended the scope.
    Recommendation,
    /// Words of the request point to it.
    Keywords,
    /// Policy names it as the team's default.
    TeamDefault,
    /// Nothing points anywhere, so it is the usual one for such a project.
    Usual,
    /// Policy rules out whatever would have been proposed.
    Policy,
}

/// This is a scope, with what speaks for it.
#[derive(Clone, Copy)]
pub struct Proposed<'a> {
    pub scope: &'a Scope,
    pub basis: Basis,
}

/// This is all that speaks for one scope or another.
pub struct Hints<'a> {
    pub request: &'a str,
    pub recommended: Option<&'a Slug>,
    pub project: ProjectType,
    /// Policy requires these stages of the code that the intent would adopt.
    pub required_stages: BTreeSet<Slug>,
}

/// Returns the policy under which the intent will have to merge. Until the trunk has one, that is the one which
/// `init` wrote and `start` is about to commit.
pub fn policy_ahead(workspace: &Workspace) -> Result<Policy> {
    if workspace.trunk_settings()?.is_some() {
        return Ok(workspace.policy().clone());
    }
    Policy::parse(&workspace.repo.read_file(CONFIG, CONFIGURATION)?.unwrap_or_default())
}

/// Returns the workflow that was named, or the one that has the scope that was named, or else the team's default.
pub fn workflow(catalog: &Catalog, policy: &Policy, named: Option<&Slug>, scope: Option<&Slug>) -> Result<Workflow> {
    if let Some(name) = named {
        return catalog.workflow(name);
    }
    if let Some(scope) = scope
        && let Some(name) = catalog.workflow_of_scope(scope)?
    {
        return catalog.workflow(&name);
    }
    let of_default_scope = match &policy.scope {
        Some(scope) => match catalog.workflow_of_scope(scope)? {
            Some(name) => Some(name),
            None => return Err(mistake_in_policy("scope", format!("there is no scope `{scope}`"))),
        },
        None => None,
    };
    let Some(name) = &policy.workflow else {
        return catalog.workflow(&of_default_scope.unwrap_or_else(|| Slug::built_in("aidlc")));
    };
    if !catalog.workflow_names().contains(&name.to_string()) {
        return Err(mistake_in_policy("workflow", format!("there is no workflow `{name}`")));
    }
    if let Some(other) = of_default_scope
        && other != *name
    {
        return Err(mistake_in_policy("scope", format!("the scope belongs to {other}, not to {name}")));
    }
    catalog.workflow(name)
}

fn mistake_in_policy(key: &str, problem: String) -> Error {
    Error::cannot_run(format!("{CONFIG}: under `{key}`, {problem}")).help(Help::NameRouteOrMendDefault)
}

/// Picks one of `scopes` that policy would let merge. There is none where the workflow is to run whole.
pub fn scope<'a>(
    workflow: &Workflow,
    scopes: &'a [Scope],
    policy: &Policy,
    hints: &Hints<'_>,
) -> Result<Option<Proposed<'a>>> {
    let wishes = wishes(workflow, scopes, policy, hints);
    let Some(first_wish) = wishes.first() else { return Ok(None) };
    let has_required_stages = |scope: &Scope| hints.required_stages.iter().all(|stage| scope.stages.contains(stage));
    let suits = |scope: &Scope| policy.favours_route(&scope.name) && has_required_stages(scope);
    if let Some(wish) = wishes.iter().find(|wish| suits(wish.scope)) {
        return Ok(Some(*wish));
    }
    let allowed = || scopes.iter().filter(|scope| policy.allows_route(&scope.name));
    match allowed().find(|scope| suits(scope)).or_else(|| allowed().next()) {
        Some(scope) => Ok(Some(Proposed { scope, basis: Basis::Policy })),
        None => Err(policy.refusal_of_route(&first_wish.scope.name)),
    }
}

/// Lists the scopes that something speaks for, with the strongest claim first.
fn wishes<'a>(workflow: &Workflow, scopes: &'a [Scope], policy: &Policy, hints: &Hints<'_>) -> Vec<Proposed<'a>> {
    let named = |name: Option<&Slug>| scopes.iter().find(|scope| Some(&scope.name) == name);
    let recommended = named(hints.recommended);
    let teams_default = named(policy.scope.as_ref());
    let by_keywords = scope_by_keywords(scopes, hints.request);
    let mut wishes = Vec::new();
    let wish = |scope: Option<&'a Scope>, basis| scope.map(|scope| Proposed { scope, basis });
    wishes.extend(wish(recommended, Basis::Recommendation));
    // A team's default gives way to a vulnerability, unless it has all the stages that this would bring.
    if let Some(urgent) = by_keywords
        && urgent.takes_precedence()
        && !teams_default.is_some_and(|default| urgent.stages.iter().all(|stage| default.stages.contains(stage)))
    {
        wishes.push(Proposed { scope: urgent, basis: Basis::Keywords });
    }
    wishes.extend(wish(teams_default, Basis::TeamDefault));
    wishes.extend(wish(by_keywords, Basis::Keywords));
    let basis = if wishes.is_empty() { Basis::Usual } else { Basis::Policy };
    // Where policy rules out the scope that was meant for larger or riskier work, the shortest is no substitute.
    let is_small = wishes.iter().all(|wish| wish.scope.depth == Level::Minimal && !wish.scope.takes_precedence());
    if is_small && hints.project == ProjectType::Brownfield {
        wishes.extend(wish(named(Some(&Slug::built_in(QUICK))), Basis::Usual));
    }
    wishes.extend(wish(named(workflow.default_scope.as_ref()), basis));
    wishes
}

/// Returns the stages that policy's rules for paths ask of what this branch has changed since it left the trunk.
pub fn stages_required_here(workspace: &Workspace, policy: &Policy) -> Result<BTreeSet<Slug>> {
    let mut stages = BTreeSet::new();
    if policy.paths.is_empty() {
        return Ok(stages);
    }
    let Some(fork) = workspace.fork_point()? else { return Ok(stages) };
    let changes = workspace.repo.diff(workspace.repo.tree_of(fork)?, workspace.head.tree)?;
    for rule in &policy.paths {
        if changes.iter().any(|change| policy.applies(rule, &change.path)) {
            stages.extend(rule.stage.clone());
        }
    }
    Ok(stages)
}
