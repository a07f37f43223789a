//! The pre-push and pre-receive hooks, with real pushes.

use crate::room::{Button, Printed, Project, SOURCE, assert_says, items, text};

#[track_caller]
fn push(p: &Project, args: &[&str]) -> String {
    p.try_git(&[&["push", "origin"], args].concat()).success().said()
}

#[track_caller]
fn assert_push_refused(p: &Project, args: &[&str], why: &str) {
    let before = p.git(&["ls-remote", "origin"]);
    assert_says(&p.try_git(&[&["push", "origin"], args].concat()).failure().said(), why);
    assert_eq!(p.git(&["ls-remote", "origin"]), before);
}

/// The clone's own pre-push hook is off, so that the server has the word.
fn with_server() -> (Project, Project) {
    let p = Project::new();
    let server = p.add_remote();
    server.aidlc(&["init"]);
    server.aidlc(&["doctor"]);
    std::fs::remove_file(p.git_path("hooks/pre-push")).unwrap();
    (p, server)
}

fn with_client_hook() -> Project {
    let p = Project::new();
    p.add_remote();
    p
}

#[test]
fn work_in_progress_goes_through_with_a_forecast() {
    let p = with_client_hook();
    p.start();
    p.advance();
    assert_says(&push(&p, &["HEAD"]), "[unproven]");
    p.sign();
    assert!(!push(&p, &["HEAD"]).contains("verify"));
    p.git(&["tag", "v1"]);
    push(&p, &["v1"]);
}

#[test]
fn events_may_move_but_not_vanish() {
    for p in [with_client_hook(), with_server().0] {
        p.start();
        p.submit();
        p.reject("Say more");
        push(&p, &["HEAD"]);
        p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
        p.git(&["rebase", "main"]);
        push(&p, &["--force", "HEAD"]);
        p.git(&["reset", "--soft", "main"]);
        p.commit("Squash");
        push(&p, &["--force", "HEAD"]);

        p.submit();
        p.reject("More still");
        let rejected = p.head();
        push(&p, &["HEAD"]);
        p.git(&["reset", "--hard", "HEAD~1"]);
        p.approve();
        assert_push_refused(&p, &["--force", "HEAD"], &format!("git merge {rejected}"));
    }
}

#[test]
fn a_branch_goes_once_it_is_abandoned_or_merged() {
    for p in [with_client_hook(), with_server().0] {
        p.start();
        let branch = p.branch();
        push(&p, &["HEAD", "HEAD:refs/heads/copy"]);
        assert_push_refused(&p, &["--delete", &branch, "copy"], "drop 1 event");
        push(&p, &["--delete", "copy"]);
        assert_push_refused(&p, &["--delete", &branch], "abandon");
        p.with_key(&["abandon", "not needed", "--sign"]);
        push(&p, &["HEAD"]);
        push(&p, &["--delete", &branch]);

        p.finish_and_sign();
        let branch = p.branch();
        push(&p, &["HEAD"]);
        p.squash_onto_main();
        push(&p, &["main"]);
        push(&p, &["--delete", &branch]);
    }
}

#[test]
fn a_forced_push_over_unseen_commits_waits_for_a_fetch() {
    let p = with_client_hook();
    p.start();
    push(&p, &["HEAD"]);
    let other = p.at(p.room.join("remote.git")).clone_to("other", &["--branch", &p.branch(), "--no-filter"]);
    other.submit();
    push(&other, &["HEAD"]);
    p.aidlc(&["park"]);
    p.git(&["fetch", "origin", "main"]);
    assert_push_refused(&p, &["--force", "HEAD"], "[audit-append-only]");
}

#[test]
fn the_server_takes_only_proven_work_onto_its_trunk() {
    let (p, _) = with_server();
    p.start();
    p.advance();
    push(&p, &["HEAD"]);
    assert_push_refused(&p, &["HEAD:main"], "[unproven]");
    p.sign();
    p.append(SOURCE, "extra = True\n");
    p.commit("Slip one in");
    assert_push_refused(&p, &["HEAD:main"], "[work-changed]");
    push(&p, &["HEAD~1:main"]);
    assert_push_refused(&p, &["--force", "main"], "rewritten");
    assert_push_refused(&p, &["--delete", "main"], "deleted");
}

#[test]
fn the_server_judges_a_merge_commit_by_the_policy_it_had() {
    let (p, _) = with_server();
    p.write(".aidlc/config.yaml", "exempt: ['**']\nreport_only: true\n");
    p.commit("Loosen the policy");
    assert_push_refused(&p, &["main"], "[no-intent]");
    p.git(&["reset", "--hard", "origin/main"]);
    p.finish_and_sign();
    let branch = p.branch();
    p.git(&["switch", "main"]);
    p.git(&["merge", "--no-ff", "--no-edit", &branch]);
    push(&p, &["main"]);
}

