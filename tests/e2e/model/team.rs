//! The clones of the model test, and a note of what was done in each.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

use super::rules::{Act, Branch, Deed, Person, Policy};
use crate::room::{Project, Verdict, text, utf8};

/// The last stage lies past the merge point, so a rejection there leaves only the proof in the way.
const WORKFLOW: &str = "name: small\ntitle: Small\nmerge_point: build\nphases: [{slug: all, name: All}]\nstages:\n\
    - {slug: design, number: '1', name: Design, phase: all, lead: architect, produces: [{name: design}],\n   \
       instructions: aidlc/requirements-analysis}\n\
    - {slug: build, number: '2', name: Build, phase: all, lead: developer, writes_code: true,\n   \
       instructions: aidlc/code-generation}\n\
    - {slug: release, number: '3', name: Release, phase: all, lead: developer, produces: [{name: notes}],\n   \
       instructions: aidlc/deployment-pipeline}\n";

/// One clone, and the deeds that its branch holds.
struct Desk {
    project: Project,
    held: BTreeSet<usize>,
}

pub struct Team {
    policy: Policy,
    random: TestRng,
    /// Its `main` is the trunk.
    forge: Project,
    desks: Vec<Desk>,
    keys: BTreeMap<Person, String>,
    approvers: BTreeSet<Person>,
    deeds: Vec<Deed>,
    moves: Vec<String>,
}

