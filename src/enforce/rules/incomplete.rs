//! A source change whose route isn't approved as far as its merge point.

use crate::model::engine::{Mark, State, Status};
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, Place, Slug};
use crate::model::policy::{PathRule, Policy};
use crate::model::remedy::Remedy;
use crate::model::text;
use crate::model::workflow::Stage;

fn finding(state: &State, message: String, remedy: Remedy) -> Finding {
    Finding::new(Rule::Incomplete, format!("{}: {message}", state.route.label), remedy)
        .in_file(state.route.record.view())
}

/// For an intent of a pull request that changes source, into the branch `target`.
pub fn check(state: &State, policy: &Policy, target: Option<&Branch>) -> Option<Finding> {
    if state.status() == Status::Abandoned {
        return Some(finding(state, "source changed under an abandoned intent".into(), Remedy::Resume));
    }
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
    let has_begun = |(stage, place): &(&Stage, Place)| {
        let progress = state.progress(place);
        match place.unit {
            Some(_) => stage.writes_code && (progress.plan_approved || progress.was_done || stage.plan.is_empty()),
            None => state.stages().take_while(|earlier| !earlier.per_unit).any(|earlier| earlier == *stage),
        }
    };
    state.places().filter(has_begun).find(|(stage, place)| !state.is_finished(stage, place)).map(|(_, place)| place)
}

/// What policy calls the route: its scope, or its workflow if that has no scopes.
pub fn route_name(state: &State) -> &Slug {
    state.scope.as_ref().unwrap_or(&state.route.workflow.name)
}

pub fn check_scope(state: &State, policy: &Policy) -> Option<Finding> {
    let allowed = policy.scopes.as_ref()?;
    let scope = route_name(state);
    let remedy = allowed.first().map_or(Remedy::Abandon, |scope| Remedy::SetScope(scope.clone()));
    (!allowed.contains(scope))
        .then(|| finding(state, format!("policy allows {}, not {scope}", text::listed(allowed)), remedy))
}

/// Whether a person approved the stage, for every unit that has been built: skipped, stale,
/// self-approved, imported and ungated don't count.
pub fn is_approved(state: &State, slug: &Slug) -> bool {
    let Some(stage) = state.stages().find(|stage| stage.slug == *slug) else { return false };
    let is_untouched =
        |place: &Place| place.unit.is_some() && !state.visited().any(|(_, visited, _)| visited.unit == place.unit);
    let mut due = state.places_of(stage).filter(|place| !is_untouched(place)).peekable();
    due.peek().is_some()
        && due.all(|place| {
            let progress = state.progress(&place);
            progress.mark == Mark::Done && progress.approvals.iter().any(|approval| approval.evidence.is_persons())
        })
}

/// For an intent of a pull request that changes `path`, which `rule` matches.
pub fn check_required_stage(state: &State, rule: &PathRule, path: &str) -> Option<Finding> {
    let slug = rule.stage.as_ref().filter(|slug| !is_approved(state, slug))?;
    let remedy = match state.route.stage(slug) {
        None => Remedy::StartHere,
        Some(stage) if !state.is_on_route(stage) => Remedy::AddStage(slug.clone()),
        Some(stage) if state.overall_state(stage, None).is_passed() => Remedy::Jump(stage.place(None)),
        Some(_) => state.next_move(&state.next(None)),
    };
    let message = format!("a change to {} needs a person's approval of {slug}", rule.paths);
    Some(finding(state, message, remedy).in_file(path))
}
