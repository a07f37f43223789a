//! Every secret here is made up.

use proptest::prelude::*;
use regex_lite::Regex;

use super::{mask, patterns};
use crate::model::engine::tests::seeded;

/// A sentence a line, with the secret between `«` and `»`, and `\n` for a line break.
const SECRETS: &str = include_str!("secrets.txt");
/// A sentence a line.
const ORDINARY: &str = include_str!("ordinary.txt");

#[test]
fn every_pattern_compiles() {
    for (_, pattern) in [patterns::CERTAIN, patterns::PLACES, patterns::PAIRS, &[patterns::HEX_SETTINGS]].concat() {
        assert!(Regex::new(pattern).is_ok(), "{pattern}");
    }
}

#[test]
fn the_usual_ways_of_writing_a_secret_are_masked() {
    let leaks = |line: &&str| {
        let secret = line.split(['«', '»']).nth(1).unwrap();
        let masked =
            mask(&format!("It still fails. {}\nTry again.", line.replace(['«', '»'], "").replace("\\n", "\n")));
        assert!(masked.starts_with("It still fails. ") && masked.ends_with("\nTry again."), "{masked}");
        assert_eq!(mask(&masked), masked);
        masked.contains(&secret[..secret.ceil_char_boundary(4)])
            || masked.contains(&secret[secret.floor_char_boundary(secret.len() - 4)..])
    };
    assert_eq!(SECRETS.lines().filter(leaks).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn ordinary_feedback_stays_whole() {
    let changed: Vec<_> = ORDINARY.lines().filter(|line| mask(line) != *line).map(mask).collect();
    assert_eq!(changed, [""; 0]);
}

#[test]
fn credentials_are_masked_in_their_context() {
    let tail = "a1B2c3".repeat(6);
    for (text, masked) in [
        (format!("use ghp_{tail} for 在庫"), "use [masked] for 在庫"),
        (format!("キーはsk-ant-{tail}です"), "キーは[masked]です"),
        (format!("id AKIA{}, ok", "A1".repeat(8)), "id [masked], ok"),
        (format!("AWS_SECRET_ACCESS_KEY={tail}/+x"), "AWS_SECRET_ACCESS_KEY=[masked]"),
        (format!("TOKEN={} and so on", tail.repeat(20)), "TOKEN=[masked] and so on"),
        (format!("-H 'Authorization: Bearer {tail}'"), "-H 'Authorization: Bearer [masked]'"),
        (
            format!("a\n-----BEGIN OPENSSH PRIVATE KEY-----\n{tail}\n-----END OPENSSH PRIVATE KEY-----\nb"),
            "a\n[masked]\nb",
        ),
        ("postgres://app:p@ss@db/shop".into(), "postgres://app:[masked]@db/shop"),
        (r#"{"password": "two words"}"#.into(), r#"{"password": [masked]}"#),
        ("my password is hunter2 now".into(), "my password is [masked] now"),
        ("Password:\n  hunter2\nThanks".into(), "Password:\n  [masked]\nThanks"),
    ] {
        assert_eq!(mask(&text), masked);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_text_makes_it_panic_or_lose_its_start(text in "(password|key|パスワード|は|[ =:<>/'\"「」（）(\\n]|\\PC{1,90}|[a-z0-9]{1,9}){0,12}") {
        let masked = mask(&format!("start {text}"));
        prop_assert!(masked.starts_with("start "));
    }
}
