//! The trailer reader and writer, held against git's own.

use git_aidlc::internals::trailers::{RawMessage, Trailer, parse};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::room::{Printed, Room};

const LINES: &[&str] = &[
    "",
    "",
    "",
    " ",
    "\t",
    "\r",
    "Some prose here",
    "more prose: with a colon",
    "AIDLC-Step: 1",
    "AIDLC-Step: 2 wip\r",
    "aidlc-event:GATE_APPROVED",
    "Key : spaced",
    "Key\t: tabbed",
    "Empty:",
    ": no key",
    "-: dash",
    "Under_score: no",
    "Schlüssel: no",
    "Key: 在庫 ",
    "https://example.com/a",
    " folded",
    "\tfolded: too",
    "---",
    "--- a/file",
    "Signed-off-by: A <a@example.com>",
    "Signed-off-by:tight",
    "(cherry picked from commit abc)",
];

fn messages() -> impl Strategy<Value = String> {
    let lines = prop::collection::vec(prop::sample::select(LINES), 0..9);
    // git never stores a message that starts with a blank line, or lacks its last line end.
    (prop::sample::select(&["Subject", "fix: a subject"][..]), lines, prop::sample::select(&["\n", "\n\n"][..]))
        .prop_map(|(subject, lines, gap)| format!("{subject}{gap}{}\n", lines.join("\n")))
}

fn by_git(room: &Room, message: &str) -> Vec<Trailer> {
    let mut git = assert_cmd::Command::from_std(room.process("git"));
    let run = git.args(["interpret-trailers", "--parse", "--no-divider"]).write_stdin(message).assert().success();
    // git keeps the space at the end of a line that is continued, where we keep none.
    let tidy = |value: &str| value.split_whitespace().collect::<Vec<_>>().join(" ");
    let pairs = run.out();
    pairs
        .lines()
        .map(|line| line.split_once(':').unwrap())
        .map(|(key, value)| Trailer { key: key.into(), value: tidy(value) })
        .collect()
}

#[test]
fn reading_and_adding_agree_with_git() {
    let room = Room::new();
    let added = Trailer { key: "AIDLC-Intent".into(), value: "id".into() };
    let config = Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(mut message in messages())| {
        let mut expected = by_git(&room, &message);
        prop_assert_eq!(&parse(&message), &expected);
        let (offset, text) = RawMessage::new(&message, None).insertion(std::slice::from_ref(&added)).unwrap();
        message.insert_str(offset, &text);
        expected.push(added.clone());
        prop_assert_eq!(by_git(&room, &message), expected);
    });
}
