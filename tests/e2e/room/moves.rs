//! What an agent and a person do in a project.

use std::fs;

use serde_json::{Value, json};

use super::{Project, SOURCE};

const DOCUMENT: &str = "# Notes\n\n## Cause\n\nadd() subtracts.\n\n## Decision\n\nMake it add.\n";
const PLAN: &str = "# Plan\n\n## Steps\n\n- [ ] 1. Fix the sign\n- [ ] 2. Test it\n";
const QUESTIONS: &str = "## Q1. Rename it too?\nA. No\nB. Yes\nX. Other (please specify)\n\n[Answer]: A\n";
const UNITS: &str = "# Units\n\n## Graph\n\n```yaml\nunits:\n  - name: core\n    depends_on: []\n  \
                     - name: api\n    depends_on: [core]\n```\n\n## Why\n\nThe API sits on the core.\n";

impl Project {
    /// The output of `git aidlc ARGS --json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.aidlc(&[args, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn status(&self) -> Value {
        self.json(&["status"])
    }

    #[track_caller]
    pub fn next(&self) -> Value {
        self.json(&["next"])
    }

    #[track_caller]
    pub fn state_of(&self, slug: &str) -> String {
        let status = self.status();
        text(&items(&status["stages"]).iter().find(|stage| stage["slug"] == slug).expect("no such stage")["state"])
    }

    /// The current intent's folder, from the root.
    pub fn record(&self) -> String {
        text(&self.status()["intent"]["record"])
    }

    /// The current intent's audit files, from the root, sorted.
    pub fn audit_files(&self) -> Vec<String> {
        let folder = format!("{}/audit", self.record());
        let names = fs::read_dir(self.path(&folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let mut paths: Vec<String> = names.map(|name| format!("{folder}/{}", name.display())).collect();
        paths.sort();
        paths
    }

    /// The path of the first artifact of this `kind` that the current gate requires or allows.
    #[track_caller]
    pub fn artifact(&self, kind: &str) -> String {
        let next = self.next();
        let mut artifacts = items(&next["produces"]).iter().chain(items(&next["may_produce"]));
        text(&artifacts.find(|artifact| artifact["kind"] == kind).expect("no such kind")["path"])
    }

    /// Starts the bugfix "fix add".
    #[track_caller]
    pub fn start(&self) {
        self.start_scope("bugfix");
    }

    #[track_caller]
    pub fn start_scope(&self, scope: &str) {
        self.aidlc(&["start", "fix add", "--scope", scope]);
    }

    /// The person types a prompt.
    #[track_caller]
    pub fn say(&self, words: &str) {
        self.aidlc_command(&["hook", "prompt"]).write_stdin(json!({"prompt": words}).to_string()).assert().success();
    }

    /// Writes each artifact that `next` names and that isn't there yet. Returns what `next` said.
    #[track_caller]
    pub fn write_artifacts(&self) -> Value {
        let next = self.next();
        for artifact in items(&next["produces"]) {
            let path = text(&artifact["path"]);
            if !self.path(&path).exists() {
                self.write(&path, sample(&text(&artifact["kind"]), &next["stage"]));
            }
        }
        next
    }

    /// Does the current stage's work, one commit for each step of a plan, and opens the gate.
    #[track_caller]
    pub fn submit(&self) {
        let next = self.write_artifacts();
        for step in items(&next["steps"]).iter().filter(|step| step["done"] == false) {
            let id = text(&step["id"]);
            self.aidlc(&["tick", &id]);
            if next["writes_code"] == true {
                let unit = next["unit"].as_str().unwrap_or("all");
                self.replace(SOURCE, "line_30 = 30\n", &format!("step_{id}_{unit} = True\nline_30 = 30\n"));
                self.commit(&format!("Do step {id}"));
            }
        }
        self.aidlc(&["submit"]);
    }

    /// Approves in chat.
    #[track_caller]
    pub fn approve(&self) {
        self.say("approve");
        self.aidlc(&["approve"]);
    }

    #[track_caller]
    pub fn reject(&self, feedback: &str) {
        self.say(feedback);
        self.aidlc(&["reject"]);
    }

    /// The person runs `git aidlc ARGS --key KEY`.
    #[track_caller]
    pub fn with_key(&self, args: &[&str]) -> String {
        self.person().aidlc(&[args, &["--key", &self.key]].concat())
    }

    #[track_caller]
    pub fn sign(&self) -> String {
        self.with_key(&["sign", "--yes"])
    }

    /// Works and approves in chat until `is_there` holds for what `next` says, which it returns.
    #[track_caller]
    pub fn advance_until(&self, is_there: impl Fn(&Value) -> bool) -> Value {
        for _ in 0..200 {
            let next = self.next();
            match next["action"].as_str() {
                _ if is_there(&next) => return next,
                Some("work") => self.submit(),
                Some("await-human") => self.approve(),
                _ => panic!("the intent stopped short: {next}"),
            }
        }
        panic!("the intent goes round in circles")
    }

    /// Completes the intent, unsigned.
    #[track_caller]
    pub fn advance(&self) {
        self.advance_until(|next| next["action"] == "done");
    }

    #[track_caller]
    pub fn advance_to(&self, slug: &str) -> Value {
        self.advance_until(|next| next["stage"] == slug)
    }

    #[track_caller]
    pub fn advance_to_code(&self) -> Value {
        self.advance_until(|next| next["writes_code"] == true)
    }

    /// A whole bugfix, signed, that passes `verify`.
    #[track_caller]
    pub fn finish_and_sign(&self) {
        self.start();
        self.advance();
        self.sign();
        self.assert_verifies();
    }
}

fn sample(kind: &str, stage: &Value) -> String {
    match kind {
        "document" => DOCUMENT.into(),
        "plan" => PLAN.into(),
        "questions" => QUESTIONS.into(),
        "units" => UNITS.into(),
        "traceability" => json!({"stage": stage, "upstream_ids": [], "coverage": []}).to_string(),
        _ => panic!("no sample of an artifact of kind {kind}"),
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).to_owned()
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}
