//! Finds the pull request that a CI job runs for.

use std::fs;

use serde::Deserialize;

use crate::error::{Context, Error, Result};
use crate::model::names::Branch;
use crate::model::remedy::Help;
use crate::model::text;
use crate::proof::forge::{Address, Forge};

/// What a CI job is to verify. `base`, `head` and `policy` are revisions that a full checkout resolves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRequest {
    /// This is the target branch as it is now. In a merge queue, it is the entry ahead of this one.
    pub base: String,
    /// This is the branch's own commit, not the forge's trial merge. In a merge queue, it is the commit that will
    /// land.
    pub head: String,
    /// The pull request merges into this branch.
    pub target: Branch,
    /// The policy is read from here, which is the default branch's tip.
    pub policy: String,
    /// The forge can be asked here about the author and the reviews. Without an address, no review counts as proof.
    pub address: Option<Address>,
}

/// Returns `None` outside CI, and in a job that isn't for a pull request.
pub fn detect(env: impl Fn(&str) -> Option<String>) -> Result<Option<PullRequest>> {
    let env = JobVariables(&env);
    match env.get("GITHUB_EVENT_NAME").as_deref() {
        Some("pull_request" | "pull_request_target" | "pull_request_review" | "merge_group") => {
            let path = env.require("GITHUB_EVENT_PATH")?;
            let payload = fs::read(&path).could_not(format!("read the workflow's event from {path}"))?;
            github(&env, &text::decode(&payload)).map(Some)
        }
        _ if env.get("CI_MERGE_REQUEST_IID").is_some() => gitlab(&env).map(Some),
        _ => Ok(None),
    }
}

/// The job's environment. A variable that is empty counts as not set, as GitLab leaves many so.
struct JobVariables<'a>(&'a dyn Fn(&str) -> Option<String>);

impl JobVariables<'_> {
    fn get(&self, name: &str) -> Option<String> {
        self.0(name).filter(|value| !value.is_empty())
    }

    fn require(&self, name: &str) -> Result<String> {
        self.get(name).ok_or_else(|| unclear(format!("this job is for a pull request, but {name} is not set")))
    }

    fn github_address(&self, number: Option<u64>) -> Option<Address> {
        let api = self.get("GITHUB_API_URL")?;
        let project = self.get("GITHUB_REPOSITORY")?;
        Some(Address { forge: Forge::Github, api, project, number: number? })
    }

    fn gitlab_address(&self) -> Option<Address> {
        let api = self.get("CI_API_V4_URL")?;
        let project = self.get("CI_MERGE_REQUEST_PROJECT_ID")?;
        let number = self.get("CI_MERGE_REQUEST_IID")?.parse().ok()?;
        Some(Address { forge: Forge::Gitlab, api, project, number })
    }
}

fn unclear(problem: impl std::fmt::Display) -> Error {
    Error::cannot_run(problem).help(Help::NameRevisions)
}

/// The ref is spelled in full, since anyone who can push could add a tag named `origin/main`.
fn remote_ref(branch: &str) -> String {
    format!("refs/remotes/origin/{branch}")
}

/// The parts that matter here of the JSON file in which GitHub says why a workflow runs.
#[derive(Deserialize)]
struct WorkflowEvent {
    pull_request: Option<EventPullRequest>,
    merge_group: Option<MergeGroup>,
    repository: EventRepository,
}

#[derive(Deserialize)]
struct EventPullRequest {
    number: Option<u64>,
    base: EventBase,
    head: EventHead,
}

#[derive(Deserialize)]
struct EventBase {
    r#ref: Branch,
}

#[derive(Deserialize)]
struct EventHead {
    sha: String,
}

#[derive(Deserialize)]
struct MergeGroup {
    base_ref: String,
    base_sha: String,
    head_ref: Option<String>,
    head_sha: String,
}

#[derive(Deserialize)]
struct EventRepository {
    default_branch: String,
}

