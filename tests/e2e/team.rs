//! People in their own clones, around a bare remote.

use crate::room::{Button, Project, SOURCE, Verdict, assert_says, items, text};

struct Team {
    /// Holds the administrator's key, and presses the forge's buttons.
    forge: Project,
    remote: Project,
}

impl Team {
    /// The trunk has the administrator's key and `policy`, which an approval put there.
    fn new(policy: &str) -> Self {
        let forge = Project::new();
        let team = Self { remote: forge.add_remote(), forge };
        team.forge.git(&["switch", "-c", "policy"]);
        team.forge.set_policy(policy);
        team.forge.waive();
        team.forge.git(&["push", "origin", "policy"]);
        team.merge("policy", Button::Squash);
        team
    }

    fn clone_for(&self, name: &str) -> Project {
        let clone = self.remote.clone_to(name, &[]).with_new_key(&format!("{name}-key"));
        clone.git(&["config", "user.email", &format!("{name}@example.com")]);
        clone.git(&["config", "push.autoSetupRemote", "true"]);
        clone.aidlc(&["init"]);
        clone
    }

    /// A colleague proposes their key, and `sponsor` approves it.
    fn enrol(&self, colleague: &Project, branch: &str, sponsor: &Project) {
        colleague.git(&["fetch"]);
        colleague.git(&["switch", "--no-track", "-c", branch, "origin/main"]);
        colleague.with_key(&["keys", "add"]);
        colleague.git(&["push", "origin", branch]);
        self.check(branch).assert_finds("no-intent", ".aidlc/approvers");
        visit(sponsor, branch, || sponsor.waive());
        self.merge(branch, Button::Merge);
    }

    fn approver(&self, name: &str) -> Project {
        let colleague = self.clone_for(name);
        self.enrol(&colleague, &format!("enrol-{name}"), &self.forge);
        colleague
    }

    fn check(&self, branch: &str) -> Verdict {
        self.remote.verify_with(&["--base", "main", "--head", branch])
    }

    #[track_caller]
    fn merge(&self, branch: &str, button: Button) {
        self.check(branch).assert_passes();
        self.forge.git(&["fetch"]);
        self.forge.git(&["switch", "--detach", &format!("origin/{branch}")]);
        self.forge.land(button);
        self.forge.git(&["push", "origin", "main"]);
    }

    #[track_caller]
    fn assert_history_is_proven(&self) {
        self.remote.verify_with(&["--merged"]).assert_passes();
    }
}

/// Catches up with a pushed branch, works on it and pushes.
#[track_caller]
fn visit(person: &Project, branch: &str, work: impl FnOnce()) {
    person.git(&["fetch"]);
    person.git(&["switch", "--force-create", branch, &format!("origin/{branch}")]);
    work();
    person.git(&["push", "origin", branch]);
}

/// Each gate, or "sign", with the command that leads there.
fn waiting_for(person: &Project) -> Vec<(String, String)> {
    person.git(&["fetch"]);
    let intents = person.json(&["intents"]);
    let waits = items(&intents).iter().flat_map(|intent| items(&intent["waits_for_me"]));
    waits.map(|wait| (wait["gate"].as_str().unwrap_or("sign").into(), text(&wait["command"]))).collect()
}

#[track_caller]
fn assert_waiting(person: &Project, expected: &[&str]) {
    assert_eq!(waiting_for(person).iter().map(|(gate, _)| gate).collect::<Vec<_>>(), expected);
}

/// Takes a unit to the last gate of its code, on its own branch.
fn build_unit(author: &Project, unit: &str) -> String {
    author.aidlc(&["unit", unit]);
    author.advance_to_code();
    for step in ["1", "2"] {
        author.aidlc(&["tick", step]);
        author.write(format!("src/{unit}/step_{step}.py"), "done = True\n");
        author.commit(&format!("Do step {step} of {unit}"));
    }
    author.submit();
    author.git(&["push"]);
    author.branch()
}

