//! No file of another tool's record panics its reader.
#![no_main]

use git_aidlc::internals::{Files, Record, sites};

const PATHS: [&str; 7] = [
    "aidlc-docs/aidlc-state.md",
    "aidlc-docs/audit.md",
    "aidlc/spaces/s/intents/i/aidlc-state.md",
    "aidlc/spaces/s/intents/i/audit/h.md",
    "aidlc/spaces/s/intents/intents.json",
    ".kiro/specs/a/spec.json",
    ".kiro/specs/a/tasks.md",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files: Files = PATHS.iter().map(|&path| (path.into(), text.into())).collect();
    for site in sites(PATHS) {
        Record::read(&site, &files);
    }
});
