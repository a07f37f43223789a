//! Two or three clones that decide at once.

use std::collections::{BTreeMap, HashMap};

use proptest::prelude::*;

use super::properties::{play, walk};
use super::{SimulatedClone, outcome, played, seeded};
use crate::format::view;
use crate::model::digest::Digest;
use crate::model::engine::{Action, EventId, History, Ignored, Mark, PlaceProgress};
use crate::model::names::Place;

/// Plays one script in each of two clones, after a shared one, and merges them.
fn merged(shared: &str, one: &str, other: &str) -> SimulatedClone {
    let base = played("bugfix", shared);
    let mut first = base.fork("one");
    let mut second = base.fork("other");
    first.play(one).unwrap();
    second.play(other).unwrap();
    first.merge(&second);
    first
}

fn progress(clone: &SimulatedClone, stage: &str) -> PlaceProgress {
    clone.state().progress(&stage.parse::<Place>().unwrap()).clone()
}

fn void(clone: &SimulatedClone) -> Vec<String> {
    let ignored = clone.fold().ignored;
    assert!(ignored.values().all(|why| *why == Ignored::Overruled), "nobody broke a rule: {ignored:?}");
    let events = clone.events.iter().filter(|(id, _)| ignored.contains_key(id));
    events.map(|(_, event)| event.action.to_string()).collect()
}

#[test]
fn a_rejection_voids_whatever_got_past_its_stage_without_seeing_it() {
    let evasions = ["approve; pass", "edit; submit", "edit; pass; pass", "skip", "jump build-and-test"];
    for evasion in evasions.into_iter().chain(["drop reverse-engineering; pass"]) {
        let mut clone = merged("submit", "reject", evasion);
        assert_eq!(outcome(&clone), "work on the result of reverse-engineering", "{evasion}");
        assert_eq!(progress(&clone, "reverse-engineering").feedback, ["one says no (2)"], "{evasion}");
        assert_eq!(void(&clone).len(), clone.events.len() - 3, "{evasion}");
        clone.play("finish").unwrap();
    }
}

#[test]
fn each_reviewers_feedback_reaches_the_agent() {
    let clone = merged("submit", "reject", "reject");
    assert_eq!(progress(&clone, "reverse-engineering").feedback, ["one says no (2)", "other says no (2)"]);
    assert!(void(&clone).is_empty());
}

#[test]
fn answering_one_rejection_does_not_answer_another() {
    let mut clone = merged("submit", "reject; edit; pass", "reject");
    assert_eq!(void(&clone), ["submit reverse-engineering", "approve reverse-engineering"]);
    assert!(progress(&clone, "reverse-engineering").feedback.contains(&"other says no (2)".into()));
    clone.play("pass").unwrap();
    assert_eq!(outcome(&clone), "work on the result of requirements-analysis");
}

#[test]
fn feedback_on_void_work_is_kept_for_when_the_route_gets_there() {
    let mut clone = merged("submit", "reject", "approve; submit; reject");
    clone.play("pass").unwrap();
    assert_eq!(progress(&clone, "requirements-analysis").feedback, ["other says no (4)"]);
}

#[test]
fn both_approvals_of_one_gate_count() {
    let clone = merged("submit", "approve", "approve; pass");
    assert_eq!(outcome(&clone), "work on the plan of code-generation");
    assert_eq!(progress(&clone, "reverse-engineering").approvals.len(), 2);
    assert!(void(&clone).is_empty());
}

#[test]
fn a_late_approval_of_the_plan_is_not_void_for_what_became_of_the_result() {
    let clone = merged("pass; pass; submit", "approve", "approve; submit; reject");
    assert!(void(&clone).is_empty());
    assert_eq!(outcome(&clone), "work on the result of code-generation");
}

#[test]
fn both_decisions_to_keep_a_stale_stage_count() {
    let clone = merged("finish; back requirements-analysis; edit; pass", "keep", "keep");
    assert_eq!(progress(&clone, "code-generation").kept_by.len(), 2);
    assert!(void(&clone).is_empty());
}

#[test]
fn a_submission_voids_an_approval_of_another_version() {
    let clone = merged("", "pass", "edit; submit");
    assert_eq!(void(&clone), ["approve reverse-engineering"]);
    assert_eq!(outcome(&clone), "gate of reverse-engineering: approve request-changes");
}

