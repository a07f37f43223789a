//! The shims beside the real hook managers, which `.ci/hook-managers` installs before it runs these.

use crate::room::{Printed, Project, SOURCE, assert_says};

const THEIRS: &str = "their-hook-ran";

fn run(p: &Project, argv: &[&str]) {
    p.command(argv[0]).args(&argv[1..]).assert().success();
}

/// Their hook runs once, and ours refuses early code.
#[track_caller]
fn assert_both_run(p: &Project) {
    p.aidlc(&["doctor"]);
    assert_eq!(p.try_commit("Nothing", &["--allow-empty"]).success().said().matches(THEIRS).count(), 1);
    p.append(SOURCE, "early = True\n");
    p.assert_hook_refuses("code-before-gate");
    p.git(&["reset", "--hard"]);
}

#[track_caller]
fn assert_only_theirs_runs(p: &Project) {
    p.append(SOURCE, "early = True\n");
    assert_says(&p.try_commit("Early", &[]).success().said(), THEIRS);
}

/// In either order of installing, and after the manager has installed itself again.
fn check(config: (&str, &str), install: &[&str]) {
    for order in [["manager", "init"], ["init", "manager"]] {
        let p = Project::without_the_tool();
        p.write(config.0, config.1);
        p.commit("Configure the manager");
        for who in order {
            run(&p, if who == "init" { &["git", "aidlc", "init"] } else { install });
        }
        let p = p.set_up();
        p.start();
        assert_both_run(&p);
        run(&p, install);
        p.submit();
        assert_both_run(&p);
        p.aidlc(&["uninstall"]);
        assert_only_theirs_runs(&p);
    }
}

fn pre_commit_config() -> String {
    format!(
        "repos:\n- repo: local\n  hooks:\n  - {{id: say, name: say, entry: echo {THEIRS}, language: system, \
         always_run: true, verbose: true, pass_filenames: false, stages: [pre-commit]}}\n"
    )
}

fn lefthook_config() -> String {
    format!(
        "commit-msg: {{commands: {{say: {{run: echo {THEIRS}}}}}}}\npre-commit: {{commands: {{ok: {{run: 'true'}}}}}}\n"
    )
}

#[test]
#[ignore = "needs pre-commit"]
fn beside_pre_commit() {
    check(
        (".pre-commit-config.yaml", &pre_commit_config()),
        &["pre-commit", "install", "-tpre-commit", "-tcommit-msg"],
    );
}

#[test]
#[ignore = "needs prek"]
fn beside_prek() {
    check((".pre-commit-config.yaml", &pre_commit_config()), &["prek", "install", "-tpre-commit", "-tcommit-msg"]);
}

#[test]
#[ignore = "needs lefthook"]
fn beside_lefthook() {
    check(("lefthook.yml", &lefthook_config()), &["lefthook", "install"]);
}

#[test]
#[ignore = "needs husky"]
fn beside_husky() {
    check((".husky/pre-commit", &format!("echo {THEIRS}\nexit 0\n")), &["husky"]);
}

#[test]
#[ignore = "needs pre-commit and prek"]
fn through_the_published_hooks() {
    for manager in ["pre-commit", "prek"] {
        let p = Project::new();
        let published = p.at(p.room.join("published"));
        published.write(".pre-commit-hooks.yaml", include_str!("../../.pre-commit-hooks.yaml"));
        published.git(&["init"]);
        published.commit("Publish");
        let (repo, rev) = (published.root.display(), published.head());
        let hooks = "[{id: aidlc-pre-commit}, {id: aidlc-commit-msg}, {id: aidlc-pre-merge-commit}]";
        p.write(".pre-commit-config.yaml", format!("repos: [{{repo: '{repo}', rev: '{rev}', hooks: {hooks}}}]\n"));
        p.commit("Configure the manager");
        p.aidlc(&["uninstall"]);
        run(&p, &[manager, "install", "-tpre-commit", "-tcommit-msg", "-tpre-merge-commit"]);
        p.start();
        p.append(SOURCE, "early = True\n");
        p.assert_hook_refuses("code-before-gate");
        p.git(&["reset", "--hard"]);
        p.advance();
        assert_eq!(p.trailers("AIDLC-Step", "main..HEAD"), ["2", "1"]);
    }
}

#[test]
#[ignore = "needs commitlint"]
fn the_tools_commits_are_conventional() {
    let p = Project::new();
    p.aidlc(&["start", &format!("Fix The {} Sum.", "Very Long ".repeat(20)), "--scope", "mvp"]);
    p.submit();
    p.reject("Say more");
    p.aidlc(&["park"]);
    p.aidlc(&["resume"]);
    p.advance();
    p.sign();
    p.git(&["switch", "--create", "typo"]);
    p.append(SOURCE, "typo = False\n");
    p.commit_past_hooks("fix: a typo");
    p.with_key(&["waive", "Only A Typo.", "--yes"]);
    // The rig's own "Do step 1" is not the tool's to answer for.
    let config =
        "module.exports = {extends: ['@commitlint/config-conventional'], ignores: [m => m.startsWith('Do step')]}";
    p.write("commitlint.config.cjs", config);
    let p = p.with_env("NODE_PATH", &std::env::var("NODE_PATH").unwrap());
    run(&p, &["commitlint", "--strict", "--from", "main"]);
    p.command("commitlint").write_stdin("Not conventional").assert().failure();
}
