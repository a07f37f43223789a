//! The GitHub workflow.
//!
//! `uses: OWNER/NAME` has no host: it means that name on whichever forge runs the job. So it is written only where
//! the verifier is known to be on the project's forge. Elsewhere the job fetches the verifier by its whole address.

use git_aidlc::error::Result;
use git_aidlc::git::Repo;

use super::{Verifier, put, read};
use crate::setup::Diagnosis;

const PATH: &str = ".github/workflows/aidlc.yml";
const WORKFLOW: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/github-workflow.yml"));
const FETCHING_STEPS: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/integrations/github-steps.yml"));
const PLACEHOLDER: &str = "verifier/repository@revision";
const USES: &str = "      - uses: ";
const FETCHES: &str = "          AIDLC_VERIFIER: ";

pub fn write(repo: &Repo, verifier: Option<Verifier>) -> Result<Vec<String>> {
    // The host of a `uses:` line was never written down, so only a whole address can be kept.
    let pinned = read(repo, PATH)?.and_then(|existing| value_of(&existing, FETCHES)?.parse().ok());
    let verifier = verifier.or(pinned).map_or_else(Verifier::of_this_build, Ok)?;
    let is_on_this_forge = project_host(repo)?.is_some_and(|host| host.eq_ignore_ascii_case(&verifier.host));
    let is_action = is_on_this_forge && verifier.path.matches('/').count() == 1;
    let workflow = if is_action {
        using(&format!("{}@{}", verifier.path, verifier.revision))
    } else {
        fetching(&verifier.to_string())
    };
    let mut lines = vec![put(repo, PATH, &workflow, is_unedited)?];
    if !is_action {
        lines.push(format!("It fetches {verifier}, which must be readable without a token."));
    }
    lines.push(
        "Once it is merged, require the check `aidlc (refs/heads/<branch>)` and give .github/ a code owner.".into(),
    );
    lines.push("A public repository must also allow pull_request_target in its Actions policy.".into());
    Ok(lines)
}

/// Only a person knows whether the name in a `uses:` line is the repository that they meant.
pub fn examine(repo: &Repo) -> Result<Option<Diagnosis>> {
    let Some(workflow) = read(repo, PATH)? else { return Ok(None) };
    let Some(action) = value_of(&workflow, USES) else { return Ok(None) };
    let host = project_host(repo)?.unwrap_or_else(|| "the forge that runs it".into());
    let message = format!("{PATH} takes {action} on {host} as the verifier");
    let remedy = "if yours is on another host, run `git aidlc init --ci github --verifier URL@REVISION`";
    Ok(Some(Diagnosis::note(message, remedy)))
}

fn project_host(repo: &Repo) -> Result<Option<String>> {
    let Some(name) = repo.project_remote()? else { return Ok(None) };
    Ok(repo.remote(name).host().map(str::to_owned))
}

fn using(action: &str) -> String {
    WORKFLOW.replace(PLACEHOLDER, action)
}

fn fetching(address: &str) -> String {
    WORKFLOW.replace(&format!("{USES}{PLACEHOLDER}\n"), &FETCHING_STEPS.replace(PLACEHOLDER, address))
}

fn is_unedited(workflow: &str) -> bool {
    value_of(workflow, USES).is_some_and(|action| workflow == using(action))
        || value_of(workflow, FETCHES).is_some_and(|address| workflow == fetching(address))
}

fn value_of<'a>(workflow: &'a str, key: &str) -> Option<&'a str> {
    workflow.lines().find_map(|line| line.strip_prefix(key))
}
