//! When the signers whom `stages` names are needed: where a pull request decides their stage, and
//! where its source gets past that stage in any other way.

use std::sync::Arc;

use super::proofs::Proofs;
use super::proposal::Proposal;
use super::record_change::RecordChange;
use crate::enforce::rules::incomplete;
use crate::enforce::rules::unproven::{Proof, Standard};
use crate::model::engine::{Action, Approval, EventId, Mark, State, Status, fold};
use crate::model::finding::Finding;
use crate::model::names::{Branch, Place, Slug};
use crate::model::policy::{Edition, Policy, QUICK, WAIVER};
use crate::model::workflow::Stage;

/// One stage that policy names, in one of the pull request's intents.
pub struct NamedStage<'a> {
    pub policy: &'a Policy,
    pub record: &'a RecordChange,
    pub state: &'a State,
    pub slug: &'a Slug,
}

/// Finds each stage that policy names whose signers this pull request needs and lacks.
pub fn check(
    proposal: &Proposal<'_>,
    standard: &Standard<'_>,
    proofs: &Proofs,
    target: Option<&Branch>,
) -> Vec<Finding> {
    let policy = standard.policy;
    let must_pass_stages =
        policy.edition > Edition::First && !policy.stages.is_empty() && changes_source(proposal, policy);
    let is_waived = proposal.waivers().next().is_some() && proposal.live_intents().next().is_none();
    let mut findings = Vec::new();
    for (slug, needed) in &policy.stages {
        if must_pass_stages && is_waived && !policy.allows_shortcut(WAIVER) {
            let subject = format!("a waiver of source gets past the stage {slug}, so it");
            findings.extend(standard.check(&subject, needed, &proofs.fresh));
        }
        for (record, state) in proposal.intents() {
            let stage = NamedStage { policy, record, state, slug };
            if stage.is_lifted_on_the_quick_route() {
                continue;
            }
            let is_live = state.status() != Status::Abandoned;
            if stage.is_decided() {
                let counted = proofs.fresh.iter().chain(stage.gate_proofs(proofs));
                findings.extend(standard.check(&format!("the stage {slug}"), needed, counted));
            } else if must_pass_stages && is_live && stage.is_bypassed_by_source(target) {
                let subject = format!("source under {} gets past the stage {slug}, so it", state.route.label);
                findings.extend(standard.check(&subject, needed, &proofs.fresh));
            }
        }
    }
    findings
}

/// A route can't make source into artifacts or guidance by saying so.
fn changes_source(proposal: &Proposal<'_>, policy: &Policy) -> bool {
    let is_artifact = |path: &str| proposal.routes().any(|route| policy.routes.vouch_for(route, path));
    proposal.work().any(|change| policy.is_source(&change.path, []) && !is_artifact(&change.path))
}

