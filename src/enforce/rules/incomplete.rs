//! Finds a source change whose route isn't approved as far as its merge point.

use crate::enforce::per_tree::JudgedTree;
use crate::error::Result;
use crate::model::engine::{Mark, State, Status};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, Place, Slug};
use crate::model::policy::{PathRule, Policy};
use crate::model::remedy::Remedy;
use crate::model::text;
use crate::model::workflow::Stage;

pub fn check(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let Some(merge) = &tree.merge else { return Ok(Vec::new()) };
    // Whoever abandons an intent can still have its source waived, or carry it on under another.
    let is_carried_on = merge.has_waiver || merge.states.iter().any(|state| state.status() != Status::Abandoned);
    let mut findings = Vec::new();
    for state in &merge.states {
        if state.status() != Status::Abandoned {
            if merge.changes_source {
                findings.extend(check_progress(state, merge.policy, merge.target));
            }
            findings.extend(check_scope(state, merge.policy));
        } else if merge.changes_source && !is_carried_on {
            findings.push(finding(state, "source changed under an abandoned intent".into(), Remedy::Resume));
        }
    }
    Ok(findings)
}

fn finding(state: &State, message: String, remedy: Remedy) -> Finding {
    Finding::new(Rule::Incomplete, format!("{}: {message}", state.route.label), remedy)
        .in_file(state.route.record.view())
}

fn check_progress(state: &State, policy: &Policy, target: Option<&Branch>) -> Option<Finding> {
    let open = if merges_by_unit(state, policy, target) {
        half_built_unit(state)
    } else {
        state.unfinished_through(policy.merge_point_in(&state.route.workflow))
    };
    let message = format!("source can't merge before {} is approved", open?);
    Some(finding(state, message, state.next_move(&state.next(None))))
}

/// Whether a finished unit can merge ahead of the rest. It always may into its intent's own branch,
/// which is then judged whole.
pub fn merges_by_unit(state: &State, policy: &Policy, target: Option<&Branch>) -> bool {
    let is_allowed = policy.merges_by_unit() || target == Some(&state.route.record.branch());
    is_allowed && state.units.iter().any(|unit| state.is_unit_finished(&unit.name))
}

/// Finished units may merge while the others haven't begun to write code.
fn half_built_unit(state: &State) -> Option<Place> {
    let mut places = state.places();
    let found = places.find(|(stage, place)| is_due_by_unit(state, stage, place) && !state.is_finished(stage, place));
    found.map(|(_, place)| place)
}

/// Before any unit merges, the stages ahead of the units must be finished, and so must any code that was begun.
fn is_due_by_unit(state: &State, stage: &Stage, place: &Place) -> bool {
    if place.unit.is_none() {
        return state.stages().take_while(|earlier| !earlier.per_unit).any(|earlier| earlier == stage);
    }
    let progress = state.progress(place);
    stage.writes_code && (progress.plan_approved || progress.was_done || stage.plan.is_empty())
}

/// What policy calls the route: its scope, or its workflow if that has no scopes.
pub fn route_name(state: &State) -> &Slug {
    state.scope.as_ref().unwrap_or(&state.route.workflow.name)
}

fn check_scope(state: &State, policy: &Policy) -> Option<Finding> {
    let allowed = policy.scopes.as_ref()?;
    let scope = route_name(state);
    if allowed.contains(scope) {
        return None;
    }
    let remedy = match allowed.first() {
        Some(first) => Remedy::SetScope(first.clone()),
        None => Remedy::Abandon,
    };
    Some(finding(state, format!("policy allows {}, not {scope}", text::listed(allowed)), remedy))
}

/// Whether a person approved the stage, for every unit that has been built: skipped, stale,
/// self-approved, imported and ungated don't count.
pub fn is_approved(state: &State, slug: &Slug) -> bool {
    let Some(stage) = state.stages().find(|stage| stage.slug == *slug) else { return false };
    let is_untouched =
        |place: &Place| place.unit.is_some() && !state.visited().any(|(_, visited, _)| visited.unit == place.unit);
    let is_approved_by_a_person = |place: &Place| {
        let progress = state.progress(place);
        progress.mark == Mark::Done && progress.approvals.iter().any(|approval| approval.evidence.is_persons())
    };
    let due: Vec<_> = state.places_of(stage).filter(|place| !is_untouched(place)).collect();
    !due.is_empty() && due.iter().all(is_approved_by_a_person)
}

/// Judges an intent of a pull request that changes `path`, which `rule` matches.
pub fn check_required_stage(state: &State, policy: &Policy, rule: &PathRule, path: &str) -> Option<Finding> {
    let slug = rule.stage.as_ref().filter(|slug| !is_approved(state, slug))?;
    let today = policy.routes.workflow(&state.route.workflow.name);
    let is_defined_today = today.is_some_and(|workflow| workflow.stage(slug).is_some());
    let remedy = match state.route.stage(slug) {
        None if is_defined_today && !state.route.holds_whole_workflow() => Remedy::AddStage(slug.clone()),
        None => Remedy::StartHere,
        Some(stage) if !state.is_on_route(stage) => Remedy::AddStage(slug.clone()),
        Some(stage) if state.overall_state(stage, None).is_passed() => Remedy::Jump(stage.place(None)),
        Some(_) => state.next_move(&state.next(None)),
    };
    let message = format!("a change to {} needs a person's approval of {slug}", rule.paths);
    Some(finding(state, message, remedy).in_file(path))
}
