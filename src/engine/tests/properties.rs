//! Two clones make random moves, and now and then pull from each other.

use proptest::prelude::*;
use proptest::sample::select;

use super::{SimulatedClone, seeded};
use crate::digest::Digest;
use crate::engine::Status;
use crate::record::view;

const MOVES: [&str; 20] = [
    "pass",
    "pass",
    "pass",
    "submit",
    "submit",
    "approve",
    "reject",
    "as-is",
    "skip",
    "keep",
    "edit",
    "park",
    "resume",
    "resume",
    "abandon",
    "autonomy",
    "on ui",
    "on any",
    "until functional-design",
    "pull",
];
const STAGES: [&str; 7] = [
    "requirements-analysis",
    "user-stories",
    "units-generation",
    "functional-design",
    "code-generation",
    "build-and-test",
    "deployment-pipeline",
];

fn walk() -> impl Strategy<Value = Vec<(bool, String)>> {
    let steering = (select(&["jump", "back", "add", "drop", "amend"][..]), select(&STAGES[..]))
        .prop_map(|(verb, stage)| format!("{verb} {stage}"));
    prop::collection::vec(
        (any::<bool>(), prop_oneof![4 => select(&MOVES[..]).prop_map(String::from), 1 => steering]),
        0..40,
    )
}

fn play(scope: &str, walk: &[(bool, String)]) -> [SimulatedClone; 2] {
    let first = SimulatedClone::start(scope);
    let mut clones = [first.fork("ann"), first.fork("bob")];
    for (is_second, line) in walk {
        let [ann, bob] = &mut clones;
        let (mover, other) = if *is_second { (bob, ann) } else { (ann, bob) };
        match line.as_str() {
            "pull" => mover.merge(other),
            // A refused move records nothing.
            line => drop(mover.make(line)),
        }
    }
    clones
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_fold_ignores_the_order_in_which_events_are_read(scope in select(&["bugfix", "mvp"][..]), walk in walk(), salt: u64) {
        let [mut ann, mut bob] = play(scope, &walk);
        let before = ann.clone();
        ann.merge(&bob);
        bob.merge(&before);
        bob.events.sort_by_cached_key(|(id, _)| Digest::of(format!("{salt}{id}")));
        prop_assert_eq!(ann.state(), bob.state());
        prop_assert_eq!(ann.fold().ignored, bob.fold().ignored);
    }

    #[test]
    fn going_event_by_event_equals_folding_afresh(scope in select(&["bugfix", "mvp"][..]), walk in walk()) {
        for clone in play(scope, &walk) {
            prop_assert_eq!(&clone.running, &clone.state());
        }
    }

    #[test]
    fn completion_stays_reachable_even_with_an_event_lost(scope in select(&["bugfix", "mvp"][..]), walk in walk(), lost in 1..60usize) {
        let [mut ann, bob] = play(scope, &walk);
        ann.merge(&bob);
        if lost < ann.events.len() {
            ann.events.remove(lost);
        }
        prop_assert_eq!(ann.play("finish"), Ok(()));
        prop_assert_eq!(ann.state().status(), Status::Completed);
    }

    #[test]
    fn a_view_that_lags_is_fine(walk in walk()) {
        let [mut ann, bob] = play("bugfix", &walk);
        let earlier = view::render(&ann.running);
        prop_assert_eq!(view::first_flaw(&ann.running, &earlier), None);
        ann.merge(&bob);
        ann.play("finish").unwrap();
        prop_assert_eq!(view::first_flaw(&ann.running, &earlier), None);
    }
}