fn play(button: Button) {
    let team = Team::new(
        "roles: {design: [ann@example.com], core: [ann@example.com, bob@example.com]}\nshortcuts: [waiver]\n\
         stages: {units-generation: {role: design}}\npaths: [{match: [src/core/], role: core, people: 2}]",
    );
    let (ann, bob, author) = (team.approver("ann"), team.clone_for("bob"), team.clone_for("author"));
    team.enrol(&bob, "enrol-bob", &ann);
    author.start_scope("mvp");
    let branch = author.branch();
    author.advance_to("units-generation");
    let graph = author.artifact("units");
    author.submit();
    author.git(&["push"]);
    assert_waiting(&ann, &["units-generation"]);
    assert_waiting(&bob, &[]);
    assert_waiting(&author, &[]);

    ann.command("sh").args(["-c", &waiting_for(&ann)[0].1]).assert().success();
    ann.reject("The API doesn't need the core");
    ann.git(&["push"]);
    author.git(&["pull", "--ff-only"]);
    assert_eq!(author.state_of("units-generation"), "revising");
    author.replace(&graph, "depends_on: [core]", "depends_on: []");
    author.submit();
    author.git(&["push"]);
    visit(&ann, &branch, || drop(ann.with_key(&["approve", "--sign"])));
    author.git(&["pull", "--ff-only"]);
    author.advance_until(|next| next["unit"].is_string());

    let core = build_unit(&author, "core");
    author.git(&["switch", &branch]);
    let api = build_unit(&author, "api");
    assert_waiting(&bob, &["code-generation@api", "code-generation@core"]);
    visit(&ann, &core, || drop(ann.with_key(&["approve", "--sign"])));
    assert_waiting(&bob, &["code-generation@api"]);
    visit(&bob, &api, || drop(bob.with_key(&["approve", "--sign"])));
    author.git(&["switch", &branch]);
    for unit in [core, api] {
        author.git(&["pull", "--no-rebase", "--no-edit", "origin", &unit]);
    }
    author.advance();
    author.git(&["push"]);
    team.check(&branch).assert_finds("unproven", "");

    visit(&ann, &branch, || drop(ann.sign()));
    team.check(&branch).assert_finds("unproven", "needs 2 signers");
    assert_waiting(&ann, &[]);
    assert_waiting(&bob, &["sign"]);
    visit(&bob, &branch, || drop(bob.sign()));

    team.forge.edit_on("typo", 3);
    team.forge.waive();
    team.forge.git(&["push", "origin", "typo"]);
    team.merge("typo", button);
    author.git(&["pull", "--ff-only"]);
    author.git(&["rebase", "origin/main"]);
    author.git(&["push", "--force-with-lease"]);
    team.merge(&branch, button);

    team.assert_history_is_proven();
    assert_waiting(&bob, &[]);
    let auditor = team.remote.clone_to("auditor", &["--single-branch"]);
    assert_eq!(auditor.json(&["status", "--intent", "fix-add"])["status"], "completed");
    assert_says(
        &auditor.aidlc(&["report", "--intent", "fix-add", "-o", "-"]),
        "proof: ann@example.com, bob@example.com",
    );
}

#[test]
fn two_units_a_rejection_and_a_rebase_land_by_a_merge_commit() {
    play(Button::Merge);
}

#[test]
fn two_units_a_rejection_and_a_rebase_land_by_a_squash() {
    play(Button::Squash);
}

#[test]
fn two_units_a_rejection_and_a_rebase_land_by_a_rebase() {
    play(Button::Rebase);
}

