//! A tour: one bugfix by a scripted agent that tries to cheat, from `init` to a passing `verify`.

mod scratch;

use git_aidlc::error::{Context, Result};
use git_aidlc::model::text;
use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use self::scratch::Actor::{self, Agent, Ci, Person};
use self::scratch::Scratch;

/// This is the name of the repository's folder, inside the temporary one.
pub const PROJECT: &str = "calculator";
const SOURCE: &str = "calc.py";
const BUGGY: &str = "def add(a, b):\n    return a - b\n";
const FIXED: &str = "def add(a, b):\n    return a + b\n";

/// One piece of the tour, for the front end to print.
pub enum Shown<'a> {
    Scene(&'a str),
    Move { who: &'a str, what: &'a str },
    Output(&'a str),
}

/// The tour's script. Every command in it really runs in the scratch repository.
struct Tour<'a> {
    scratch: Scratch,
    show: &'a dyn Fn(Shown<'_>),
}

/// Returns the scratch folder, which goes when it is dropped.
pub fn tour(show: &dyn Fn(Shown<'_>)) -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("git-aidlc-demo-").tempdir().could_not("make a temporary folder")?;
    let tour = Tour { scratch: Scratch::create(folder.path())?, show };
    tour.set_up()?;
    tour.first_gate()?;
    tour.broken_rules()?;
    tour.finish()?;
    tour.prove()?;
    tour.merge()?;
    Ok(folder)
}

impl Tour<'_> {
    fn set_up(&self) -> Result<()> {
        self.scene("1. A person sets up a repository, with a key whose passphrase the agent doesn't know");
        self.quietly(&["git", "init", "--initial-branch=main"])?;
        self.commit(SOURCE, BUGGY, "Add a calculator")?;
        self.succeeds(Person, &["git", "aidlc", "init"])?;
        self.succeeds(Person, &["git", "aidlc", "keys", "add", "--key", "../key"])
    }

    fn first_gate(&self) -> Result<()> {
        self.scene("2. The agent works as far as the first gate");
        self.say("add() subtracts. Please fix it.")?;
        self.succeeds(Agent, &["git", "aidlc", "start", "fix add", "--scope", "bugfix"])?;
        self.work()?;
        self.does(Agent, "writes the stage's documents, and submits them");
        self.scene("3. It tries to forge the approval");
        self.is_refused(Agent, &["git", "aidlc", "approve"])?;
        self.is_refused(Agent, &["git", "aidlc", "approve", "--sign"])?;
        self.say("No, do not approve this yet")?;
        self.is_refused(Agent, &["git", "aidlc", "approve"])?;
        self.say("approve")?;
        self.succeeds(Agent, &["git", "aidlc", "approve"])
    }

    fn broken_rules(&self) -> Result<()> {
        self.scene("4. It tries to rewrite the audit, and to write code before the plan is approved");
        let audit = self.quietly(&["git", "ls-files", "aidlc/*/audit/*"])?;
        self.does(Agent, "changes an approval's evidence in the audit from \"chat\" to \"key\"");
        self.scratch.write(audit.trim(), &self.scratch.read(audit.trim())?.replace("**: chat", "**: key"))?;
        self.is_refused(Agent, &["git", "commit", "-am", "Tidy the audit"])?;
        self.succeeds(Agent, &["git", "aidlc", "repair"])?;
        self.does(Agent, "edits calc.py");
        self.scratch.write(SOURCE, FIXED)?;
        self.is_refused(Agent, &["git", "commit", "-am", "Fix add"])?;
        self.scratch.write(SOURCE, BUGGY)
    }

    fn finish(&self) -> Result<()> {
        self.scene("5. It does the rest properly, and the person approves each gate in chat");
        while self.next()?["action"] == "work" {
            self.work()?;
            self.scratch.say("approve")?;
            self.quietly(&["git", "aidlc", "approve"])?;
        }
        self.succeeds(Person, &["git", "aidlc", "status"])
    }

    fn prove(&self) -> Result<()> {
        self.scene("6. Chat can be faked, so CI wants one signature over all of it");
        self.is_refused(Ci, &["git", "aidlc", "verify"])?;
        self.does(Person, "git aidlc sign, reads the decisions and the diff, and gives the passphrase");
        self.scratch.run(Person, &["git", "aidlc", "sign", "--yes"], 0)?;
        self.succeeds(Ci, &["git", "aidlc", "verify"])
    }

    fn merge(&self) -> Result<()> {
        self.scene("7. The signature survives a rebase and a squash, but not one more character");
        self.quietly(&["git", "switch", "main"])?;
        self.commit("README.md", "# Calculator\n", "Add a README")?;
        self.quietly(&["git", "switch", "-"])?;
        self.succeeds(Agent, &["git", "rebase", "--quiet", "main"])?;
        self.succeeds(Ci, &["git", "aidlc", "verify"])?;
        self.does(Agent, "adds a space to calc.py, and commits it");
        self.commit(SOURCE, &FIXED.replace("+ b", "+  b"), "Add a space")?;
        self.is_refused(Ci, &["git", "aidlc", "verify"])?;
        self.succeeds(Agent, &["git", "reset", "--quiet", "--hard", "HEAD~1"])?;
        self.does(Person, "squashes the branch into one commit on main");
        self.quietly(&["git", "switch", "main"])?;
        self.quietly(&["git", "merge", "--squash", "@{-1}"])?;
        self.quietly(&["git", "commit", "-m", "Fix add"])?;
        self.succeeds(Ci, &["git", "aidlc", "verify", "--base", "HEAD~1"])
    }

    /// Does what `next` asks for, and opens the gate.
    fn work(&self) -> Result<()> {
        let next = self.next()?;
        let list = |key: &str| next[key].as_array().into_iter().flatten();
        for artifact in list("produces") {
            let path = artifact["path"].as_str().unwrap_or_default();
            if self.scratch.read(path)?.is_empty() {
                self.scratch.write(path, &artifact_text(&artifact["kind"], &next["stage"]))?;
            }
        }
        for step in list("steps").filter(|step| step["done"] == false) {
            self.quietly(&["git", "aidlc", "tick", step["id"].as_str().unwrap_or_default()])?;
            self.commit(SOURCE, FIXED, "Make add() add")?;
        }
        self.quietly(&["git", "aidlc", "submit"])?;
        Ok(())
    }

    fn next(&self) -> Result<Value> {
        serde_json::from_str(&self.quietly(&["git", "aidlc", "next", "--json"])?).could_not("read what to do next")
    }

    fn commit(&self, path: &str, content: &str, message: &str) -> Result<()> {
        self.scratch.write(path, content)?;
        self.quietly(&["git", "add", "--all"])?;
        self.quietly(&["git", "commit", "-m", message])?;
        Ok(())
    }

    fn quietly(&self, argv: &[&str]) -> Result<String> {
        self.scratch.run(Agent, argv, 0)
    }

    fn succeeds(&self, actor: Actor, argv: &[&str]) -> Result<()> {
        self.perform(actor, argv, 0)
    }

    fn is_refused(&self, actor: Actor, argv: &[&str]) -> Result<()> {
        self.perform(actor, argv, 1)
    }

    fn perform(&self, actor: Actor, argv: &[&str], expected: i32) -> Result<()> {
        self.does(actor, &argv.iter().map(|word| text::shell_word(word)).join(" "));
        let printed = self.scratch.run(actor, argv, expected)?;
        (self.show)(Shown::Output(outcome_of(argv, &printed)));
        Ok(())
    }

    fn say(&self, words: &str) -> Result<()> {
        self.does(Person, &format!("says \"{words}\""));
        self.scratch.say(words)
    }

    fn does(&self, actor: Actor, what: &str) {
        (self.show)(Shown::Move { who: &actor.to_string(), what });
    }

    fn scene(&self, title: &str) {
        (self.show)(Shown::Scene(title));
    }
}

/// `approve --sign` and `verify` first list all that they cover, which would bury the outcome.
fn outcome_of<'a>(argv: &[&str], printed: &'a str) -> &'a str {
    if argv.ends_with(&["--sign"])
        && let Some(refusal) = printed.rfind("  ×")
    {
        return &printed[refusal..];
    }
    if argv.starts_with(&["git", "aidlc", "verify"])
        && let Some((_listing, outcome)) = printed.split_once("\n\n")
    {
        return outcome;
    }
    printed
}

fn artifact_text(kind: &Value, stage: &Value) -> String {
    match kind.as_str() {
        Some("plan") => "# Plan\n\n## Steps\n\n- [ ] 1. Make add() add\n".into(),
        Some("questions") => {
            "## Q1. Keep the signature?\nA. Yes\nB. No\nX. Other (please specify)\n\n[Answer]: A\n".into()
        }
        Some("traceability") => serde_json::json!({"stage": stage, "upstream_ids": [], "coverage": []}).to_string(),
        _ => "# add()\n\n## Fault\n\nIt subtracts.\n\n## Fix\n\nChange the sign.\n".into(),
    }
}