#[test]
fn the_server_guards_aliases_and_further_branches() {
    let (p, server) = with_server();
    server.git(&["symbolic-ref", "refs/heads/master", "refs/heads/main"]);
    server.git(&["config", "aidlc.guard", "release/*"]);
    push(&p, &["main:release/1"]);
    p.append(SOURCE, "extra = True\n");
    p.commit("Straight in");
    for target in ["main:master", "main:release/1", "main:release/2"] {
        assert_push_refused(&p, &[target], "[no-intent]");
    }
    push(&p, &["main:scratch"]);
    server.aidlc(&["uninstall"]);
    push(&p, &["main"]);
}

#[test]
fn a_server_needs_an_approver_first_and_can_start_by_only_reporting() {
    let p = Project::without_the_tool();
    let server = p.add_remote();
    assert_says(&server.try_aidlc(&["init"]).code(2).said(), "keys add");
    p.write(".aidlc/config.yaml", "report_only: true\n");
    let p = p.set_up();
    push(&p, &["main"]);
    server.aidlc(&["init"]);
    p.append(SOURCE, "extra = True\n");
    p.commit("Straight in");
    assert_says(&push(&p, &["main"]), "remote: [no-intent]");
}

#[test]
fn a_branch_long_enough_to_be_read_on_several_cores_is_judged_whole() {
    let (p, _server) = with_server();
    p.start();
    let mut early = Vec::new();
    for line in ["first = True\n", "second = True\n"] {
        p.append(SOURCE, line);
        p.commit_past_hooks("Early code");
        early.push(p.head());
        let filler = format!("commit refs/heads/{}\ncommitter A <a@example.com> 0 +0000\ndata 7\nFiller\n", p.branch());
        let import = format!("{filler}from {}\n{}", p.head(), filler.repeat(550));
        p.command("git").args(["fast-import", "--quiet"]).write_stdin(import).assert().success();
    }
    p.advance();
    p.try_git(&["push", "origin", "HEAD:main"]).failure();
    p.sign();
    let report = p.json(&["verify", "--base", "main"]);
    assert_eq!(items(&report["notes"]).iter().map(|note| text(&note["commit"])).collect::<Vec<_>>(), early);
    p.git(&["push", "origin", "HEAD:main"]);
}

/// Commits a file and then its removal, and returns the commit that has it.
fn commit_and_take_back(p: &Project) -> String {
    p.write("src/debug.py", "SKIP_AUTH = True\n");
    p.commit("Debug");
    p.git(&["commit", "--allow-empty", "-m", "Change nothing"]);
    let on_the_way = p.head();
    p.git(&["rm", "src/debug.py"]);
    p.commit("Stop debugging");
    on_the_way
}

#[test]
fn a_guarded_branch_starts_only_at_an_approved_commit() {
    let (p, server) = with_server();
    server.git(&["config", "aidlc.guard", "release/*"]);
    let mut approved = vec![p.git(&["rev-parse", "main~1"]), p.head()];
    let mut on_the_way = Vec::new();
    for line in [1, 10] {
        p.edit_on(&format!("edit-{line}"), line);
        on_the_way.push(commit_and_take_back(&p));
        p.waive();
        p.land(Button::Merge);
        push(&p, &["main"]);
        approved.push(p.head());
        // This push changes nothing, so it needs no proof.
        on_the_way.push(commit_and_take_back(&p));
        push(&p, &["main"]);
        approved.push(p.head());
    }
    for commit in on_the_way {
        assert_push_refused(&p, &[&format!("{commit}:refs/heads/release/bad")], "git-aidlc refused this push");
    }
    for index in [0, 1, 2, 5] {
        push(&p, &[&format!("{}:refs/heads/release/{index}", approved[index])]);
    }
}

#[test]
fn a_guarded_branch_may_start_from_another_that_has_moved_on() {
    let (p, server) = with_server();
    server.git(&["config", "aidlc.guard", "release/*"]);
    push(&p, &["main:release/1"]);
    p.edit_on("hotfix", 1);
    let unsigned = p.head();
    p.with_key(&["waive", "a hotfix", "--yes", "--target", "release/1"]);
    push(&p, &["HEAD:release/1"]);
    push(&p, &["HEAD:refs/heads/release/1.1"]);
    assert_push_refused(&p, &[&format!("{unsigned}:refs/heads/release/1.2")], "[no-intent]");
}