#[test]
fn a_jump_back_has_the_last_word_and_costs_no_work() {
    let clone = merged("pass; pass", "back requirements-analysis", "pass; pass");
    assert_eq!(outcome(&clone), "work on the result of requirements-analysis");
    assert_eq!(progress(&clone, "code-generation").mark, Mark::Done);
}

#[test]
fn an_abandonment_stands_on_void_work() {
    assert_eq!(outcome(&merged("submit", "reject", "approve; abandon")), "abandoned");
}

/// The same events under other ids and by other writers, with the way back to the old ids.
fn renumbered(clone: &SimulatedClone, salt: u64) -> (SimulatedClone, HashMap<EventId, EventId>) {
    let renumber = |id: EventId| EventId(Digest::of(format!("{salt} {id}")));
    let mut other = clone.clone();
    for (id, event) in &mut other.events {
        *id = renumber(*id);
        event.prev = event.prev.iter().copied().map(renumber).collect();
        event.prev.sort();
        event.writer = Digest::of(format!("{salt} {}", event.writer)).short().parse().unwrap();
        match &mut event.action {
            Action::Approve { gate, .. } | Action::AcceptAsIs { gate, .. } | Action::Reject { gate, .. } => {
                *gate = renumber(*gate);
            }
            Action::Submit { replaces, .. } => *replaces = replaces.map(renumber),
            _ => {}
        }
    }
    let old_ids = clone.events.iter().map(|(id, _)| (renumber(*id), *id)).collect();
    (other, old_ids)
}

/// All that `status`, the briefs, the view, `log` and `verify` take from the events.
fn as_a_user_sees_it(clone: &SimulatedClone, old_id: impl Fn(EventId) -> EventId) -> Vec<String> {
    let folded = clone.fold();
    let state = &folded.state;
    // The simulated clocks differ between clones that did the same.
    let view = view::render(state).lines().filter(|line| !line.contains("Last Updated")).collect();
    let mut seen = vec![outcome(clone), view, format!("{:?} {:?}", state.corrections, state.latest_unsigned)];
    for (_, place, progress) in state.visited() {
        let deciders = progress.approvals.iter().chain(&progress.kept_by);
        let mut deciders: Vec<_> = deciders.map(|decision| old_id(decision.event)).collect();
        deciders.sort();
        let gate = progress.gate.as_ref().map(|gate| (&gate.submission, &gate.summary));
        let PlaceProgress { mark, rejections, feedback, approved, .. } = progress;
        seen.push(format!("{place} {mark:?} {rejections} {feedback:?} {approved:?} {gate:?} {deciders:?}"));
    }
    let void: BTreeMap<_, _> = folded.ignored.iter().map(|(id, why)| (old_id(*id), why)).collect();
    seen.push(format!("{void:?}"));
    let history = History::new(clone.events.clone());
    seen.extend(history.iter().map(|(_, event)| format!("{} {:?}", event.action, event.words())));
    seen
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn renumbering_the_events_changes_nothing_that_a_user_sees(walk in walk(), is_small: bool, salt: u64) {
        let clone = play(if is_small { "bugfix" } else { "mvp" }, &walk).all_merged();
        let (other, old_ids) = renumbered(&clone, salt);
        prop_assert_eq!(as_a_user_sees_it(&clone, |id| id), as_a_user_sees_it(&other, |id| old_ids[&id]));
    }

    #[test]
    fn a_rejection_binds_until_its_stage_is_decided_by_someone_who_has_seen_it(walk in walk()) {
        let clone = play("bugfix", &walk).all_merged();
        let history = History::new(clone.events.clone());
        let folded = clone.fold();
        for (id, event) in history.iter() {
            let Action::Reject { at, .. } = &event.action else { continue };
            prop_assert!(!folded.ignored.contains_key(&id), "a rejection is void");
            let progress = folded.state.progress(at);
            for approval in &progress.approvals {
                prop_assert!(!history.are_concurrent(approval.event, id) || progress.approvals.len() > 1);
            }
            if !history.iter().any(|(later, _)| history.follows(later, id)) {
                prop_assert!(matches!(progress.mark, Mark::Revising | Mark::Open), "{at} is {:?}", progress.mark);
                prop_assert!(progress.feedback.iter().any(|words| Some(words.as_str()) == event.words()));
            }
        }
    }

    #[test]
    fn honest_clones_never_make_an_illegal_event(walk in walk()) {
        let ignored = play("mvp", &walk).all_merged().fold().ignored;
        prop_assert!(ignored.values().all(|why| *why == Ignored::Overruled), "{ignored:?}");
    }
}
