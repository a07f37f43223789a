//! Random histories on real git, held against a few plain lines that say when a pass is right.
//!
//! Three people work in two clones, under a random policy. They write code, decide both ways with and
//! without a signature, pull, rebase and squash, while the trunk moves on. `AIDLC_TEST_WALKS=50` plays more.

mod rules;
mod team;

use proptest::test_runner::{RngAlgorithm, TestRng};

use self::rules::Policy;
use self::team::Team;

const MOVES: usize = 26;

/// Returns how often `verify` passed, and how often it failed.
fn play(seed: u8) -> (usize, usize) {
    let policy = Policy::ALL[usize::from(seed) % Policy::ALL.len()];
    let mut team = Team::new(policy, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let mut passes = 0;
    let mut failures = 0;
    for round in 0..MOVES {
        // Most random histories would never pass, so each is brought to a pass and then disturbed.
        if round % 13 == 4 {
            team.finish_and_sign();
        }
        let desk = team.make_a_random_move();
        if team.verify(desk).code == 0 {
            let objection = team.objection(desk);
            assert!(objection.is_none(), "seed {seed}, {policy:?}: a wrong pass, as {objection:?}\n{}", team.diary());
            passes += 1;
        } else {
            failures += 1;
        }
    }
    (passes, failures)
}

#[test]
fn no_random_history_gets_a_wrong_pass() {
    let seeds = std::env::var("AIDLC_TEST_WALKS").map_or(Policy::ALL.len() as u8, |count| count.parse().unwrap());
    let (passes, failures): (Vec<_>, Vec<_>) = (0..seeds).map(play).unzip();
    assert!(passes.iter().sum::<usize>() >= 5, "the histories hardly ever passed, and so tested nothing: {passes:?}");
    assert!(failures.iter().sum::<usize>() >= 5, "the histories hardly ever failed: {failures:?}");
}
