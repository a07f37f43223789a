//! Finds the pull request that a CI job runs for.

use std::fs;

use serde::Deserialize;

use crate::error::{Context, Error, Result};
use crate::names::Branch;
use crate::proof::forge::{Address, Forge};
use crate::text;

/// `base`, `head` and `policy` are revisions that a full checkout resolves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRequest {
    /// The target branch as it is now; in a merge queue, the entry ahead of this one.
    pub base: String,
    /// The branch's own commit, not the forge's trial merge; in a merge queue, the commit that will land.
    pub head: String,
    /// The name of the branch that it merges into.
    pub target: Branch,
    /// The default branch's tip.
    pub policy: String,
    /// Where to ask about its author and its reviews.
    pub address: Option<Address>,
}

/// `None` outside CI, and in a job that isn't for a pull request.
pub fn detect(env: impl Fn(&str) -> Option<String>) -> Result<Option<PullRequest>> {
    let env = Variables(&env);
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

struct Variables<'a>(&'a dyn Fn(&str) -> Option<String>);

impl Variables<'_> {
    fn get(&self, name: &str) -> Option<String> {
        self.0(name).filter(|value| !value.is_empty())
    }

    fn require(&self, name: &str) -> Result<String> {
        self.get(name).ok_or_else(|| unclear(format!("this job is for a pull request, but {name} is not set")))
    }

    fn address(&self, forge: Forge, [api, project]: [&str; 2], number: Option<u64>) -> Option<Address> {
        Some(Address { forge, api: self.get(api)?, project: self.get(project)?, number: number? })
    }
}

fn unclear(problem: impl std::fmt::Display) -> Error {
    Error::cannot_run(problem).help("name the revisions yourself: git aidlc verify --base REF --head REF --policy REF")
}

/// Spelled in full, since anyone who can push could add a tag named `origin/main`.
fn fetched(branch: &str) -> String {
    format!("refs/remotes/origin/{branch}")
}

#[derive(Deserialize)]
struct Payload {
    pull_request: Option<Pull>,
    merge_group: Option<MergeGroup>,
    repository: Repository,
}

#[derive(Deserialize)]
struct Pull {
    number: Option<u64>,
    base: Base,
    head: Head,
}

#[derive(Deserialize)]
struct Base {
    r#ref: Branch,
}

#[derive(Deserialize)]
struct Head {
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
struct Repository {
    default_branch: String,
}

fn github(env: &Variables, payload: &str) -> Result<PullRequest> {
    let payload: Payload = serde_json::from_str(payload)
        .map_err(|error| unclear(format!("the workflow's event is unreadable: {error}")))?;
    let (base, head, target, number) = match (payload.merge_group, payload.pull_request) {
        (Some(group), _) => {
            let target = Branch::of_ref(&group.base_ref).unwrap_or_else(|| Branch::new(&group.base_ref));
            (group.base_sha, group.head_sha, target, group.head_ref.as_deref().and_then(queued_number))
        }
        // The event's own `base.sha` lags behind the branch.
        (None, Some(pull)) => (fetched(&pull.base.r#ref), pull.head.sha, pull.base.r#ref, pull.number),
        (None, None) => return Err(unclear("the workflow's event names no pull request")),
    };
    let address = env.address(Forge::Github, ["GITHUB_API_URL", "GITHUB_REPOSITORY"], number);
    Ok(PullRequest { base, head, target, policy: fetched(&payload.repository.default_branch), address })
}

/// A queue's branches are named `gh-readonly-queue/<target>/pr-<number>-<base>`.
fn queued_number(branch: &str) -> Option<u64> {
    branch.rsplit('/').next()?.strip_prefix("pr-")?.split('-').next()?.parse().ok()
}

fn gitlab(env: &Variables) -> Result<PullRequest> {
    if let (Some(here), Some(upstream)) = (env.get("CI_PROJECT_ID"), env.get("CI_MERGE_REQUEST_PROJECT_ID"))
        && here != upstream
    {
        return Err(Error::cannot_run("this pipeline runs in a fork, whose branches and policy are its owner's")
            .help("have a member of the target project run the merge request's pipeline there"));
    }
    let head = match env.get("CI_MERGE_REQUEST_EVENT_TYPE").as_deref() {
        Some("merged_result" | "merge_train") => env.require("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")?,
        _ => env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA").map_or_else(|| env.require("CI_COMMIT_SHA"), Ok)?,
    };
    let target = Branch::new(env.require("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")?);
    let number = env.get("CI_MERGE_REQUEST_IID").and_then(|number| number.parse().ok());
    Ok(PullRequest {
        base: fetched(&target),
        head,
        target,
        policy: fetched(&env.require("CI_DEFAULT_BRANCH")?),
        address: env.address(Forge::Gitlab, ["CI_API_V4_URL", "CI_MERGE_REQUEST_PROJECT_ID"], number),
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
