//! GitHub's REST replies.

use chrono::{DateTime, Utc};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::pushes::Push;
use super::reviews::{Review, ReviewState, Reviews};
use super::{Account, Address, ForgeClient, Pull};
use crate::error::Result;
use crate::model::names::Branch;

/// After one of these timeline events, an earlier review was of something else.
const RESETTING_EVENTS: [&str; 4] =
    ["head_ref_force_pushed", "base_ref_changed", "base_ref_force_pushed", "automatic_base_change_succeeded"];

#[derive(Deserialize)]
struct GithubUser {
    login: String,
    r#type: String,
}

impl From<GithubUser> for Account {
    fn from(user: GithubUser) -> Self {
        Self { login: user.login, is_bot: user.r#type != "User" }
    }
}

#[derive(Deserialize)]
struct PullReply {
    user: Option<GithubUser>,
    head: Side,
    base: Side,
    created_at: DateTime<Utc>,
}

/// One end of a pull request. Its repository is missing once a fork is deleted.
#[derive(Deserialize)]
struct Side {
    sha: String,
    r#ref: String,
    repo: Option<RepositoryId>,
}

#[derive(Deserialize, PartialEq)]
struct RepositoryId {
    id: u64,
}

#[derive(Deserialize)]
struct ReviewReply {
    user: Option<GithubUser>,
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

/// One entry in the repository's log of changes to its branches.
#[derive(Deserialize)]
struct Activity {
    actor: Option<GithubUser>,
    activity_type: String,
    before: String,
    after: String,
}

pub fn pull(client: &ForgeClient) -> Result<Pull> {
    let Address { project, number, .. } = &client.address;
    let PullReply { user, head, base, created_at } = client.api.one(&format!("repos/{project}/pulls/{number}"))?;
    let is_in_project = head.repo.is_some() && head.repo == base.repo;
    Ok(Pull {
        author: user.map(Account::from),
        head: head.sha,
        target: Branch::new(base.r#ref),
        branch: if is_in_project { Some(head.r#ref) } else { None },
        opened: created_at,
    })
}

pub fn reviews(client: &ForgeClient) -> Result<Reviews> {
    let Address { project, number, .. } = &client.address;
    // The timeline is read second, so that a force-push between the two requests is seen.
    let reviews: Vec<ReviewReply> = client.api.all(&format!("repos/{project}/pulls/{number}/reviews"), "")?;
    let timeline: Vec<TimelineEvent> = client.api.all(&format!("repos/{project}/issues/{number}/timeline"), "")?;
    let mut given: Vec<Review> = reviews.into_iter().filter_map(review).collect();
    // The list is in the order that reviews were begun, and a draft can be submitted much later.
    given.sort_by_key(|review| time_or_latest(review.time));
    let resets = timeline.iter().filter(|entry| RESETTING_EVENTS.contains(&entry.event.as_str()));
    let last_reset = resets.map(|entry| time_or_latest(entry.created_at)).max();
    Ok(Reviews { given, reset: last_reset })
}

/// What has no time counts as the latest, so that a missing time can't leave an older approval standing.
fn time_or_latest(time: Option<DateTime<Utc>>) -> DateTime<Utc> {
    time.unwrap_or(DateTime::<Utc>::MAX_UTC)
}

/// A comment or a draft takes nothing back, and a deleted account vouches for nothing.
fn review(reply: ReviewReply) -> Option<Review> {
    let state = match reply.state.as_str() {
        "APPROVED" => ReviewState::Approved,
        "CHANGES_REQUESTED" => ReviewState::ChangesRequested,
        "DISMISSED" => ReviewState::Dismissed,
        _ => return None,
    };
    Some(Review { by: reply.user?.into(), state, commit: reply.commit_id, time: reply.submitted_at })
}

pub fn pushes(client: &ForgeClient, branch: &str) -> Result<Vec<Push>> {
    let query = format!("&direction=desc&ref=refs/heads/{}", utf8_percent_encode(branch, NON_ALPHANUMERIC));
    let log: Vec<Activity> = client.api.all(&format!("repos/{}/activity", client.address.project), &query)?;
    Ok(log.into_iter().map(push).collect())
}

fn push(activity: Activity) -> Push {
    let before = if activity.activity_type == "branch_creation" { None } else { Some(activity.before) };
    Push { by: activity.actor.map(|user| user.login), before, after: activity.after }
}
