//! What differs from run to run, or from machine to machine, and what a transcript has in its place.

use std::path::Path;

use regex_lite::Regex;

use crate::room::{BINARY, Room, utf8};

/// In order: each pattern sees what the ones before it have left.
const PATTERNS: &[(&str, &str)] = &[
    (r"\d{4}-\d\d-\d\d[T ]\d\d\\?:\d\d(\\?:\d\d)?(Z| UTC)?", "[TIME]"),
    (r"\b20\d\d-\d\d-\d\d\b", "[DAY]"),
    (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "[UUID]"),
    (r"SHA256:[A-Za-z0-9+/]{43}", "[FINGERPRINT]"),
    (r"(U1NIU0lH|AAAAC3Nza)[A-Za-z0-9+/=]+", "[BASE64]"),
    (r#"\b\d{6}-([^\s/"`]+?)-[0-9a-f]{6}\b"#, "[DATE]-$1-[TAG]"),
    (r"\b\d{6}-([a-z])", "[DATE]-$1"),
    (r"\b(fix-add|cart)-[0-9a-f]{6}\b", "$1-[TAG]"),
    (r"\b[a-z0-9][a-z0-9-]*-[0-9a-f]{12}\b", "[WRITER]"),
    (r"git-aidlc-demo-\w+", "git-aidlc-demo-[RANDOM]"),
    (r"\b[0-9a-f]{40,}\b", "[ID]"),
    (r"\b[0-9a-f]{32}\b", "[SALT]"),
    (r"\b[0-9a-f]{7,16}\b", "[SHORT-ID]"),
    (r"ssh-\[SHORT-ID\]", "ssh-ed25519"),
    (r"\b(git|git version) \d+\.\d+[\w.]*", "$1 [VERSION]"),
    (r"OpenSSH[_ ]\d[\w.]*", "OpenSSH [VERSION]"),
    (r"\b\d+(\.\d+)? ?(ms|s)\b", "[DURATION]"),
    // Git pads the lines that come from a server.
    (r"(?m)^(remote:.*?) +$", "$1"),
];

pub fn mask(transcript: &str, room: &Room) -> String {
    let mut masked = transcript
        .replace(utf8(&room.join("")).trim_end_matches('/'), "[ROOM]")
        .replace(&utf8(Path::new(BINARY).parent().unwrap()), "[BIN]")
        .replace(env!("CARGO_PKG_VERSION"), "[VERSION]")
        .replace("\r\n", "\n")
        .replace('\u{1b}', "␛");
    for (pattern, mask) in PATTERNS {
        masked = Regex::new(pattern).unwrap().replace_all(&masked, *mask).into_owned();
    }
    masked
}
