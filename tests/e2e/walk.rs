//! No dead ends: an agent blunders at random, follows each refusal's remedy, and still gets there.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::room::{Printed, Project, SOURCE, items, text};

const COMMANDS: [&[&str]; 11] = [
    &["submit"],
    &["approve"],
    &["approve", "--as-is"],
    &["reject"],
    &["tick", "1"],
    &["park"],
    &["resume"],
    &["redo"],
    &["jump", "2.3"],
    &["skip", "not needed"],
    &["abandon"],
];
const WORDS: [&str; 4] = ["approve", "skip", "no, start again", "approve?"];

struct Walk {
    project: Project,
    random: TestRng,
}

impl Walk {
    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    /// Runs a remedy as the person would, agreeing to whatever it asks of them.
    fn follow(&self, remedy: &str) {
        let line = match remedy {
            "git aidlc sign" => format!("{remedy} --yes"),
            _ if remedy.contains("git aidlc amend") || remedy == "git aidlc approve" => format!("{remedy} --sign"),
            _ => remedy.to_owned(),
        };
        let outcome = self.project.person().command("sh").args(["-c", &line]).assert();
        let said = outcome.err();
        // A gate that has gone out of date sends one on to `submit`, and a verdict is an answer too.
        if !outcome.get_output().status.success() && remedy != "git aidlc verify" {
            assert!(said.contains("changed after the gate opened"), "`{line}` failed: {said}");
            self.project.submit();
        }
    }

    fn command(&mut self) {
        let (command, words) = (COMMANDS[self.below(COMMANDS.len())], WORDS[self.below(WORDS.len())]);
        self.project.say(words);
        let head = self.project.head();
        let outcome = self.project.aidlc_command(command).assert();
        let said = outcome.err();
        if !outcome.get_output().status.success() {
            assert_eq!(
                (outcome.get_output().status.code(), self.project.head()),
                (Some(1), head),
                "{command:?}: {said}"
            );
            let help = said.split_once("help:").unwrap_or_else(|| panic!("{command:?} names no way out: {said}")).1;
            help.split('`').nth(1).into_iter().for_each(|remedy| {
                if remedy == "git aidlc submit" { self.project.submit() } else { self.follow(remedy) }
            });
        }
    }

    fn blunder(&mut self) {
        let tracked =
            self.project.git(&["ls-files", "--", ":(glob)aidlc/**/*.md", ":(glob)aidlc/**/route.yaml", SOURCE]);
        let paths: Vec<_> = tracked.lines().collect();
        let (path, number) = (paths[self.below(paths.len())], self.random.next_u32());
        self.project.append(if number % 3 == 0 { SOURCE } else { path }, &format!("# {number}\n"));
        self.project.git(&["add", "--all"]);
        if number % 4 == 0 {
            self.project.git(&["commit", "--no-verify", "-m", "Past the hooks"]);
            return self.mend_findings();
        }
        for _ in 0..4 {
            let outcome = self.project.command("git").args(["commit", "--allow-empty", "-m", "Work"]).assert();
            let said = outcome.err();
            let Some((_, rest)) = said.split_once("run: ") else {
                assert!(outcome.get_output().status.success(), "{said}");
                self.project.git(&["reset", "--hard"]);
                return;
            };
            self.follow(rest.lines().next().unwrap());
        }
        panic!("the remedies never got the commit through");
    }

    /// Follows `verify`'s remedies for what no signature could mend.
    fn mend_findings(&self) {
        let report = self.project.verify_with(&[]).report;
        let mut remedies = items(&report["findings"]).iter().map(|finding| text(&finding["remedy"]));
        if let Some(remedy) = remedies.find(|remedy| remedy.contains("repair") || remedy.contains("amend")) {
            self.follow(&remedy);
        }
    }
}

fn walk(seed: u8) {
    let mut walk = Walk { project: Project::new(), random: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]) };
    walk.project.start();
    for _ in 0..40 {
        match (walk.below(5), text(&walk.project.next()["action"]).as_str()) {
            (0, "work") => walk.project.submit(),
            (0 | 1, "await-human") => walk.follow("git aidlc approve"),
            (1 | 2, _) => walk.blunder(),
            _ => walk.command(),
        }
    }
    walk.project.aidlc(&["resume"]);
    if walk.project.next()["action"] == "await-human" {
        walk.follow("git aidlc approve");
    }
    walk.project.assert_completes();
}

#[test]
fn every_remedy_works_and_completion_stays_reachable() {
    let seeds = std::env::var("AIDLC_TEST_WALKS").map_or(3, |count| count.parse().unwrap());
    (0..seeds).for_each(walk);
}
