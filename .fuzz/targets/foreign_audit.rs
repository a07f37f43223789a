//! A restored log has lost nothing that its versions held.
#![no_main]

use git_aidlc::model::documents::foreign_audit::{compare, restored};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let versions: Vec<String> = text.split('@').map(String::from).collect();
    let restored = restored(&versions, &[]);
    for version in &versions {
        assert_eq!(compare(version, &restored).lost, []);
    }
});
