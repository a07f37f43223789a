//! Refusals by a command, by a hook and by `verify`.

use std::collections::BTreeSet;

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

#[track_caller]
pub fn assert_says(said: &str, phrase: &str) {
    assert!(said.contains(phrase), "expected {phrase:?} in:\n{said}");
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
        let verdict = self.verify();
        assert!(verdict.code == 0 && verdict.rules.is_empty(), "verify did not pass: {}", verdict.said);
    }

    #[track_caller]
    pub fn assert_verify_finds(&self, rule: &str) {
        let verdict = self.verify();
        assert!(verdict.code == 1 && verdict.rules.contains(rule), "verify did not find {rule}: {}", verdict.said);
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
