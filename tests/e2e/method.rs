//! The methods that ship in `rules/`, and a team's own, as an agent and a person go through them.

mod briefs;
mod cc_sdd;
mod gate_notes;
mod intents;
mod memory;
mod own_rules;
mod paperwork;
mod questions;
mod quick;
mod resuming;
mod scopes;
mod spec_workflows;
mod steering;
mod tables;
mod units;
mod v1;

use crate::room::{Project, items, text};

impl Project {
    fn brief(&self) -> String {
        self.aidlc(&["next"])
    }

    /// The person says `words`, and the agent runs `git aidlc ARGS`.
    #[track_caller]
    fn on_words(&self, words: &str, args: &[&str]) -> String {
        self.say(words);
        self.aidlc(args)
    }

    /// The path of the file called `name` that the current gate requires.
    #[track_caller]
    fn output(&self, name: &str) -> String {
        let paths: Vec<_> = items(&self.next()["produces"]).iter().map(|output| text(&output["path"])).collect();
        paths.into_iter().find(|path| path.ends_with(&format!("/{name}"))).expect("the gate requires no such file")
    }

    /// Submits with `content` as the file called `name`. Returns what the gate showed.
    #[track_caller]
    fn submit_with(&self, name: &str, content: &str) -> String {
        self.write(self.output(name), content);
        self.write_artifacts();
        self.aidlc(&["submit"])
    }
}

/// The first fenced example in a file of `rules/`, so that what it teaches is known to work.
fn example(file: &str) -> String {
    let rules = git_aidlc::model::workflow::built_in_text(&format!("{file}.md")).unwrap();
    let fenced = rules.split("```").nth(1).unwrap();
    fenced.split_once('\n').unwrap().1.to_owned()
}
