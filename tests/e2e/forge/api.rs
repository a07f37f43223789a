//! The clients, over HTTP.

use git_aidlc::error::ErrorKind;
use git_aidlc::internals::forge::{Address, Forge, ForgeClient};
use git_aidlc::model::remedy::Help;
use serde_json::json;

use super::replies::*;
use super::server::Server;
use crate::room::assert_says;
use crate::room::http::reply;

fn client(server: &Server, forge: Forge) -> ForgeClient {
    let project = if forge == Forge::Github { "o/r" } else { "3" };
    let address = Address { forge, api: server.url.clone(), project: project.into(), number: 7 };
    ForgeClient::new(&address, |name| name.strip_suffix("_TOKEN").map(|owner| format!("of-{owner}"))).unwrap()
}

/// Whose approvals of the commit `head` stand, with everyone listed.
fn approvers(server: &Server, forge: Forge) -> Vec<String> {
    let client = client(server, forge);
    let author = client.pull().unwrap().author;
    let tally = client.reviews().unwrap().tally(author.as_ref(), |_| true, |commit| commit == "head");
    tally.approvals.into_iter().map(|approval| approval.login).collect()
}

#[track_caller]
fn assert_fails(server: &Server, forge: Forge, phrase: &str) {
    let error = client(server, forge).reviews().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CannotRun);
    let Some(Help::Advice(advice)) = error.way_out() else { panic!("{error} has no advice") };
    assert_says(&format!("{error} {advice}"), phrase);
}

#[test]
fn github_reviews_are_read_in_the_order_they_were_given() {
    let ann = || review("ann", "APPROVED", "head", 5);
    let cases = [
        (json!([ann(), review("ann", "COMMENTED", "head", 6)]), vec!["ann"]),
        (
            json!([ann(), {"user": {"login": "ann", "type": "User"}, "state": "PENDING", "commit_id": null}]),
            vec!["ann"],
        ),
        (json!([review("", "APPROVED", "head", 4), ann()]), vec!["ann"]),
        (json!([review("ann", "CHANGES_REQUESTED", "head", 6), ann()]), vec![]),
        (json!([ann(), review("ann", "DISMISSED", "head", 6)]), vec![]),
        (json!([review("author", "APPROVED", "head", 5), review("helper[bot]", "APPROVED", "head", 5)]), vec![]),
    ];
    for (reviews, expected) in cases {
        let server = github("author", "head");
        server.serve(REVIEWS, reviews.clone());
        assert_eq!(approvers(&server, Forge::Github), expected, "{reviews}");
    }
}

#[test]
fn an_approval_that_github_moved_onto_other_work_is_void() {
    for event in ["head_ref_force_pushed", "base_ref_changed"] {
        let server = github("author", "head");
        server.serve(REVIEWS, json!([review("ann", "APPROVED", "head", 5), review("bob", "APPROVED", "head", 7)]));
        server.serve(TIMELINE, json!([{"event": event, "created_at": at_hour(6)}]));
        assert_eq!(approvers(&server, Forge::Github), ["bob"]);
    }
}

#[test]
fn every_page_is_read() {
    let server = github("author", "head");
    let link = format!("Link: <{0}/first>; rel=\"prev\", <{0}/second?a=1,2>; rel=\"next\"", server.url);
    server.answer(REVIEWS, &[reply(200, &[&link], json!([review("ann", "APPROVED", "head", 5)]))]);
    server.serve("/second", json!([review("ann", "DISMISSED", "head", 6), review("bob", "APPROVED", "head", 7)]));
    assert_eq!(approvers(&server, Forge::Github), ["bob"]);
    for request in server.requests() {
        assert!(request.contains("authorization: bearer of-github") && request.contains("user-agent: git-aidlc/"));
    }
}

