//! The engine through one helper: a script of moves in, a line about the state out.

mod concurrency;
mod properties;
mod simulation;

pub(crate) use simulation::{SimulatedClone, seeded};

use super::{Ignored, Next};
use crate::model::text;

fn played(scope: &str, script: &str) -> SimulatedClone {
    let mut clone = SimulatedClone::start(scope);
    clone.play(script).unwrap();
    clone
}

fn outcome(clone: &SimulatedClone) -> String {
    let state = clone.state();
    let next = state.next(None);
    let options: Vec<_> = state.options(&next).iter().map(|option| option.id()).collect();
    match &next {
        Next::Work { at, part, .. } => format!("work on the {part} of {at}"),
        Next::Gate { at, .. } => format!("gate of {at}: {}", options.join(" ")),
        Next::Stale { places, .. } => format!("stale: {}", text::listed(places)),
        _ => state.status().to_string(),
    }
}

#[track_caller]
fn check(scope: &str, script: &str, expected: &str) {
    let mut clone = SimulatedClone::start(scope);
    let found = clone.play(script).map_or_else(|illegal| format!("refused: {}", illegal.0), |()| outcome(&clone));
    assert_eq!(found, expected, "after: {script}");
}

#[test]
fn a_bugfix_has_five_gates() {
    check("bugfix", "", "work on the result of reverse-engineering");
    check("bugfix", "submit", "gate of reverse-engineering: approve request-changes");
    check("bugfix", "pass; pass", "work on the plan of code-generation");
    check("bugfix", "pass; pass; pass", "work on the result of code-generation");
    check("bugfix", "pass; pass; pass; pass; pass", "completed");
}

#[test]
fn a_decision_needs_its_gate_and_a_person() {
    check("bugfix", "approve", "refused: that gate of reverse-engineering is not open");
    check("bugfix", "submit; approve by auto", "refused: only a person may approve reverse-engineering");
    check("bugfix", "submit; approve by nobody", "refused: nobody decided to approve reverse-engineering");
    check("bugfix", "jump code-generation by auto", "refused: only a person may jump forward to code-generation");
}

#[test]
fn accept_as_is_comes_with_the_third_rejection_of_one_stage() {
    let twice = "submit; reject; submit; reject; submit";
    check(
        "bugfix",
        &format!("{twice}; as-is"),
        "refused: accept as-is comes with the third rejection of reverse-engineering",
    );
    check(
        "bugfix",
        &format!("{twice}; reject; submit"),
        "gate of reverse-engineering: approve request-changes accept-as-is",
    );
    check(
        "bugfix",
        &format!("{twice}; reject; submit; as-is; submit"),
        "gate of requirements-analysis: approve request-changes add-stage",
    );
}

#[test]
fn only_an_unseen_conditional_stage_is_skipped_without_a_person() {
    check("bugfix", "skip by auto", "work on the result of requirements-analysis");
    check("bugfix", "submit; reject; skip by auto", "refused: only a person may skip reverse-engineering");
    check("bugfix", "pass; skip by auto", "refused: only a person may skip requirements-analysis");
}

#[test]
fn a_parked_intent_stands_still() {
    check("bugfix", "submit; park; approve", "refused: the intent is parked");
    check("bugfix", "submit; park; resume; approve", "work on the result of requirements-analysis");
    check("bugfix", "finish; park", "refused: the intent is complete");
    check("bugfix", "abandon; submit", "refused: the intent is abandoned");
}

#[test]
fn a_backward_jump_makes_stale_only_what_consumes_a_change() {
    check("bugfix", "finish; back requirements-analysis; pass", "completed");
    check("bugfix", "finish; back requirements-analysis; edit; pass", "stale: code-generation, build-and-test");
    check("bugfix", "finish; back requirements-analysis; edit; pass; keep", "completed");
    check(
        "bugfix",
        "finish; back requirements-analysis; edit; pass; back code-generation; pass; pass",
        "stale: build-and-test",
    );
    check("bugfix", "back build-and-test", "refused: build-and-test lies ahead");
}

#[test]
fn a_plan_made_from_old_inputs_goes_to_its_gate_again() {
    check("bugfix", "pass; pass; pass; back requirements-analysis; pass", "work on the result of code-generation");
    check("bugfix", "pass; pass; pass; back requirements-analysis; edit; pass", "work on the plan of code-generation");
}

#[test]
fn the_route_can_change_but_not_lose_an_approval() {
    check("bugfix", "pass; pass; add user-stories", "work on the result of user-stories");
    check("bugfix", "jump code-generation; add requirements-analysis", "work on the result of requirements-analysis");
    check("bugfix", "pass; drop reverse-engineering", "refused: reverse-engineering is already approved");
    check("bugfix", "pass; pass; submit; add user-stories; pass", "work on the plan of code-generation");
}

#[test]
fn each_unit_is_built_before_those_that_need_it() {
    check("mvp", "until functional-design", "work on the result of functional-design@core");
    check("mvp", "until code-generation; pass; pass", "work on the result of functional-design@api");
    check("mvp", "until functional-design; on api; submit", "refused: the route has not reached functional-design@api");
    check("mvp", "until functional-design; on ui; pass; on any", "work on the result of functional-design@core");
}

#[test]
fn autonomy_follows_a_first_unit_and_ends_with_the_units() {
    check("mvp", "until code-generation; autonomy", "refused: autonomy can be granted once a first unit is approved");
    let granted = "until code-generation; pass; pass; autonomy";
    check("mvp", &format!("{granted}; submit; approve by auto"), "work on the result of nfr-requirements@api");
    check(
        "mvp",
        &format!("{granted}; until build-and-test; submit; approve by auto"),
        "refused: only a person may approve build-and-test",
    );
}

#[test]
fn a_pause_costs_no_work_that_had_not_seen_it() {
    for name in ["a", "b", "c", "d", "e", "f"] {
        let base = played("bugfix", "");
        let mut parker = base.fork(name);
        let mut worker = base.fork("worker");
        parker.play("park").unwrap();
        worker.play("pass; pass").unwrap();
        parker.merge(&worker);
        parker.play("resume").unwrap();
        assert_eq!(outcome(&parker), "work on the plan of code-generation");
    }
}

#[test]
fn a_dropped_rejection_does_not_leave_its_stage_approved() {
    let mut clone = played("bugfix", "submit; reject; pass");
    clone.events.remove(2);
    assert_eq!(outcome(&clone), "gate of reverse-engineering: approve request-changes");
    assert!(clone.fold().ignored.values().any(|why| *why == Ignored::Unlinked));
    clone.play("finish").unwrap();
}
