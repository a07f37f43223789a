//! GitLab's REST replies.

use chrono::{DateTime, Days, Utc};
use serde::Deserialize;

use super::pushes::Push;
use super::reviews::{Review, Reviews, Verdict};
use super::{Account, Client, Pull};
use crate::error::Result;
use crate::names::Branch;

#[derive(Deserialize)]
struct User {
    id: u64,
    username: String,
}

#[derive(Deserialize)]
struct Profile {
    bot: bool,
}

#[derive(Deserialize)]
struct MergeRequest {
    author: Option<User>,
    sha: String,
    source_branch: String,
    target_branch: Branch,
    source_project_id: Option<u64>,
    target_project_id: u64,
    created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
struct Approvals {
    approved_by: Vec<Approver>,
}

#[derive(Deserialize)]
struct Approver {
    user: Option<User>,
    approved_at: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
struct Reviewer {
    user: Option<User>,
    state: String,
}

/// GitLab makes one for each push and each change of target.
#[derive(Deserialize)]
struct Version {
    head_commit_sha: String,
    created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
struct Event {
    author_username: Option<String>,
    push_data: Option<PushData>,
}

#[derive(Deserialize)]
struct PushData {
    ref_type: String,
    r#ref: Option<String>,
    commit_from: Option<String>,
    commit_to: Option<String>,
}

fn merge_request(client: &Client) -> String {
    format!("projects/{}/merge_requests/{}", client.address.project, client.address.number)
}

fn account(client: &Client, user: User) -> Result<Account> {
    let profile: Profile = client.api.one(&format!("users/{}", user.id))?;
    Ok(Account { login: user.username, is_bot: profile.bot })
}

pub fn pull(client: &Client) -> Result<Pull> {
    let reply: MergeRequest = client.api.one(&merge_request(client))?;
    Ok(Pull {
        author: reply.author.map(|user| account(client, user)).transpose()?,
        head: reply.sha,
        target: reply.target_branch,
        branch: (reply.source_project_id == Some(reply.target_project_id)).then_some(reply.source_branch),
        opened: reply.created_at,
    })
}

/// An approval names no commit here, so it is taken to be of the newest version, if it came after it.
pub fn reviews(client: &Client) -> Result<Reviews> {
    let path = merge_request(client);
    let approvals: Approvals = client.api.one(&format!("{path}/approvals"))?;
    let reviewers: Vec<Reviewer> = client.api.all(&format!("{path}/reviewers"), "")?;
    let versions: Vec<Version> = client.api.all(&format!("{path}/versions"), "")?;
    let newest = versions.iter().max_by_key(|version| version.created_at);
    let approved = approvals.approved_by.into_iter().map(|it| (it.user, Verdict::Approved, it.approved_at));
    let objected = reviewers.into_iter().filter(|it| it.state == "requested_changes");
    let mut given = Vec::new();
    for (user, verdict, time) in approved.chain(objected.map(|it| (it.user, Verdict::ChangesRequested, None))) {
        let Some(user) = user else { continue };
        let commit = newest.map(|version| version.head_commit_sha.clone());
        given.push(Review { by: account(client, user)?, verdict, commit, time });
    }
    Ok(Reviews { given, reset: newest.map(|version| version.created_at) })
}

/// The log can't be asked for one branch, so it is read from shortly before the merge request opened.
pub fn pushes(client: &Client, branch: &str, opened: DateTime<Utc>) -> Result<Vec<Push>> {
    let since = opened.checked_sub_days(Days::new(7)).unwrap_or(opened).date_naive();
    let query = format!("&action=pushed&sort=desc&after={since}");
    let log: Vec<Event> = client.api.all(&format!("projects/{}/events", client.address.project), &query)?;
    let push = |event: Event| {
        let data = event.push_data.filter(|data| data.ref_type == "branch" && data.r#ref.as_deref() == Some(branch))?;
        Some(Push { by: event.author_username, before: data.commit_from, after: data.commit_to.unwrap_or_default() })
    };
    Ok(log.into_iter().filter_map(push).collect())
}