impl Team {
    pub fn new(policy: Policy, random: TestRng) -> Self {
        let forge = Project::new();
        let bob = forge.enrol("bob@example.com", "bob");
        let eve = forge.with_new_key("eve");
        forge.write(".aidlc/workflows/small.yaml", WORKFLOW);
        forge.set_policy(&policy.yaml());
        let first = forge.clone_to("one", &[]);
        let second = forge.clone_to("other", &[]);
        first.aidlc(&["init"]);
        second.aidlc(&["init"]);
        first.aidlc(&["start", "fix add", "--workflow", "small"]);
        second.git(&["fetch", &utf8(&first.root), &format!("{0}:{0}", first.branch())]);
        second.git(&["switch", &first.branch()]);
        Self {
            policy,
            random,
            keys: BTreeMap::from([(Person::Ann, forge.key.clone()), (Person::Bob, bob.key), (Person::Eve, eve.key)]),
            forge,
            desks: [first, second].map(|project| Desk { project, held: BTreeSet::new() }).into(),
            approvers: BTreeSet::from([Person::Ann, Person::Bob]),
            deeds: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub fn verify(&self, desk: usize) -> Verdict {
        self.desks[desk].project.verify_with(&["--base", "origin/main"])
    }

    pub fn objection(&self, desk: usize) -> Option<&'static str> {
        Branch { deeds: &self.deeds, held: &self.desks[desk].held, approvers: &self.approvers }.objection(self.policy)
    }

    pub fn diary(&self) -> String {
        self.moves.join("\n")
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    /// Returns the desk at which it was made.
    pub fn make_a_random_move(&mut self) -> usize {
        let desk = self.below(2);
        let person = [Person::Ann, Person::Ann, Person::Bob, Person::Bob, Person::Eve][self.below(5)];
        let signer = if self.below(3) == 0 { None } else { Some(person) };
        match self.below(17) {
            0 => {
                let is_auth = self.below(2) == 0;
                self.edit(desk, is_auth);
            }
            1..=3 => self.go_on(desk, signer),
            4 | 5 => self.object(desk, signer),
            6 => self.run(desk, Act::Abandon, &["abandon"], signer),
            7..=10 => self.run(desk, Act::Sign, &["sign", "--yes"], Some(person)),
            11 | 12 => self.pull(desk),
            13..=15 => self.rewrite(desk),
            _ => self.move_the_trunk(),
        }
        desk
    }

    /// Takes the first clone past the merge point, and has both approvers sign.
    pub fn finish_and_sign(&mut self) {
        self.pull(0);
        self.edit(0, true);
        for _ in 0..8 {
            let status = self.desks[0].project.status();
            if status["status"] == "completed" || (status["status"] == "running" && status["stage"] == "release") {
                break;
            }
            self.go_on(0, None);
        }
        for person in [Person::Ann, Person::Bob] {
            self.run(0, Act::Sign, &["sign", "--yes"], Some(person));
        }
        if self.objection(0).is_none() {
            let verdict = self.verify(0);
            assert_eq!(verdict.code, 0, "a dead end: {}\n{}", verdict.said, self.diary());
        }
        // Half the time the second clone stays behind, to decide on what it last saw.
        if self.below(2) == 0 {
            self.pull(1);
        }
    }

    fn note(&mut self, desk: usize, act: Act, signed_by: Option<Person>) {
        self.moves.push(format!("{desk}: {act:?}, signed by {signed_by:?}"));
        let seen = self.desks[desk].held.clone();
        self.desks[desk].held.insert(self.deeds.len());
        self.deeds.push(Deed { act, signed_by, seen });
    }

    /// A command that is refused does nothing, and is no deed.
    fn run(&mut self, desk: usize, act: Act, args: &[&str], signer: Option<Person>) {
        let project = self.desks[desk].project.clone();
        let Some(signer) = signer else {
            project.say(if matches!(act, Act::Reject(_)) { "Not like this" } else { args[0] });
            if project.try_aidlc(args).get_output().status.success() {
                self.note(desk, act, None);
            }
            return;
        };
        // Anyone can sign whom their own working tree lists.
        let key = &self.keys[&signer];
        project.append(".aidlc/approvers", &format!("someone {}", project.read(format!("{key}.pub"))));
        let option: &[&str] = if act == Act::Sign { &[] } else { &["--sign"] };
        let outcome = project.person().try_aidlc(&[args, option, &["--key", key]].concat());
        project.git(&["restore", ".aidlc/approvers"]);
        if outcome.get_output().status.success() {
            self.note(desk, act, Some(signer));
        }
    }

    fn edit(&mut self, desk: usize, is_auth: bool) {
        let project = &self.desks[desk].project;
        let folder = if is_auth { "src/auth" } else { "src" };
        project.write(format!("{folder}/change_{}.py", self.deeds.len()), "x = 1\n");
        project.commit_past_hooks("Write some code");
        self.note(desk, Act::Edit { is_auth }, None);
    }

    fn submit(&mut self, desk: usize) {
        let next = self.desks[desk].project.write_artifacts();
        self.run(desk, Act::Submit(text(&next["stage"])), &["submit"], None);
    }

    /// Takes the next step of the workflow.
    fn go_on(&mut self, desk: usize, signer: Option<Person>) {
        let project = &self.desks[desk].project;
        let next = project.next();
        if ["parked", "abandoned"].contains(&text(&project.status()["status"]).as_str()) {
            self.run(desk, Act::Resume, &["resume"], None);
        } else if next["action"] == "work" {
            self.submit(desk);
        } else if next["action"] == "await-human" {
            let before = self.deeds.len();
            self.run(desk, Act::Approve(text(&next["stage"])), &["approve"], signer);
            if self.deeds.len() == before {
                self.submit(desk);
            }
        }
    }

    /// Opens a gate if none is open, and rejects it.
    fn object(&mut self, desk: usize, signer: Option<Person>) {
        if self.desks[desk].project.next()["action"] == "work" {
            self.submit(desk);
        }
        let next = self.desks[desk].project.next();
        if next["action"] == "await-human" {
            self.run(desk, Act::Reject(text(&next["stage"])), &["reject", "Not like this"], signer);
        }
    }

    fn pull(&mut self, desk: usize) {
        let other = &self.desks[1 - desk];
        let theirs = other.held.clone();
        let from = utf8(&other.project.root);
        if self.git(desk, &["pull", "--no-rebase", "--no-edit", &from, "HEAD"]) {
            self.desks[desk].held.extend(theirs);
        }
    }

    /// The same deeds in other commits.
    fn rewrite(&mut self, desk: usize) {
        match self.below(3) {
            0 => drop(self.git(desk, &["rebase", "--force-rebase", "origin/main"])),
            1 => drop(self.git(desk, &["merge", "--no-edit", "origin/main"])),
            _ => {
                let project = &self.desks[desk].project;
                project.git(&["reset", "--soft", &project.git(&["merge-base", "origin/main", "HEAD"])]);
                project.commit_past_hooks("Squash");
                self.moves.push(format!("{desk}: squash"));
            }
        }
    }

    /// A merge or a rebase that conflicts is given up.
    fn git(&mut self, desk: usize, args: &[&str]) -> bool {
        let project = &self.desks[desk].project;
        let is_clean = project.try_git(args).get_output().status.success();
        if !is_clean {
            project.try_git(&[if args[0] == "rebase" { "rebase" } else { "merge" }, "--abort"]).success();
        }
        self.moves.push(format!("{desk}: git {}: {}", args[0], if is_clean { "clean" } else { "given up" }));
        is_clean
    }

    /// Other work lands, and now and then Bob leaves the team.
    fn move_the_trunk(&mut self) {
        self.forge.write(format!("other/work_{}.py", self.moves.len()), "y = 1\n");
        if self.below(4) == 0 {
            let approvers = self.forge.read(".aidlc/approvers");
            let others = approvers.lines().filter(|line| !line.starts_with("bob@"));
            self.forge.write(".aidlc/approvers", others.map(|line| format!("{line}\n")).collect::<String>());
            self.approvers.remove(&Person::Bob);
        }
        self.forge.commit_past_hooks("Other work");
        self.moves.push(format!("the trunk moves, and has the keys of {:?}", self.approvers));
        for desk in &self.desks {
            desk.project.git(&["fetch", "origin"]);
        }
    }
}
