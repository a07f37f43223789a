use proptest::prelude::*;

use super::audit::AuditFile;
use super::trailers::{self, RawMessage, Trailer};
use super::{Entry, Malformed, Note, NoteKind, content, fields};
use crate::model::digest::Digest;
use crate::model::engine::tests::{SimulatedClone, seeded};
use crate::model::engine::{Action, Content, Event, Prose, Seal};
use crate::model::names::{Branch, FormatVersion};
use crate::model::text;

fn some_events() -> Vec<Event> {
    let mut clone = SimulatedClone::start("mvp");
    let script = "submit; reject; submit; reject; submit; reject; submit; as-is; skip by auto; park; resume; until code-generation; pass; pass; \
                  autonomy; amend user-stories; back requirements-analysis; edit; pass; keep; add deployment-pipeline; jump ci-pipeline; abandon";
    clone.play(script).unwrap();
    clone.events.into_iter().map(|(_, event)| event).collect()
}

/// Mostly the characters and words that could break out of a field.
fn any_text() -> impl Strategy<Value = String> {
    let pieces = [
        "\\",
        "\n",
        "\r",
        "\t",
        " ",
        "n",
        "u{20}",
        "\n---\n",
        "\n## ",
        "**Event**: ",
        "[redacted]",
        "\u{1b}[2J",
        "\u{202e}",
        "\u{3000}",
        "%",
        "\0",
    ];
    let piece = prop_oneof![
        proptest::sample::select(pieces.to_vec()).prop_map(String::from),
        any::<char>().prop_map(String::from)
    ];
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

#[track_caller]
fn assert_round_trips(event: &Event) {
    let message = trailers::message(event, &"x".repeat(200));
    assert!(message.lines().all(|line| line.chars().count() <= 100), "{message}");
    let mut bare = event.clone();
    bare.texts_mut().for_each(Prose::redact);
    assert_eq!(trailers::event(&message), Some(Ok((fields::id(event), bare))));
    assert_files_whole(event.clone().into());
}

#[track_caller]
fn assert_files_whole(entry: Entry) {
    let last_text = entry.texts().last().map(|prose| prose.digest);
    let redacted = entry.clone().without(&last_text.into_iter().collect());
    let file = AuditFile::of_blocks([entry.render(), redacted.render()]);
    assert!(!file.as_str().contains(|c| c != '\n' && text::is_deceptive(c)));
    let saved_on_windows = AuditFile::new(format!("\u{feff}{}", file.as_str().replace('\n', "\r\n")).as_bytes());
    let read: Vec<_> = saved_on_windows.blocks().into_iter().map(|block| Entry::parse(block.text)).collect();
    assert_eq!(read, [Ok(entry), Ok(redacted)]);
}

#[test]
fn every_kind_of_event_round_trips() {
    some_events().iter().for_each(assert_round_trips);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_encodings_round_trip_any_text(words in any_text(), name in any_text().prop_filter("a name", |name| !name.is_empty())) {
        static FIRST: std::sync::LazyLock<Event> = std::sync::LazyLock::new(|| some_events().remove(1));
        let prose = Prose::new(uuid::Uuid::max(), words);
        let seal = Seal {
            signatures: Some(Digest::of("signatures")),
            target: Branch::new(&name),
            base: gix::hash::Kind::Sha1.null(),
            work: Digest::of("w"),
            events: Digest::of("e"),
            is_by_author: Some(true),
            signature: "QUJD".repeat(60),
        };
        let removes = Vec::from_iter(format!("aidlc/spaces/default/intents/{name}").parse());
        let (action, seal) = (Action::Waive { removes }, Some(seal));
        assert_round_trips(&Event { action, prose: Some(prose.clone()), reasons: Some(Prose::new(uuid::Uuid::nil(), name)), seal, ..FIRST.clone() });
        assert_files_whole(Note { format: FIRST.format, kind: NoteKind::HumanTurn, time: FIRST.time, writer: FIRST.writer.clone(), prose }.into());
    }
}

#[test]
fn no_character_of_an_entry_can_change_unnoticed() {
    let event = Event { prose: Some(Prose::new(uuid::Uuid::max(), "approve".into())), ..some_events().remove(8) };
    let block = Entry::from(event).render();
    for (offset, c) in block.char_indices() {
        let changed = [&block[..offset], if c == '0' { "1" } else { "0" }, &block[offset + 1..]].concat();
        assert!(Entry::parse(&changed).is_err(), "{changed}");
    }
    assert!(Entry::parse(&block.replace("\n\n---", "\n**Note**: more\n\n---")).is_err());
}

fn prose(text: &str) -> Option<Prose> {
    Some(Prose::new(uuid::Uuid::max(), text.into()))
}

fn private(text: &str) -> Option<Prose> {
    prose(text).map(|prose| Prose { content: Content::Private, ..prose })
}

#[test]
fn a_private_text_shows_no_salt_or_size_and_a_stripped_one_cannot_pose_as_it() {
    let event = some_events().remove(2);
    let kept = Event { prose: private("ask Kenji"), ..event.clone() };
    assert_round_trips(&kept);
    assert!(!Entry::from(kept.clone()).render().contains("Salt"));
    let length = |event: &Event| Entry::from(event.clone()).render().len();
    assert_eq!(length(&kept), length(&Event { prose: private("no"), ..event.clone() }));
    assert_ne!(fields::id(&kept), fields::id(&Event { prose: prose("ask Kenji"), ..event }));
}

#[test]
fn each_text_has_its_own_field_and_only_format_1_is_split() {
    let approval = some_events().into_iter().find(|event| event.action.passed_gate().is_some()).unwrap();
    let event = Event { prose: prose("approve\n\nthanks"), ..approval };
    assert_eq!(event.words_and_reasons(), (Some("approve\n\nthanks"), None));
    assert_eq!(Event { format: FormatVersion::One, ..event }.words_and_reasons(), (Some("approve"), Some("thanks")));
    assert_round_trips(&Event { prose: prose("a summary"), gate_notes: prose("- a note"), ..some_events().remove(1) });
}

#[test]
fn a_text_where_its_format_or_its_event_has_none_is_malformed() {
    let submission = some_events().remove(1);
    let old = Event { format: FormatVersion::One, ..submission.clone() };
    let signing = Event { action: Action::Sign, ..submission };
    for event in [
        Event { prose: private("a"), ..old.clone() },
        Event { prose: prose("a"), reasons: prose("b"), ..old.clone() },
        Event { gate_notes: prose("a"), ..old },
        Event { reasons: prose("a"), ..signing.clone() },
        Event { gate_notes: prose("a"), ..signing },
    ] {
        assert!(Entry::parse(&Entry::from(event.clone()).render()).is_err(), "{event:?}");
    }
}

#[test]
fn a_newer_format_is_told_from_a_broken_one() {
    let event = some_events().remove(0);
    let newer = Malformed::NewerFormat("3".into());
    let message = trailers::message(&event, "start").replace("Format: 2", "Format: 3");
    assert_eq!(trailers::event(&message), Some(Err(newer.clone())));
    assert_eq!(Entry::parse(&Entry::from(event).render().replace("Format**: 2", "Format**: 3")), Err(newer));
}

#[test]
fn the_content_digest_ignores_line_ends_and_ticks_and_nothing_else() {
    let plan = "- [ ] 1. Add\n\n```\n- [ ] kept\n```\n";
    let is_same = |other: String| content::digest(other.as_bytes()) == content::digest(plan.as_bytes());
    assert!(is_same(plan.replace('\n', "\r\n")) && is_same(plan.replace("[ ] 1", "[X] 1")));
    assert!(
        !is_same(plan.replace("[ ] kept", "[x] kept"))
            && !is_same(plan.replace("Add", "Add "))
            && !is_same(format!("{plan}\n"))
    );
}

#[test]
fn trailers_go_after_the_message_and_before_gits_comments() {
    let added = [Trailer { key: "AIDLC-Step".into(), value: "1".into() }];
    for (before, comment, after) in [
        ("Fix", None, "Fix\n\nAIDLC-Step: 1\n"),
        ("fix: a colon\n", None, "fix: a colon\n\nAIDLC-Step: 1\n"),
        ("#12 fix\n", None, "#12 fix\n\nAIDLC-Step: 1\n"),
        ("Fix\n\nSigned-off-by: A\n\n; note\n", Some(";"), "Fix\n\nSigned-off-by: A\nAIDLC-Step: 1\n\n; note\n"),
        (
            "Fix\n# ------------------------ >8 ------------------------\ndiff\n",
            Some("#"),
            "Fix\n\nAIDLC-Step: 1\n# ------------------------ >8 ------------------------\ndiff\n",
        ),
        ("\n# only comments\n", Some("#"), "\n# only comments\n"),
    ] {
        let (offset, text) = RawMessage::new(before, comment).insertion(&added).unwrap_or_default();
        assert_eq!([&before[..offset], &text, &before[offset..]].concat(), after);
    }
}
