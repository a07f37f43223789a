//! Pull request 7, from the branch `topic` into `main`, in each forge's own shapes.

use serde_json::{Value, json};

use super::server::Server;

pub const REVIEWS: &str = "/repos/o/r/pulls/7/reviews";
pub const TIMELINE: &str = "/repos/o/r/issues/7/timeline";
pub const ACTIVITY: &str = "/repos/o/r/activity";
pub const MERGE_REQUEST: &str = "/projects/3/merge_requests/7";
const GITLAB_USERS: [&str; 4] = ["author", "ann", "bob", "renovate-bot"];

pub fn at_hour(hour: u32) -> String {
    format!("2027-01-02T{hour:02}:00:00.000Z")
}

/// With no reviews yet.
pub fn github(author: &str, head: &str) -> Server {
    let server = Server::start();
    let side = |name, sha| json!({"label": format!("o:{name}"), "ref": name, "sha": sha, "repo": {"id": 1}});
    let pull = json!({"number": 7, "state": "open", "user": github_user(author), "created_at": at_hour(1),
        "head": side("topic", head), "base": side("main", "lags")});
    server.serve("/repos/o/r/pulls/7", pull);
    server.serve(REVIEWS, json!([]));
    server
        .serve(TIMELINE, json!([{"event": "committed", "sha": head}, {"event": "labeled", "created_at": at_hour(23)}]));
    server
}

/// An empty login is a deleted account.
fn github_user(login: &str) -> Value {
    let kind = if login.ends_with("[bot]") { "Bot" } else { "User" };
    json!((!login.is_empty()).then(|| json!({"login": login, "id": login.len(), "type": kind})))
}

pub fn review(login: &str, state: &str, commit: &str, hour: u32) -> Value {
    json!({"id": hour, "user": github_user(login), "body": "", "state": state, "commit_id": commit,
        "submitted_at": at_hour(hour), "author_association": "MEMBER"})
}

/// With no `before`, the branch's creation.
pub fn activity(login: &str, before: Option<&str>, after: &str) -> Value {
    json!({"id": 1, "ref": "refs/heads/topic", "actor": github_user(login), "timestamp": at_hour(1), "after": after,
        "before": before.unwrap_or(&"0".repeat(40)), "activity_type": before.map_or("branch_creation", |_| "push")})
}

/// With `head` pushed at hour 10, and no approvals yet.
pub fn gitlab(author: &str, head: &str) -> Server {
    let server = Server::start();
    for (id, name) in GITLAB_USERS.iter().enumerate() {
        server.serve(&format!("/users/{id}"), json!({"id": id, "username": name, "bot": name.ends_with("-bot")}));
    }
    let merge_request = json!({"iid": 7, "author": gitlab_user(author), "sha": head, "created_at": at_hour(1),
        "source_branch": "topic", "target_branch": "main", "source_project_id": 3, "target_project_id": 3});
    let version =
        |id, sha, hour| json!({"id": id, "head_commit_sha": sha, "created_at": at_hour(hour), "state": "collected"});
    server.serve(MERGE_REQUEST, merge_request);
    server.serve(&format!("{MERGE_REQUEST}/versions"), json!([version(2, head, 10), version(1, "earlier", 1)]));
    server.serve(&format!("{MERGE_REQUEST}/reviewers"), json!([]));
    approve_on_gitlab(&server, &[]);
    server
}

pub fn gitlab_user(name: &str) -> Value {
    json!(
        GITLAB_USERS
            .iter()
            .position(|user| *user == name)
            .map(|id| json!({"id": id, "username": name, "state": "active"}))
    )
}

pub fn approve_on_gitlab(server: &Server, approvals: &[(&str, u32)]) {
    let approval = |(name, hour): &(&str, u32)| json!({"user": gitlab_user(name), "approved_at": at_hour(*hour)});
    let approved_by: Value = approvals.iter().map(approval).collect();
    server.serve(
        &format!("{MERGE_REQUEST}/approvals"),
        json!({"iid": 7, "approvals_left": 0, "approved_by": approved_by}),
    );
}

pub fn push_event(name: &str, branch: &str, before: Option<&str>, after: &str) -> Value {
    json!({"action_name": "pushed to", "author_username": name, "created_at": at_hour(1), "push_data":
        {"action": before.map_or("created", |_| "pushed"), "ref_type": "branch", "ref": branch,
         "commit_from": before, "commit_to": after}})
}
