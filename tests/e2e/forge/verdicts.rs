//! `verify` in a CI job, with reviews and bots as proof.

use serde_json::{Value, json};

use super::replies::*;
use super::server::Server;
use crate::room::http::reply;
use crate::room::{Project, SOURCE, Verdict, assert_says, items};

const REVIEWERS: &str = "reviewers: {ann: ann@example.com, bob: bob@example.com, author: author@example.com}";
const DEPENDABOT: &str = "dependabot[bot]";

fn on_github(p: &Project, server: &Server) -> Verdict {
    p.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    p.in_github_job("pull_request", &p.pull_request_event("main"))
        .with_env("GITHUB_API_URL", &server.url)
        .verify_with(&[])
}

fn on_gitlab(p: &Project, server: &Server) -> Verdict {
    p.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    p.in_gitlab_job().with_env("CI_API_V4_URL", &server.url).verify_with(&[])
}

fn approved_by(logins: &[&str], commit: &str) -> Value {
    logins.iter().map(|login| review(login, "APPROVED", commit, 5)).collect()
}

/// A finished intent that nobody has signed.
fn finished_under(policy: &str) -> Project {
    let p = Project::new();
    p.set_policy(policy);
    p.start();
    p.advance();
    p
}

#[test]
fn a_listed_persons_review_of_this_work_is_proof() {
    let p = finished_under(REVIEWERS);
    let (server, reviewed) = (github("author", &p.head()), p.head());
    server.serve(REVIEWS, approved_by(&["author", "stranger"], &reviewed));
    on_github(&p, &server).assert_finds("unproven", "author is the author; stranger is not a reviewer");

    server.serve(REVIEWS, approved_by(&["Ann"], &reviewed));
    p.change_main(SOURCE, "line_3 = 3", "line_3 = 0");
    p.git(&["merge", "--no-edit", "main"]);
    let verdict = on_github(&p, &server);
    verdict.assert_passes();
    assert_eq!(
        verdict.report["proofs"],
        json!([{"who": "ann@example.com", "evidence": "review", "time": "2027-01-02T05:00:00Z"}])
    );

    p.append(SOURCE, "extra = True\n");
    p.commit("Add a line");
    on_github(&p, &server).assert_finds("unproven", "Ann approved other work than this");
    p.assert_verify_says("unproven", "in CI, an approving review");
}

#[test]
fn a_gitlab_approval_is_proof_until_the_next_push() {
    let p = finished_under(REVIEWERS);
    let server = gitlab("author", &p.head());
    approve_on_gitlab(&server, &[("ann", 9)]);
    on_gitlab(&p, &server).assert_finds("unproven", "ann approved before the branch");
    approve_on_gitlab(&server, &[("ann", 11)]);
    on_gitlab(&p, &server).assert_passes();
}

#[test]
fn the_forge_is_asked_only_what_the_policy_needs() {
    for (policy, requests) in [(String::new(), 0), (format!("{REVIEWERS}\nproof: key"), 1)] {
        let p = finished_under(&policy);
        let server = github("author", &p.head());
        server.serve(REVIEWS, approved_by(&["ann"], &p.head()));
        on_github(&p, &server).assert_finds("unproven", "no approver has signed");
        assert_eq!(server.requests().len(), requests);
    }
}

#[test]
fn a_forge_that_fails_gives_no_verdict() {
    let p = finished_under(REVIEWERS);
    let server = github("author", &p.head());
    server.serve(REVIEWS, approved_by(&["ann"], &p.head()));
    server.answer(TIMELINE, &[reply(503, &[], "")]);
    let verdict = on_github(&p, &server);
    assert_eq!(verdict.code, 2);
    assert_says(&verdict.said, "GitHub answered 503");
}

#[test]
fn one_persons_key_and_review_count_once() {
    let p = finished_under("reviewers: {me: approver@example.com, ann: ann}\npaths: [{match: [src/], people: 2}]");
    p.sign();
    let server = github("author", &p.head());
    server.serve(REVIEWS, approved_by(&["me"], &p.head()));
    on_github(&p, &server).assert_finds("unproven", "needs 2 signers, and has 1");
    server.serve(REVIEWS, approved_by(&["ann"], &p.head()));
    on_github(&p, &server).assert_passes();
}

#[test]
fn the_forge_knows_the_author_whatever_the_commits_say() {
    let p = Project::new();
    p.set_policy("reviewers: {me: approver@example.com}\nproof: key\nindependent_signer: true");
    p.with_env("GIT_AUTHOR_NAME", "Someone").with_env("GIT_AUTHOR_EMAIL", "someone@example.com").edit_on("topic", 1);
    p.waive();
    on_github(&p, &github("author", &p.head())).assert_passes();
    on_github(&p, &github("me", &p.head())).assert_finds("unproven", "approver@example.com is an author");
}

#[test]
fn a_team_without_keys_can_waive() {
    let p = Project::without_the_tool();
    p.aidlc(&["init"]);
    p.set_policy(REVIEWERS);
    p.edit_on("topic", 1);
    p.aidlc(&["waive", "only a typo"]);
    let server = github("author", &p.head());
    on_github(&p, &server).assert_finds("unproven", "approving review");
    server.serve(REVIEWS, approved_by(&["bob"], &p.head()));
    let verdict = on_github(&p, &server);
    verdict.assert_passes();
    assert_eq!(items(&verdict.report["waivers"])[0]["who"], "bob@example.com");
}

#[test]
fn a_named_bot_passes_on_its_own_pushes_to_its_own_paths() {
    let p = Project::new();
    p.set_policy("bots: {'dependabot[bot]': ['**/*.lock', .aidlc/]}\npaths: [{match: [src/auth/]}]");
    let check = |path: &str, author: &str, pusher: &str| {
        p.git(&["switch", "--force-create", "topic", "main"]);
        p.write(path, "version = 2\n");
        p.with_env("GIT_AUTHOR_NAME", DEPENDABOT).commit("Bump a dependency");
        let server = github(author, &p.head());
        server.serve(ACTIVITY, json!([activity(pusher, None, &p.head())]));
        on_github(&p, &server)
    };
    let verdict = check("src/deps.lock", DEPENDABOT, DEPENDABOT);
    verdict.assert_passes();
    assert_eq!(verdict.report["proofs"][0]["evidence"], "bot");
    check("src/deps.lock", "ann", "ann").assert_finds("no-intent", "");
    check("src/deps.lock", DEPENDABOT, "ann").assert_finds("unproven", "alone pushed");
    for path in [SOURCE, "src/auth/deps.lock", ".aidlc/rules/extra.md"] {
        check(path, DEPENDABOT, DEPENDABOT).assert_finds("unproven", "changed more than the policy lets it");
    }
}
