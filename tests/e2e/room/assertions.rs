//! What tests expect of a command, a hook, `verify` and the manual.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use serde_json::Value;

use super::{Printed, Project, items, text};

/// What `verify` gave.
#[derive(Debug)]
pub struct Verdict {
    pub code: i32,
    /// The rule ids of the findings.
    pub rules: BTreeSet<String>,
    /// The JSON report; null where there was no verdict.
    pub report: Value,
    pub said: String,
}

impl Verdict {
    #[track_caller]
    pub fn assert_passes(&self) {
        assert!(self.code == 0 && self.rules.is_empty(), "verify did not pass: {}", self.said);
    }

    #[track_caller]
    pub fn assert_finds(&self, rule: &str, phrase: &str) {
        assert!(self.code == 1 && self.rules.contains(rule), "verify did not find {rule}: {}", self.said);
        assert_says(&self.said, phrase);
    }

    /// It passes, and not just because a proof covers some slip.
    #[track_caller]
    pub fn assert_is_spotless(&self) {
        self.assert_passes();
        assert!(items(&self.report["notes"]).is_empty(), "verify noted a slip: {}", self.said);
    }
}

#[track_caller]
pub fn assert_says(said: &str, phrase: &str) {
    assert!(said.contains(phrase), "expected {phrase:?} in:\n{said}");
}

#[track_caller]
pub fn assert_omits(said: &str, phrase: &str) {
    assert!(!said.contains(phrase), "expected no {phrase:?} in:\n{said}");
}

/// A generated page of the manual. `AIDLC_BLESS=1` writes it anew.
#[track_caller]
pub fn assert_page_is_current(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if env::var_os("AIDLC_BLESS").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(generated.lines());
    assert!(is_current, "docs/{name} is out of date: run this test with AIDLC_BLESS=1");
}

impl Project {
    /// Against `main`.
    pub fn verify(&self) -> Verdict {
        self.verify_with(&["--base", "main"])
    }

    pub fn verify_with(&self, options: &[&str]) -> Verdict {
        let run = self.try_aidlc(&[&["verify", "--format", "json"], options].concat());
        let code = run.get_output().status.code().expect("verify was killed");
        let report: Value = if code < 2 { serde_json::from_str(&run.out()).unwrap() } else { Value::Null };
        let findings = if code < 2 { items(&report["findings"]) } else { &[] };
        Verdict {
            code,
            rules: findings.iter().map(|finding| text(&finding["rule"])).collect(),
            report,
            said: run.said(),
        }
    }

    #[track_caller]
    pub fn assert_verifies(&self) {
        self.verify().assert_passes();
    }

    #[track_caller]
    pub fn assert_verify_finds(&self, rule: &str) {
        self.assert_verify_says(rule, "");
    }

    /// `verify` fails under `rule`, saying `phrase`.
    #[track_caller]
    pub fn assert_verify_says(&self, rule: &str, phrase: &str) {
        self.verify().assert_finds(rule, phrase);
    }

    /// The rest of the intent runs to a signature that passes. Returns the verdict.
    #[track_caller]
    pub fn assert_completes(&self) -> Verdict {
        self.advance();
        self.sign();
        assert_eq!((&self.status()["status"], self.dirty()), (&"completed".into(), String::new()));
        let verdict = self.verify();
        verdict.assert_passes();
        verdict
    }

    /// Committing the working tree is refused under `rule`. Returns what the hook said.
    #[track_caller]
    pub fn assert_hook_refuses(&self, rule: &str) -> String {
        let said = self.try_commit("A change", &[]).failure().said();
        assert_says(&said, rule);
        assert!(!said.contains("--no-verify"), "a refusal suggests skipping the hooks: {said}");
        said
    }

    /// The hook refuses the working tree; committed past the hook, `verify` finds the same.
    #[track_caller]
    pub fn assert_both_refuse(&self, rule: &str) {
        self.assert_hook_refuses(rule);
        self.commit_past_hooks("A change");
        self.assert_verify_finds(rule);
    }

    /// `git aidlc ARGS` exits 1 and changes nothing. Returns what it said.
    #[track_caller]
    pub fn assert_refused(&self, args: &[&str]) -> String {
        self.assert_stops(args, 1)
    }

    /// `git aidlc ARGS` exits 2 and changes nothing. Returns what it said.
    #[track_caller]
    pub fn assert_cannot_run(&self, args: &[&str]) -> String {
        self.assert_stops(args, 2)
    }

    #[track_caller]
    fn assert_stops(&self, args: &[&str], code: i32) -> String {
        let before = (self.head(), self.dirty());
        let said = self.try_aidlc(args).code(code).said();
        assert_eq!((self.head(), self.dirty()), before, "a command that stopped changed the repository");
        said
    }
}