impl<'a> NamedStage<'a> {
    fn stage(&self) -> Option<&'a Stage> {
        self.state.route.stage(self.slug)
    }

    /// The decisions by which the result stands: those that kept it, if it has been stale since its gate.
    fn standing_decisions(&self, place: &Place) -> &'a [Approval] {
        let progress = self.state.progress(place);
        if progress.kept_by.is_empty() || self.policy.edition == Edition::First {
            &progress.approvals
        } else {
            &progress.kept_by
        }
    }

    /// Whether this pull request approves, amends, keeps, skips or drops the stage.
    fn is_decided(&self) -> bool {
        let Some(stage) = self.stage() else { return false };
        let state = self.state;
        let is_new = |decision: &Approval| self.record.added().any(|(id, _)| id == decision.event);
        let is_outdated = |decision: &Approval| !self.amendments_unseen_by(decision.event).is_empty();
        let has_new_decision = state.places_of(stage).any(|place| {
            self.standing_decisions(&place).iter().any(|decision| is_new(decision) || is_outdated(decision))
        });
        let is_left_out = if state.is_on_route(stage) {
            state.overall_state(stage, None).is_passed() && !incomplete::is_approved(state, self.slug)
        } else {
            state.route.execute.contains(self.slug)
        };
        has_new_decision || is_left_out
    }

    /// This pull request's amendments to the stage's inputs that came after `decision`. They don't make
    /// the stage stale, so each amounts to keeping it.
    fn amendments_unseen_by(&self, decision: EventId) -> Vec<EventId> {
        let Some(stage) = self.stage() else { return Vec::new() };
        if self.policy.edition == Edition::First {
            return Vec::new();
        }
        let workflow = &self.state.route.workflow;
        let producers = stage.inputs().filter_map(|input| workflow.producer(input));
        let producers: Vec<&Slug> = producers.map(|(producer, _)| &producer.slug).collect();
        let mut amendments = Vec::new();
        for (id, event) in self.record.added() {
            if let Action::Amend { at, .. } = &event.action
                && producers.contains(&&at.stage)
                && !self.record.history.follows(decision, id)
            {
                amendments.push(id);
            }
        }
        amendments
    }

    /// Those who signed the standing decision on the stage, for every unit.
    pub fn gate_proofs<'p>(&self, proofs: &'p Proofs) -> Vec<&'p Proof> {
        let Some(stage) = self.stage() else { return Vec::new() };
        if self.policy.edition > Edition::First && self.hides_an_input(stage) {
            return Vec::new();
        }
        let mut by_place: Vec<Vec<&Proof>> = Vec::new();
        for place in self.state.places_of(stage) {
            let decisions = self.standing_decisions(&place).iter();
            by_place.push(decisions.filter_map(|decision| self.proof_of(decision, proofs)).collect());
        }
        // A person counts with the weakest evidence that they gave at any of the gates.
        let mut given_everywhere = Vec::new();
        for &proof in by_place.iter().flatten() {
            let is_as_good = |other: &&Proof| other.person == proof.person && other.strength >= proof.strength;
            if by_place.iter().all(|at_one_place| at_one_place.iter().any(is_as_good)) {
                given_everywhere.push(proof);
            }
        }
        given_everywhere
    }

    /// The signature on a decision. It counts only if the same person has signed each later amendment
    /// to the stage's inputs.
    fn proof_of<'p>(&self, decision: &Approval, proofs: &'p Proofs) -> Option<&'p Proof> {
        let proof = proofs.by_event.get(&decision.event)?;
        for amendment in self.amendments_unseen_by(decision.event) {
            if proofs.by_event.get(&amendment)?.person != proof.person {
                return None;
            }
        }
        Some(proof)
    }

    /// Whether the route's copy of the stage lacks an input of the trunk's, and so wouldn't go stale.
    fn hides_an_input(&self, stage: &Stage) -> bool {
        let workflow = self.policy.routes.workflow(&self.state.route.workflow.name);
        let Some(defined) = workflow.and_then(|workflow| workflow.stage(self.slug)) else { return false };
        defined.inputs().any(|input| stage.inputs().all(|own| own != input))
    }

    /// For a stage that this pull request doesn't decide: whether its source should have waited for it.
    fn is_bypassed_by_source(&self, target: Option<&Branch>) -> bool {
        if self.is_lifted_by_a_shortcut() {
            return false;
        }
        let is_quick = incomplete::route_name(self.state).as_str() == QUICK;
        if !is_quick && (self.is_outside_the_scope() || self.lies_past_the_merge_point(target)) {
            return false;
        }
        // An approval on the base had its signers then. It serves the rest of that route, and no more.
        !(incomplete::is_approved(self.state, self.slug) && self.carries_the_route_on())
    }

    /// Whether the trunk's definition of the scope does without a stage of its own workflow. Which
    /// scopes may merge at all is for `scopes` to say.
    fn is_outside_the_scope(&self) -> bool {
        let routes = &self.policy.routes;
        let Some(scope) = &self.state.scope else { return false };
        let workflow = routes.workflow(&self.state.route.workflow.name);
        workflow.is_some_and(|workflow| workflow.stage(self.slug).is_some())
            && routes.stages_of(scope).is_some_and(|stages| !stages.contains(self.slug))
    }

    /// A shortcut lifts only the stages that the trunk's definition of it leaves out.
    fn is_lifted_by_a_shortcut(&self) -> bool {
        let name = incomplete::route_name(self.state);
        let has_stage = self.policy.routes.stages_of(name).is_some_and(|stages| stages.contains(self.slug));
        self.policy.allows_shortcut(name.as_str()) && !has_stage
    }

    /// Unlike other shortcuts, the quick route lifts the signers of its own stage too. That doesn't hold
    /// for a stage which someone has added to it, nor for an intent that began in another scope, since
    /// their artifacts may rest on what those signers approved.
    fn is_lifted_on_the_quick_route(&self) -> bool {
        let Some(scope) = &self.state.scope else { return false };
        let has_stage = self.policy.routes.stages_of(scope).is_some_and(|stages| stages.contains(self.slug));
        self.policy.edition > Edition::First
            && scope.as_str() == QUICK
            && self.state.route.scope.as_ref() == Some(scope)
            && self.policy.allows_shortcut(QUICK)
            && has_stage
    }

    /// Whether source may merge before the stage is due. The trunk's definition of the workflow decides,
    /// since the route's copy could say anything.
    fn lies_past_the_merge_point(&self, target: Option<&Branch>) -> bool {
        let Some(workflow) = self.policy.routes.workflow(&self.state.route.workflow.name) else { return false };
        let Some(position) = workflow.position(self.slug) else { return false };
        let is_on_route = self.stage().is_some_and(|stage| self.state.is_on_route(stage));
        let last_awaited = if is_on_route && incomplete::merges_by_unit(self.state, self.policy, target) {
            workflow.stages.iter().rposition(|stage| stage.per_unit)
        } else {
            self.policy.merge_point_in(workflow).and_then(|point| workflow.position(point))
        };
        last_awaited.is_some_and(|last| position > last)
    }

    /// Whether the pull request finishes a stage that the base still had ahead of it.
    fn carries_the_route_on(&self) -> bool {
        let before = fold(Arc::clone(&self.state.route), &self.record.settled.history()).state;
        self.state.places().any(|(stage, place)| {
            let earlier = before.progress(&place);
            let was_ahead = before.is_on_route(stage) && !before.is_finished(stage, &place) && !earlier.was_done;
            was_ahead && self.state.progress(&place).mark == Mark::Done
        })
    }
}
