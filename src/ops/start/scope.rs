//! Settles a new intent's scope, depth and test strategy, or puts the choice to the person.

use std::collections::BTreeSet;

use super::StartOptions;
use super::outset::{self, Axes, Branching, ProjectFacts};
use super::proposal::{self, Basis, Hints};
use crate::error::Result;
use crate::model::engine::words;
use crate::model::names::Slug;
use crate::model::policy::{Policy, QUICK};
use crate::model::workflow::{Catalog, Gate, Level, Need, Scope, Stage, Workflow};
use crate::ops::replies;
use crate::store::Workspace;

/// These are the settings that the caller has chosen so far.
#[derive(Clone, Default)]
pub struct AxisChoices {
    /// This says which stages run. Without it, one is proposed.
    pub scope: Option<Slug>,
    /// This says how deep the documents go.
    pub depth: Option<Level>,
    /// This says how much is tested.
    pub test_strategy: Option<Level>,
}

impl AxisChoices {
    /// Fills in what wasn't chosen from the scope's defaults.
    fn within(&self, scope: Option<&Scope>) -> Axes {
        let depth = self.depth.or(scope.map(|scope| scope.depth)).unwrap_or(Level::Standard);
        let test_strategy = self.test_strategy.or(scope.and_then(|scope| scope.test_strategy)).unwrap_or(depth);
        Axes { scope: scope.cloned(), depth, test_strategy }
    }
}

/// Asks a person which scope a new intent is to have.
pub struct ScopeQuestion {
    /// These are all the scopes that policy allows, with the lightest first.
    pub offers: Vec<ScopeOffer>,
    /// This is the one among them that fits best.
    pub proposed: ScopeOffer,
    /// This says what speaks for it.
    pub basis: Basis,
}

/// One scope that a person can choose, with what would follow from that.
#[derive(Clone)]
pub struct ScopeOffer {
    /// This is the scope's definition.
    pub scope: Scope,
    /// Its route would ask this much of people in this project.
    pub cost: Cost,
    /// The intent would have this depth.
    pub depth: Level,
    /// The intent would have this test strategy.
    pub test_strategy: Level,
}

/// Says how much a route asks of people if no stage is skipped or sent back. A stage that runs for each unit counts
/// once.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// A person decides this many times.
    pub gates: usize,
    /// The gates require this many files.
    pub documents: usize,
}

impl Cost {
    fn of<'a>(stages: impl Iterator<Item = &'a Stage>, depth: Level) -> Self {
        let mut cost = Self::default();
        for stage in stages {
            if stage.gate != Gate::None {
                cost.gates += if stage.plan.is_empty() { 1 } else { 2 };
            }
            cost.documents +=
                stage.artifacts().filter(|artifact| stage.need_for(artifact, depth, None) == Need::Owed).count();
        }
        cost
    }
}

impl ScopeQuestion {
    /// Finds the offer that a person's answer names.
    pub fn offer_named(&self, answer: &str) -> Option<&ScopeOffer> {
        self.offers.iter().find(|offer| words::says(answer, [offer.scope.name.as_str()]))
    }

    /// Notes that the question goes to the person in an agent's chat, so that their next turn is read as its answer.
    pub fn put_in_chat(&self, workspace: &Workspace) -> Result<()> {
        replies::put_scope_question(workspace, &self.proposed.scope.name)
    }

    /// Returns their choice, if the question was put before and they have answered it.
    fn answered_in_chat(&self, workspace: &Workspace) -> Result<Option<&ScopeOffer>> {
        let chosen = replies::chosen_scope(workspace, self.offers.iter().map(|offer| &offer.scope.name))?;
        Ok(self.offers.iter().find(|offer| Some(&offer.scope.name) == chosen.as_ref()))
    }
}

/// Says whether the intent can begin, or a person must be asked first.
pub enum Settlement {
    Settled(Axes),
    Open(ScopeQuestion),
}

/// This is what has been settled about a new intent before its scope is.
pub struct Setting<'a> {
    pub catalog: &'a Catalog,
    pub policy: &'a Policy,
    pub workflow: &'a Workflow,
    pub space: &'a Slug,
    pub branching: &'a Branching,
}

pub fn settle(workspace: &Workspace, setting: &Setting<'_>, options: &StartOptions) -> Result<Settlement> {
    let Setting { catalog, policy, workflow, .. } = setting;
    let choices = &options.axes;
    if let Some(name) = &choices.scope {
        let scope = catalog.scope(workflow, name)?;
        policy.require_route(name)?;
        return Ok(Settlement::Settled(choices.within(Some(&scope))));
    }
    let Some(question) = question(workspace, setting, options)? else {
        policy.require_route(&workflow.name)?;
        return Ok(Settlement::Settled(choices.within(None)));
    };
    if let Some(chosen) = question.answered_in_chat(workspace)? {
        return Ok(Settlement::Settled(choices.within(Some(&chosen.scope))));
    }
    // The first gate of `quick` shows its page and offers a fuller route, so nobody need be asked before that. It is
    // different where `quick` is merely what policy has left over.
    let is_left_over = question.basis == Basis::Policy && question.offers.len() > 1;
    if question.proposed.scope.name.as_str() == QUICK && !is_left_over {
        return Ok(Settlement::Settled(choices.within(Some(&question.proposed.scope))));
    }
    Ok(Settlement::Open(question))
}

/// There is no question where the workflow runs whole.
fn question(workspace: &Workspace, setting: &Setting<'_>, options: &StartOptions) -> Result<Option<ScopeQuestion>> {
    let Setting { catalog, policy, workflow, space, branching } = setting;
    let scopes = catalog.scopes(workflow)?;
    if scopes.is_empty() {
        return Ok(None);
    }
    if let Some(name) = &options.recommended {
        // A misspelt recommendation must not pass for none at all.
        catalog.scope(workflow, name)?;
    }
    let facts = ProjectFacts::at(workspace, &outset::parent(workspace, branching)?, space, options.rescan)?;
    let required_stages = match branching {
        Branching::Here => proposal::stages_required_here(workspace, policy)?,
        Branching::NewBranch { .. } => BTreeSet::new(),
    };
    let recommended = options.recommended.as_ref();
    let hints = Hints { request: &options.description, recommended, project: facts.project, required_stages };
    let Some(proposed) = proposal::scope(workflow, &scopes, policy, &hints)? else { return Ok(None) };
    let offer = |scope: &Scope| {
        let Axes { depth, test_strategy, .. } = options.axes.within(Some(scope));
        let cost = Cost::of(workflow.stages_as_worked(scope).iter().filter(|stage| !facts.drop(stage)), depth);
        ScopeOffer { scope: scope.clone(), cost, depth, test_strategy }
    };
    let mut offers: Vec<_> = scopes.iter().filter(|scope| policy.allows_route(&scope.name)).map(offer).collect();
    offers.sort_by_key(|offer| (offer.cost.gates, offer.cost.documents, offer.depth == Level::Comprehensive));
    Ok(Some(ScopeQuestion { offers, proposed: offer(proposed.scope), basis: proposed.basis }))
}
