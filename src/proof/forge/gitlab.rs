//! GitLab's REST replies.

use chrono::{DateTime, Days, Utc};
use serde::Deserialize;

use super::pushes::Push;
use super::reviews::{Review, ReviewState, Reviews};
use super::{Account, ForgeClient, Pull};
use crate::error::Result;
use crate::model::names::Branch;

#[derive(Deserialize)]
struct GitlabUser {
    id: u64,
    username: String,
}

/// Only the reply about the user alone says whether they are a bot.
#[derive(Deserialize)]
struct UserDetails {
    bot: bool,
}

#[derive(Deserialize)]
struct MergeRequest {
    author: Option<GitlabUser>,
    sha: String,
    source_branch: String,
    target_branch: Branch,
    source_project_id: Option<u64>,
    target_project_id: u64,
    created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
struct Approvals {
    approved_by: Vec<ApprovedBy>,
}

#[derive(Deserialize)]
struct ApprovedBy {
    user: Option<GitlabUser>,
    approved_at: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
struct Reviewer {
    user: Option<GitlabUser>,
    state: String,
}

/// GitLab makes a version of a merge request for each push and each change of target.
#[derive(Deserialize)]
struct DiffVersion {
    head_commit_sha: String,
    created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
struct ProjectEvent {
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

fn merge_request_path(client: &ForgeClient) -> String {
    format!("projects/{}/merge_requests/{}", client.address.project, client.address.number)
}

fn account(client: &ForgeClient, user: GitlabUser) -> Result<Account> {
    let details: UserDetails = client.api.one(&format!("users/{}", user.id))?;
    Ok(Account { login: user.username, is_bot: details.bot })
}

pub fn pull(client: &ForgeClient) -> Result<Pull> {
    let reply: MergeRequest = client.api.one(&merge_request_path(client))?;
    let author = match reply.author {
        Some(user) => Some(account(client, user)?),
        None => None,
    };
    let is_in_project = reply.source_project_id == Some(reply.target_project_id);
    Ok(Pull {
        author,
        head: reply.sha,
        target: reply.target_branch,
        branch: if is_in_project { Some(reply.source_branch) } else { None },
        opened: reply.created_at,
    })
}

/// An approval names no commit here, so it is taken to be of the newest version, if it came after it.
pub fn reviews(client: &ForgeClient) -> Result<Reviews> {
    let path = merge_request_path(client);
    let approvals: Approvals = client.api.one(&format!("{path}/approvals"))?;
    let reviewers: Vec<Reviewer> = client.api.all(&format!("{path}/reviewers"), "")?;
    let versions: Vec<DiffVersion> = client.api.all(&format!("{path}/versions"), "")?;
    let newest = versions.iter().max_by_key(|version| version.created_at);
    let commit = newest.map(|version| version.head_commit_sha.clone());
    let mut given = Vec::new();
    for approval in approvals.approved_by {
        let Some(user) = approval.user else { continue };
        let by = account(client, user)?;
        given.push(Review { by, state: ReviewState::Approved, commit: commit.clone(), time: approval.approved_at });
    }
    // A request for changes has no time. It comes last, so that it outweighs the same person's approval.
    for reviewer in reviewers {
        if reviewer.state == "requested_changes"
            && let Some(user) = reviewer.user
        {
            let by = account(client, user)?;
            given.push(Review { by, state: ReviewState::ChangesRequested, commit: commit.clone(), time: None });
        }
    }
    Ok(Reviews { given, reset: newest.map(|version| version.created_at) })
}

/// The log can't be asked for one branch, so it is read from shortly before the merge request opened.
pub fn pushes(client: &ForgeClient, branch: &str, opened: DateTime<Utc>) -> Result<Vec<Push>> {
    let since = opened.checked_sub_days(Days::new(7)).unwrap_or(opened).date_naive();
    let query = format!("&action=pushed&sort=desc&after={since}");
    let log: Vec<ProjectEvent> = client.api.all(&format!("projects/{}/events", client.address.project), &query)?;
    Ok(log.into_iter().filter_map(|event| push_to(branch, event)).collect())
}

fn push_to(branch: &str, event: ProjectEvent) -> Option<Push> {
    let data = event.push_data?;
    if data.ref_type != "branch" || data.r#ref.as_deref() != Some(branch) {
        return None;
    }
    // A deletion leads to no commit. The empty id matches none, so it breaks the chain of pushes.
    let after = data.commit_to.unwrap_or_default();
    Some(Push { by: event.author_username, before: data.commit_from, after })
}
