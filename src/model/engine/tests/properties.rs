//! Three clones make random moves, and now and then pull from each other.

use proptest::prelude::*;
use proptest::sample::select;

use super::{SimulatedClone, seeded};
use crate::format::view;
use crate::model::digest::Digest;
use crate::model::engine::Status;

const MOVES: [&str; 24] = [
    "pass",
    "pass",
    "pass",
    "submit",
    "submit",
    "submit",
    "approve",
    "approve",
    "reject",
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
    "pull all",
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

/// Which clone makes which move.
pub(super) fn walk() -> impl Strategy<Value = Vec<(usize, String)>> {
    let steering = (select(&["jump", "back", "add", "drop", "amend"][..]), select(&STAGES[..]))
        .prop_map(|(verb, stage)| format!("{verb} {stage}"));
    let line = prop_oneof![4 => select(&MOVES[..]).prop_map(String::from), 1 => steering];
    prop::collection::vec((0..3usize, line), 0..60)
}

pub(super) struct Team([SimulatedClone; 3]);

impl Team {
    pub(super) fn all_merged(&self) -> SimulatedClone {
        let mut merged = self.0[0].clone();
        self.0[1..].iter().for_each(|other| merged.merge(other));
        merged
    }
}

pub(super) fn play(scope: &str, walk: &[(usize, String)]) -> Team {
    let first = SimulatedClone::start(scope);
    let mut team = Team(["ann", "bob", "cat"].map(|name| first.fork(name)));
    for (mover, line) in walk {
        match line.as_str() {
            "pull" => {
                let neighbour = team.0[(mover + 1) % 3].clone();
                team.0[*mover].merge(&neighbour);
            }
            "pull all" => {
                let merged = team.all_merged();
                team.0.iter_mut().for_each(|clone| clone.merge(&merged));
            }
            // A refused move records nothing.
            line => drop(team.0[*mover].make(line)),
        }
    }
    team
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_fold_ignores_the_order_in_which_events_are_read(scope in select(&["bugfix", "mvp"][..]), walk in walk(), salt: u64) {
        let [mut ann, mut bob, _] = play(scope, &walk).0;
        let before = ann.clone();
        ann.merge(&bob);
        bob.merge(&before);
        bob.events.sort_by_cached_key(|(id, _)| Digest::of(format!("{salt}{id}")));
        prop_assert_eq!(ann.state(), bob.state());
        prop_assert_eq!(ann.fold().ignored, bob.fold().ignored);
    }

    #[test]
    fn going_event_by_event_equals_folding_afresh(scope in select(&["bugfix", "mvp"][..]), walk in walk()) {
        for clone in play(scope, &walk).0 {
            prop_assert_eq!(&clone.running, &clone.state());
        }
    }

    #[test]
    fn completion_stays_reachable_even_with_an_event_lost(scope in select(&["bugfix", "mvp"][..]), walk in walk(), lost in 1..60usize) {
        let mut ann = play(scope, &walk).all_merged();
        if lost < ann.events.len() {
            ann.events.remove(lost);
        }
        prop_assert_eq!(ann.play("finish"), Ok(()));
        prop_assert_eq!(ann.state().status(), Status::Completed);
    }

    #[test]
    fn a_view_that_lags_is_fine(walk in walk()) {
        let [mut ann, bob, _] = play("bugfix", &walk).0;
        let earlier = view::render(&ann.running);
        prop_assert_eq!(view::first_flaw(&ann.running, &earlier), None);
        ann.merge(&bob);
        ann.play("finish").unwrap();
        prop_assert_eq!(view::first_flaw(&ann.running, &earlier), None);
    }
}
