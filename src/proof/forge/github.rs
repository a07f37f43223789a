//! GitHub's REST replies.

use chrono::{DateTime, Utc};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::pushes::Push;
use super::reviews::{Review, Reviews, Verdict};
use super::{Account, Address, Client, Pull};
use crate::error::Result;
use crate::names::Branch;

/// Timeline events after which an earlier review was of something else.
const RESETS: [&str; 4] =
    ["head_ref_force_pushed", "base_ref_changed", "base_ref_force_pushed", "automatic_base_change_succeeded"];

#[derive(Deserialize)]
struct User {
    login: String,
    r#type: String,
}

impl From<User> for Account {
    fn from(user: User) -> Self {
        Self { login: user.login, is_bot: user.r#type != "User" }
    }
}

#[derive(Deserialize)]
struct PullReply {
    user: Option<User>,
    head: Side,
    base: Side,
    created_at: DateTime<Utc>,
}

#[derive(Deserialize)]
struct Side {
    sha: String,
    r#ref: String,
    repo: Option<Repository>,
}

#[derive(Deserialize, PartialEq)]
struct Repository {
    id: u64,
}

#[derive(Deserialize)]
struct ReviewReply {
    user: Option<User>,
    state: String,
    commit_id: Option<String>,
    submitted_at: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
struct TimelineEvent {
    #[serde(default)]
    event: String,
    created_at: Option<DateTime<Utc>>,
}

#[derive(Deserialize)]
struct Activity {
    actor: Option<User>,
    activity_type: String,
    before: String,
    after: String,
}

pub fn pull(client: &Client) -> Result<Pull> {
    let Address { project, number, .. } = &client.address;
    let PullReply { user, head, base, created_at } = client.api.one(&format!("repos/{project}/pulls/{number}"))?;
    Ok(Pull {
        author: user.map(Account::from),
        head: head.sha,
        target: Branch::new(base.r#ref),
        branch: (head.repo.is_some() && head.repo == base.repo).then_some(head.r#ref),
        opened: created_at,
    })
}

pub fn reviews(client: &Client) -> Result<Reviews> {
    let Address { project, number, .. } = &client.address;
    // In this order, so that a force-push between the two requests is seen.
    let reviews: Vec<ReviewReply> = client.api.all(&format!("repos/{project}/pulls/{number}/reviews"), "")?;
    let timeline: Vec<TimelineEvent> = client.api.all(&format!("repos/{project}/issues/{number}/timeline"), "")?;
    let resets = timeline.iter().filter(|it| RESETS.contains(&it.event.as_str()));
    let mut given: Vec<Review> = reviews.into_iter().filter_map(review).collect();
    // The list is in the order that reviews were begun, and a draft can be submitted much later.
    given.sort_by_key(|review| review.time.unwrap_or(DateTime::<Utc>::MAX_UTC));
    Ok(Reviews { given, reset: resets.map(|it| it.created_at.unwrap_or(DateTime::<Utc>::MAX_UTC)).max() })
}

/// A comment or a draft takes nothing back, and a deleted account vouches for nothing.
fn review(reply: ReviewReply) -> Option<Review> {
    let verdict = match reply.state.as_str() {
        "APPROVED" => Verdict::Approved,
        "CHANGES_REQUESTED" => Verdict::ChangesRequested,
        "DISMISSED" => Verdict::Dismissed,
        _ => return None,
    };
    Some(Review { by: reply.user?.into(), verdict, commit: reply.commit_id, time: reply.submitted_at })
}

pub fn pushes(client: &Client, branch: &str) -> Result<Vec<Push>> {
    let query = format!("&direction=desc&ref=refs/heads/{}", utf8_percent_encode(branch, NON_ALPHANUMERIC));
    let log: Vec<Activity> = client.api.all(&format!("repos/{}/activity", client.address.project), &query)?;
    let push = |it: Activity| Push {
        by: it.actor.map(|user| user.login),
        before: (it.activity_type != "branch_creation").then_some(it.before),
        after: it.after,
    };
    Ok(log.into_iter().map(push).collect())
}