fn github(env: &JobVariables, payload: &str) -> Result<PullRequest> {
    let event: WorkflowEvent = serde_json::from_str(payload)
        .map_err(|error| unclear(format!("the workflow's event is unreadable: {error}")))?;
    let policy = remote_ref(&event.repository.default_branch);
    if let Some(group) = event.merge_group {
        let number = group.head_ref.as_deref().and_then(queued_number);
        return Ok(PullRequest {
            base: group.base_sha,
            head: group.head_sha,
            target: Branch::of_ref(&group.base_ref).unwrap_or_else(|| Branch::new(&group.base_ref)),
            policy,
            address: env.github_address(number),
        });
    }
    let Some(pull) = event.pull_request else { return Err(unclear("the workflow's event names no pull request")) };
    Ok(PullRequest {
        // The event's own `base.sha` lags behind the branch.
        base: remote_ref(&pull.base.r#ref),
        head: pull.head.sha,
        target: pull.base.r#ref,
        policy,
        address: env.github_address(pull.number),
    })
}

/// A queue's branches are named `gh-readonly-queue/<target>/pr-<number>-<base>`.
fn queued_number(branch: &str) -> Option<u64> {
    let last_part = branch.rsplit('/').next()?;
    let number = last_part.strip_prefix("pr-")?.split('-').next()?;
    number.parse().ok()
}

fn gitlab(env: &JobVariables) -> Result<PullRequest> {
    if let Some(here) = env.get("CI_PROJECT_ID")
        && let Some(upstream) = env.get("CI_MERGE_REQUEST_PROJECT_ID")
        && here != upstream
    {
        return Err(Error::cannot_run("this pipeline runs in a fork, whose branches and policy are its owner's")
            .help("have a member of the target project run the merge request's pipeline there"));
    }
    let head = match env.get("CI_MERGE_REQUEST_EVENT_TYPE").as_deref() {
        // In these pipelines, CI_COMMIT_SHA is a trial merge.
        Some("merged_result" | "merge_train") => env.require("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")?,
        _ => match env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") {
            Some(head) => head,
            None => env.require("CI_COMMIT_SHA")?,
        },
    };
    let target = Branch::new(env.require("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")?);
    Ok(PullRequest {
        base: remote_ref(&target),
        head,
        target,
        policy: remote_ref(&env.require("CI_DEFAULT_BRANCH")?),
        address: env.gitlab_address(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// `variables` are `NAME=value` words, of which the last wins.
    fn check(variables: &str, payload: &Value, expected: &str) {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, payload.to_string()).unwrap();
        let found = detect(|name| match name {
            "GITHUB_EVENT_PATH" => Some(file.path().display().to_string()),
            _ => variables.rsplit(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('=')).map(Into::into),
        });
        let found = match found {
            Ok(Some(PullRequest { base, head, target, policy, address })) => {
                let number = address.map_or(0, |address| address.number);
                format!("#{number} {head} onto {base} as {target} by {policy}").replace("refs/remotes/", "")
            }
            Ok(None) => "none".into(),
            Err(error) => error.to_string(),
        };
        assert!(found.contains(expected), "{variables}: {found}");
    }

    #[test]
    fn github_jobs() {
        let on = |event| format!("GITHUB_EVENT_NAME={event} GITHUB_SHA=trial GITHUB_API_URL=api GITHUB_REPOSITORY=o/r");
        let repository = json!({"default_branch": "main"});
        let pull = json!({"repository": repository, "pull_request":
            {"number": 7, "base": {"ref": "release/1", "sha": "old"}, "head": {"sha": "real"}}});
        for event in ["pull_request", "pull_request_target", "pull_request_review"] {
            check(&on(event), &pull, "#7 real onto origin/release/1 as release/1 by origin/main");
        }
        let group = json!({"repository": repository, "merge_group": {"base_ref": "refs/heads/pr-1", "base_sha": "ahead",
            "head_ref": "refs/heads/gh-readonly-queue/pr-1/pr-8-ahead", "head_sha": "queued"}});
        check(&on("merge_group"), &group, "#8 queued onto ahead as pr-1 by origin/main");
        check(&on("push"), &pull, "none");
        check("", &pull, "none");
        check(&on("pull_request"), &json!({"repository": repository}), "names no pull request");
        check(&on("pull_request"), &json!({}), "missing field `repository`");
    }

    #[test]
    fn gitlab_jobs() {
        let common = "CI_MERGE_REQUEST_IID=7 CI_PROJECT_ID=1 CI_MERGE_REQUEST_PROJECT_ID=1 CI_API_V4_URL=api \
            CI_DEFAULT_BRANCH=main CI_MERGE_REQUEST_TARGET_BRANCH_NAME=next CI_COMMIT_SHA=tip \
            CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=";
        for (more, expected) in [
            ("CI_MERGE_REQUEST_EVENT_TYPE=detached", "#7 tip onto origin/next as next by origin/main"),
            ("CI_MERGE_REQUEST_EVENT_TYPE=merged_result CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=real", "#7 real onto"),
            ("CI_MERGE_REQUEST_EVENT_TYPE=merge_train", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA is not set"),
            ("CI_PROJECT_ID=2", "runs in a fork"),
            ("CI_DEFAULT_BRANCH=", "CI_DEFAULT_BRANCH is not set"),
            ("CI_MERGE_REQUEST_IID=", "none"),
        ] {
            check(&format!("{common} {more}"), &Value::Null, expected);
        }
    }
}