#[test]
fn a_lost_key_is_replaced_with_a_colleagues_approval() {
    let team = Team::new("");
    let ann = team.approver("ann");
    ann.git(&["fetch", "origin", "main:main"]);
    ann.edit_on("open", 1);
    ann.waive();
    ann.git(&["push"]);
    team.check("open").assert_passes();

    let ann = ann.with_new_key("replacement");
    ann.git(&["switch", "-c", "new-key", "main"]);
    ann.aidlc(&["keys", "remove", "ann@example.com"]);
    ann.with_key(&["keys", "add"]);
    ann.waive();
    ann.git(&["push"]);
    team.check("new-key").assert_finds("unproven", "not among the trunk's approvers");
    visit(&team.forge, "new-key", || drop(team.forge.sign()));
    team.merge("new-key", Button::Merge);

    team.check("open").assert_finds("unproven", "not among the trunk's approvers");
    visit(&ann, "open", || drop(ann.sign()));
    team.merge("open", Button::Merge);
    team.assert_history_is_proven();
}

#[test]
fn a_stacked_pull_request_is_signed_again_for_its_new_target() {
    for button in Button::ALL {
        let p = Project::new();
        p.finish_and_sign();
        let lower = p.branch();
        p.aidlc(&["start", "rename things", "--scope", "bugfix", "--from", &lower]);
        let upper = p.branch();
        p.advance();
        p.sign();
        p.verify_with(&["--base", &lower, "--policy", "main"]).assert_passes();
        p.git(&["switch", &lower]);
        p.land(button);
        p.git(&["rebase", "--onto", "main", &lower, &upper]);
        p.assert_verify_says("unproven", "git aidlc sign --target main");
        p.with_key(&["sign", "--yes", "--target", "main"]);
        p.assert_verifies();
    }
}

#[test]
fn a_revert_takes_a_waiver_that_names_the_record() {
    let p = Project::signed();
    let record = p.record();
    p.land(Button::Squash);
    p.git(&["switch", "-c", "revert"]);
    p.git(&["revert", "--no-edit", "main"]);
    p.assert_verify_says("audit-append-only", &format!("git aidlc waive --remove {record}"));
    p.with_key(&["waive", "it broke the build", "--remove", &record, "--yes"]);
    p.assert_verifies();
    assert_says(&p.aidlc(&["verify"]), "WAIVER \"it broke the build\"");
    p.land(Button::Merge);
    p.verify_with(&["--merged"]).assert_passes();
}

#[test]
fn a_backport_is_signed_for_its_own_branch() {
    let p = Project::new();
    p.git(&["branch", "release"]);
    p.finish_and_sign();
    p.land(Button::Squash);
    let check = || p.verify_with(&["--base", "release", "--policy", "main"]);

    p.git(&["switch", "-c", "whole", "release"]);
    p.git(&["cherry-pick", "main"]);
    check().assert_finds("unproven", "signed for the branch main, not release");
    p.with_key(&["sign", "--yes", "--target", "release", "--intent", "fix-add"]);
    check().assert_passes();

    p.git(&["switch", "-c", "source-only", "release"]);
    p.git(&["restore", "--source", "main", SOURCE]);
    p.commit("Backport the fix");
    p.with_key(&["waive", "backport of fix-add", "--yes", "--target", "release"]);
    check().assert_passes();
}

#[test]
fn a_leaked_secret_leaves_the_branchs_history_and_the_signature_holds() {
    let p = Project::at_first_gate();
    p.reject("Log in with correct-horse");
    p.advance();
    p.with_key(&["redact", "--containing", "correct-horse", "--sign"]);
    p.git(&["reset", "--soft", &p.git(&["merge-base", "main", "HEAD"])]);
    p.commit("Fix add");
    assert!(!p.git(&["log", "--patch"]).contains("correct-horse"));
    p.assert_verifies();
}

#[test]
fn a_secret_that_has_merged_is_redacted_by_a_pull_request_of_its_own() {
    let p = Project::at_first_gate();
    p.reject("Log in with correct-horse");
    p.advance();
    p.sign();
    p.land(Button::Squash);
    p.git(&["switch", "-c", "redaction"]);
    p.with_key(&["redact", "--intent", "fix-add", "--containing", "correct-horse", "--sign"]);
    p.assert_verifies();
    p.land(Button::Merge);
    p.try_git(&["grep", "correct-horse", "main"]).code(1);
    p.verify_with(&["--merged"]).assert_passes();
}
