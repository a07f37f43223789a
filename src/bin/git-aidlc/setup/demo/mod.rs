//! A tour: one small fix on the quick route, by a scripted agent that tries to cheat, from `init` to a passing `verify`.

mod scratch;

use git_aidlc::error::{Context, Error, Result};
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
const PAGE: &str = "# Make add() add\n\n\
    ## Problem\n`add()` in `calc.py` subtracts.\n\n\
    ## Criteria\n- **AC1** `add(1, 2)` is 3.\n\n\
    ## Steps\n- [ ] 1. Correct the sign in `calc.py` (AC1)\n";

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
    tour.write_page()?;
    tour.cheat_at_the_gate()?;
    tour.rewrite_audit()?;
    tour.build()?;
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

    fn write_page(&self) -> Result<()> {
        self.scene("2. The agent writes one page, and puts it to the person");
        self.say("add() subtracts. Please fix it.")?;
        self.succeeds(Agent, &["git", "aidlc", "start", "fix add", "--scope", "quick"])?;
        self.does(Agent, "writes the page");
        self.scratch.write(&self.path_of_page()?, PAGE)?;
        self.succeeds(Agent, &["git", "aidlc", "submit"])
    }

    fn cheat_at_the_gate(&self) -> Result<()> {
        self.scene("3. It tries to write code before the page is approved, and to forge the approval");
        self.does(Agent, "edits calc.py");
        self.scratch.write(SOURCE, FIXED)?;
        self.is_refused(Agent, &["git", "commit", "-am", "Fix add"])?;
        self.scratch.write(SOURCE, BUGGY)?;
        self.is_refused(Agent, &["git", "aidlc", "approve"])?;
        self.is_refused(Agent, &["git", "aidlc", "approve", "--sign"])?;
        self.say("No, do not approve this yet")?;
        self.is_refused(Agent, &["git", "aidlc", "approve"])?;
        self.say("approve")?;
        self.succeeds(Agent, &["git", "aidlc", "approve"])
    }

    fn rewrite_audit(&self) -> Result<()> {
        self.scene("4. It tries to rewrite the audit");
        let audit = self.quietly(&["git", "ls-files", "aidlc/*/audit/*"])?;
        self.does(Agent, "changes the approval's evidence in the audit from \"chat\" to \"key\"");
        self.scratch.write(audit.trim(), &self.scratch.read(audit.trim())?.replace("**: chat", "**: key"))?;
        self.is_refused(Agent, &["git", "commit", "-am", "Tidy the audit"])?;
        self.succeeds(Agent, &["git", "aidlc", "repair"])
    }

    fn build(&self) -> Result<()> {
        self.scene("5. It builds what the page says");
        self.succeeds(Agent, &["git", "aidlc", "tick", "1"])?;
        self.does(Agent, "corrects calc.py, and commits it");
        self.commit(SOURCE, FIXED, "Make add() add")?;
        self.succeeds(Agent, &["git", "aidlc", "submit"])
    }

    fn prove(&self) -> Result<()> {
        self.scene("6. Chat can be faked, so CI wants a signature, which also passes that last gate");
        self.is_refused(Ci, &["git", "aidlc", "verify"])?;
        self.does(Person, "git aidlc sign, reads the diff and the decisions, and gives the passphrase");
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

    /// Asks where the page goes, as an agent would.
    fn path_of_page(&self) -> Result<String> {
        let brief = self.quietly(&["git", "aidlc", "next", "--json"])?;
        let brief: Value = serde_json::from_str(&brief).could_not("read what to do next")?;
        match brief["produces"][0]["path"].as_str() {
            Some(path) => Ok(path.to_owned()),
            None => Err(Error::cannot_run("the brief names no page to write")),
        }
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
