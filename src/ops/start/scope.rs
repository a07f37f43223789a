//! Settles a new intent's scope, depth and test strategy, or puts the choice to the person.

use super::outset::Axes;
use crate::error::Result;
use crate::model::engine::words;
use crate::model::names::Slug;
use crate::model::workflow::{Catalog, Level, Scope, Workflow, propose_scope};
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
    /// These are all the scopes that policy allows.
    pub offers: Vec<ScopeOffer>,
    /// This is the one among them that fits best.
    pub proposed: ScopeOffer,
}

/// One scope that a person can choose, with what would follow from that.
#[derive(Clone)]
pub struct ScopeOffer {
    /// This is the scope's definition.
    pub scope: Scope,
    /// Its route has this many stages.
    pub stages: usize,
    /// The intent would have this depth.
    pub depth: Level,
    /// The intent would have this test strategy.
    pub test_strategy: Level,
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

pub enum Settlement {
    Settled(Axes),
    Open(ScopeQuestion),
}

pub fn settle(
    workspace: &Workspace,
    catalog: &Catalog,
    workflow: &Workflow,
    description: &str,
    choices: &AxisChoices,
) -> Result<Settlement> {
    let policy = workspace.policy();
    if let Some(name) = &choices.scope {
        let scope = catalog.scope(workflow, name)?;
        policy.require_route(name)?;
        return Ok(Settlement::Settled(choices.within(Some(&scope))));
    }
    let mut scopes = catalog.scopes(workflow)?;
    let Some(suggested) = propose_scope(workflow, &scopes, description).cloned() else {
        policy.require_route(&workflow.name)?;
        return Ok(Settlement::Settled(choices.within(None)));
    };
    scopes.retain(|scope| policy.allows_route(&scope.name));
    let favoured: Vec<_> = scopes.iter().filter(|scope| policy.favours_route(&scope.name)).cloned().collect();
    let Some(proposed) = propose_scope(workflow, &favoured, description).or(favoured.first()).or(scopes.first()) else {
        return Err(policy.refusal_of_route(&suggested.name));
    };
    let offer = |scope: &Scope| {
        let Axes { depth, test_strategy, .. } = choices.within(Some(scope));
        ScopeOffer { scope: scope.clone(), stages: workflow.stages_in(Some(scope)).count(), depth, test_strategy }
    };
    let question = ScopeQuestion { offers: scopes.iter().map(offer).collect(), proposed: offer(proposed) };
    if let Some(chosen) = question.answered_in_chat(workspace)? {
        return Ok(Settlement::Settled(choices.within(Some(&chosen.scope))));
    }
    Ok(Settlement::Open(question))
}
