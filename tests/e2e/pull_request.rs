//! `pr`, with scripts for gh and glab.
#![cfg(unix)]

mod body;
mod generated;
mod skipped;

use std::fs;

use crate::room::{Printed, Project, SOURCE, assert_says, utf8};

/// A finished intent whose remote is known as `url`, but is pushed to on disk; `client` runs `script`.
fn finished(url: &str, client: &str, script: &str) -> (Project, Project) {
    let p = Project::new();
    let remote = p.add_remote();
    p.git(&["config", "remote.origin.pushurl", &utf8(&remote.root)]);
    p.git(&["config", "remote.origin.url", url]);
    p.aidlc(&["start", "--scope", "bugfix", "--label", "add", "--", "--fix <add> for @all"]);
    p.advance_to("requirements-analysis");
    p.write(p.artifact("document"), "# Requirements\n\n- **FR1**: add() adds\n");
    p.submit();
    p.reject("Say why\n/merge");
    p.advance();
    (p.with_env("PATH", &p.room.stand_in(client, script)), remote)
}

const RECORDING: &str = "printf '%s\\n' \"$@\" >~/arguments; cat >~/body; echo opened";

fn home(p: &Project, name: &str) -> String {
    fs::read_to_string(p.room.join("home").join(name)).unwrap()
}

#[test]
fn it_pushes_and_sums_up_the_intent_for_gh() {
    let (p, remote) = finished("git@github.example:acme/shop.git", "gh", RECORDING);
    p.sign();
    assert_eq!(p.aidlc(&["pr", "--draft"]), "opened\n");
    assert_eq!(remote.git(&["rev-parse", &p.branch()]), p.head());
    let arguments = format!("pr\ncreate\n--body-file=-\n--base=main\n--head={}\n", p.branch());
    assert_eq!(home(&p, "arguments"), arguments + "--title=--fix <add> for @all\n--draft\n");
    let (body, link) =
        (home(&p, "body"), format!("https://github.example/acme/shop/blob/{}/{}/audit", p.head(), p.record()));
    for part in
        ["add() adds", "Approach\n\n- Fix the sign", "| approve build-and-test | chat | approve |", "Say why", &link]
    {
        assert_says(&body, part);
    }
    assert!(!body.contains("<add>") && !body.contains(" @all") && !body.contains("\n/merge"), "{body}");
}

#[test]
fn a_gitlab_remote_goes_to_glab_and_an_unsigned_intent_is_pointed_out() {
    let (p, _) = finished("https://gitlab.example/acme/shop", "glab", RECORDING);
    assert_says(&p.try_aidlc(&["pr"]).success().err(), "git aidlc sign");
    assert_says(&home(&p, "arguments"), "--target-branch=main");
}

#[test]
fn a_clients_complaint_is_passed_on() {
    let (p, remote) = finished("git@github.example:acme/shop.git", "gh", "echo 'not logged in' >&2; exit 4");
    assert_says(&p.aidlc(&["pr", "--dry-run"]), "<summary>Gates: ");
    remote.try_git(&["rev-parse", "--verify", &p.branch()]).failure();
    assert_says(&p.assert_cannot_run(&["pr"]), "not logged in");
}

#[test]
fn with_nowhere_to_open_it_the_text_is_printed() {
    let p = Project::new();
    p.start();
    assert!(p.aidlc(&["pr"]).starts_with("fix add\n\n### Problem\n\nRequested: fix add"));
}

#[test]
fn a_rebased_branch_gets_a_push_that_works() {
    let (p, remote) = finished("git@github.example:acme/shop.git", "gh", RECORDING);
    p.sign();
    p.aidlc(&["pr"]);
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 33");
    p.git(&["rebase", "main"]);
    let said = p.assert_refused(&["pr"]);
    p.command("sh").args(["-c", said.split('`').nth(1).unwrap()]).assert().success();
    assert_eq!(remote.git(&["rev-parse", &p.branch()]), p.head());
}

#[test]
fn a_waived_branch_opens_one_with_its_reason() {
    let p = Project::new();
    p.edit_on("typo", 1);
    p.assert_refused(&["pr"]);
    p.waive();
    assert!(p.aidlc(&["pr"]).starts_with("small and urgent\n\n"));
}
