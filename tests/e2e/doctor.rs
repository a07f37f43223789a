//! `init` and `doctor`.

use std::fs;

use git_aidlc::model::policy::Policy;
use git_aidlc::model::workflow::{Catalog, Part};

use crate::room::{BINARY, GitSetup, PASSPHRASE, Printed, Project, assert_says, items, text, utf8, write_script};

/// `doctor` names the problem, and is content once `remedy` has run.
#[track_caller]
fn check(p: &Project, problem: &str, remedy: &[&str]) {
    assert_says(&p.try_aidlc(&["doctor"]).code(1).said(), problem);
    p.command(remedy[0]).args(&remedy[1..]).assert().success();
    p.aidlc(&["doctor"]);
}

const INIT: &[&str] = &["git", "aidlc", "init"];

#[test]
fn a_sound_clone_has_nothing_to_report() {
    let report = Project::new().json(&["doctor"]);
    // A clone that has a remote gets a line for that too.
    let expected = if GitSetup::PartialClone.is_chosen() { 4 } else { 3 };
    let health: Vec<_> = items(&report["checks"]).iter().map(|check| text(&check["health"])).collect();
    assert_eq!(health, vec!["fine"; expected]);
}

#[test]
fn hooks_that_do_not_run() {
    let p = Project::new();
    check(&p.clone_to("fresh", &[]), "don't run: pre-commit, commit-msg, pre-merge-commit, pre-push", INIT);
    write_script(&p.git_path("hooks/commit-msg"), "true");
    check(&p, "don't run: commit-msg", INIT);
    p.git(&["config", "--global", "core.hooksPath", &utf8(&p.room.join("shared"))]);
    check(&p, "don't run: pre-commit", INIT);
    write_script(&p.room.join("shared/post-merge"), "true");
    check(&p, "don't run: post-merge", INIT);
    let blanked = p.with_env("GIT_CONFIG_COUNT", "1").with_env("GIT_CONFIG_KEY_0", "core.hooksPath");
    assert_says(&blanked.with_env("GIT_CONFIG_VALUE_0", "").assert_refused(&["doctor"]), "environment");
}

#[test]
fn a_moved_repository_loses_its_redirect() {
    let p = Project::new().clone_to("here", &[]);
    p.git(&["config", "--global", "core.hooksPath", "/nowhere"]);
    p.aidlc(&["init"]);
    fs::rename(&p.root, p.room.join("there")).unwrap();
    check(&p.at(p.room.join("there")), "don't run", INIT);
}

#[test]
fn a_check_that_the_team_adds_to_its_hooks_later_runs() {
    let p = Project::without_the_tool();
    p.git(&["config", "core.hooksPath", "team-hooks"]);
    p.aidlc(&["init"]);
    write_script(&p.path("team-hooks/pre-rebase"), "echo No rebasing; false");
    p.commit("Forbid rebasing");
    assert_says(&p.try_git(&["rebase", "--force-rebase", "HEAD~"]).failure().said(), "No rebasing");
}

#[cfg(unix)]
#[test]
fn the_hooks_never_run_a_binary_from_the_working_tree() {
    let p = Project::without_the_tool();
    let copy = p.path("git-aidlc");
    p.command("cp").args([BINARY, &utf8(&copy)]).assert().success();
    p.command(&copy).arg("init").assert().success();
    fs::remove_file(&copy).unwrap();
    write_script(&copy, "exit 1");
    p.commit("Set up");
}

#[test]
fn a_key_that_lost_its_passphrase() {
    let p = Project::new();
    p.command("ssh-keygen").args(["-p", "-P", PASSPHRASE, "-N", "", "-f", &p.key]).assert().success();
    check(&p, "without a person", &["ssh-keygen", "-p", "-a", "1", "-N", PASSPHRASE, "-f", &p.key]);
}

#[cfg(unix)]
#[test]
fn a_key_that_is_unlocked_in_an_agent() {
    let p = Project::new();
    // The agent is this test's own, and ends with the script.
    let script = r#"ssh-add -q "$0" && ! git aidlc doctor && ssh-add -d "$0" && git aidlc doctor"#;
    let socket = utf8(&p.room.join("agent"));
    let run = p.person().command("ssh-agent").args(["-a", &socket, "sh", "-c", script, &p.key]).assert().success();
    assert_says(&run.said(), "without a person");
}

#[test]
fn a_missing_approver_and_a_broken_policy() {
    let p = Project::without_the_tool();
    assert_says(&p.assert_refused(&["doctor"]), "git aidlc init");
    p.aidlc(&["init"]);
    p.commit("Set up");
    assert_says(&p.assert_refused(&["doctor"]), "git aidlc keys add");
    let p = p.set_up();
    p.write(".aidlc/config.yaml", "trunks: main\n");
    assert_says(&p.try_aidlc(&["init"]).failure().said(), "trunks");
    check(&p, "trunks", &["git", "checkout", "."]);
}

#[test]
fn init_names_the_trunk_and_only_proposes_a_test_command() {
    let p = Project::without_the_tool();
    p.git(&["branch", "--move", "master"]);
    p.write("Cargo.toml", "");
    p.aidlc(&["init"]);
    let config = p.read(".aidlc/config.yaml");
    assert_says(&config, "\ntrunk: \"master\"\n");
    assert_says(&config, "\n# commands: {build-and-test: [\"cargo test\"], ");
    p.replace(".aidlc/config.yaml", "# commands", "commands");
    p.replace(".aidlc/config.yaml", "# exempt", "exempt");
    p.aidlc(&["init"]);
    assert_says(&p.aidlc(&["uninstall"]), "stay");
    assert_says(&p.read(".aidlc/config.yaml"), "\nexempt");
}

#[test]
fn the_proposed_test_command_reaches_every_workflow() {
    let p = Project::new();
    p.replace(".aidlc/config.yaml", "# commands", "commands");
    p.commit("Run the tests");
    let catalog = Catalog::default();
    for name in catalog.workflow_names() {
        let workflow = catalog.workflow(&name.parse().unwrap()).unwrap();
        let policy = Policy::parse(p.read(".aidlc/config.yaml").as_bytes()).unwrap();
        let last_written = workflow.stages.iter().rposition(|stage| stage.writes_code && !stage.optional).unwrap();
        let mut later = workflow.stages[last_written..].iter();
        assert!(later.any(|stage| policy.commands_for(stage, Part::Result) == ["make test"]), "{name}");
    }
}

#[test]
fn init_in_an_empty_repository_and_outside_one() {
    let p = Project::without_the_tool();
    let empty = p.at(p.room.join("empty"));
    empty.write("README", "Hello\n");
    assert_says(&empty.try_aidlc(&["init"]).code(2).said(), "git init");
    empty.git(&["init"]);
    assert_says(&empty.aidlc(&["init"]), "git commit");
    empty.commit("Start");
    empty.set_up().start();
}