#[test]
fn the_token_goes_to_no_other_server() {
    let (server, other) = (github("author", "head"), Server::start());
    server.answer(REVIEWS, &[reply(200, &[&format!("Link: <{}/second>; rel=\"next\"", other.url)], "[]")]);
    assert_fails(&server, Forge::Github, "outside");
    server.answer(REVIEWS, &[reply(302, &[&format!("Location: {}/moved", other.url)], "")]);
    assert_fails(&server, Forge::Github, "302");
    assert_eq!(other.requests(), [""; 0]);
}

#[test]
fn a_short_wait_is_obeyed() {
    let server = github("author", "head");
    let approved = reply(200, &[], json!([review("ann", "APPROVED", "head", 5)]));
    server.answer(REVIEWS, &[reply(429, &["Retry-After: 0"], "{}"), approved]);
    assert_eq!(approvers(&server, Forge::Github), ["ann"]);
}

#[test]
fn a_failure_is_named_and_gives_no_answer() {
    let server = github("author", "head");
    let endless = format!("Link: <{}{TIMELINE}>; rel=\"next\"", server.url);
    let cases = [
        (reply(403, &["X-RateLimit-Remaining: 0", "X-RateLimit-Reset: 1798884000"], "{}"), "after 2027-01-02 10:00:00"),
        (reply(403, &["Retry-After: 3600"], "{}"), "rate limit"),
        (reply(429, &["Retry-After: 0"], "{}"), "rate limit"),
        (reply(404, &[], "{}"), "pull-requests: read"),
        (reply(502, &[], "<html>"), "502"),
        (reply(200, &[], "<html>"), "could not read the reply"),
        (reply(200, &[], "{}"), "could not read the reply"),
        (reply(200, &[&endless], "[]"), "limit of 100 pages"),
        (String::new(), "could not reach"),
    ];
    for (failure, phrase) in cases {
        server.answer(TIMELINE, &[failure]);
        assert_fails(&server, Forge::Github, phrase);
    }
}

#[test]
fn a_gitlab_approval_counts_if_it_follows_the_last_push() {
    let server = gitlab("author", "head");
    approve_on_gitlab(&server, &[("ann", 9), ("bob", 11), ("author", 11), ("renovate-bot", 11), ("deleted", 11)]);
    assert_eq!(approvers(&server, Forge::Gitlab), ["bob"]);
    assert!(server.requests().iter().all(|request| request.contains("private-token: of-gitlab")));

    let objection = json!([{"user": gitlab_user("ann"), "state": "requested_changes", "created_at": at_hour(2)}]);
    server.serve(&format!("{MERGE_REQUEST}/reviewers"), objection);
    assert_eq!(approvers(&server, Forge::Gitlab), [""; 0]);

    server.answer(&format!("{MERGE_REQUEST}/approvals"), &[reply(401, &[], "{}")]);
    assert_fails(&server, Forge::Gitlab, "GITLAB_TOKEN");
}

#[test]
fn the_forges_log_says_who_pushed() {
    let is_all_the_authors = |server: &Server, forge| {
        let client = client(server, forge);
        client.only_the_author_pushed(&client.pull().unwrap()).unwrap()
    };
    for (last, expected) in [("dependabot[bot]", true), ("ann", false)] {
        let server = github("dependabot[bot]", "head");
        server.serve(
            ACTIVITY,
            json!([activity(last, Some("first"), "head"), activity("dependabot[bot]", None, "first")]),
        );
        assert_eq!(is_all_the_authors(&server, Forge::Github), expected);
    }
    for (last, expected) in [("renovate-bot", true), ("ann", false)] {
        let server = gitlab("renovate-bot", "head");
        let log = [
            push_event("ann", "other", None, "elsewhere"),
            push_event(last, "topic", Some("first"), "head"),
            push_event("renovate-bot", "topic", None, "first"),
        ];
        server.serve("/projects/3/events", json!(log));
        assert_eq!(is_all_the_authors(&server, Forge::Gitlab), expected);
    }
}
