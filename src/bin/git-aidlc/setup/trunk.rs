//! Records in a clone which remote and which branch are the project's, and checks the record.

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::limits::CONFIGURATION;
use git_aidlc::model::names::layout::CONFIG;
use git_aidlc::model::policy::Policy;
use git_aidlc::model::text;

use super::Diagnosis;

const NAME_IT: &str = "run `git aidlc init --remote NAME`";

/// Records the `named` remote, or else the one that is evidently the project's. Returns a line for the person.
pub fn record_remote(repo: &Repo, named: Option<&str>) -> Result<Option<String>> {
    if let Some(named) = named {
        repo.record_named_remote(named)?;
        return Ok(Some(format!("The project's remote is {named}")));
    }
    if let Some(recorded) = repo.named_remote() {
        return Ok(Some(format!("The project's remote is {recorded}")));
    }
    let found = match repo.upstream_with_policy()? {
        Some(upstream) => Some(upstream),
        None => repo.project_remote()?,
    };
    let Some(remote) = found else {
        if repo.remotes().is_empty() {
            return Ok(None);
        }
        return Ok(Some(format!("No remote is known to be the project's; if one is, {NAME_IT}")));
    };
    if repo.awaits_upstream()? {
        // With nothing recorded, `upstream` takes over as soon as a fetch shows that it has a policy.
        repo.forget_remote()?;
        return Ok(Some("Run `git fetch upstream`: if it has a policy, it is the project's remote".into()));
    }
    repo.record_found_remote(&remote)?;
    if repo.remotes().len() == 1 {
        return Ok(Some(format!("The project's remote is {remote}")));
    }
    Ok(Some(format!("The project's remote is {remote}; if another is, {NAME_IT}")))
}

/// Until the project has a policy, running `init` is how a person accepts the trunk that the working tree names.
pub fn record_trunk(repo: &Repo) -> Result<()> {
    let trunk = match Workspace::adopted_trunk(repo)? {
        Some(trunk) => trunk,
        None => {
            let own = Policy::parse(&repo.read_file(CONFIG, CONFIGURATION)?.unwrap_or_default())?;
            match own.trunk {
                Some(named) => named,
                None => repo.likely_trunk()?,
            }
        }
    };
    repo.record_trunk(&trunk)
}

pub fn forget(repo: &Repo) -> Result<()> {
    repo.forget_remote()?;
    repo.forget_trunk()
}

/// Says nothing in a clone that has no remote.
pub fn examine_remote(repo: &Repo) -> Result<Option<Diagnosis>> {
    let Some(remote) = repo.project_remote()? else {
        if repo.remotes().is_empty() {
            return Ok(None);
        }
        let message = "No remote is known to be the project's, so only this clone's own trunk counts";
        return Ok(Some(Diagnosis::note(message, NAME_IT)));
    };
    if repo.recorded_remote().is_none() {
        let message = format!("The project's remote is taken to be {remote}, but that is not recorded");
        return Ok(Some(Diagnosis::note(message, "run `git aidlc init`")));
    }
    if repo.named_remote().is_none()
        && let Some(upstream) = repo.upstream_with_policy()?
        && upstream != remote
    {
        let message = format!("The project's remote is {remote}, though {upstream} has a policy too");
        let remedy = format!("run `git aidlc init --remote {upstream}` if {remote} is a fork of it");
        return Ok(Some(Diagnosis::note(message, remedy)));
    }
    Ok(Some(Diagnosis::fine(format!("The project's remote is {remote}"))))
}

/// git doesn't notice by itself that a remote has a new default branch.
pub fn examine_name(workspace: &Workspace) -> Result<Option<Diagnosis>> {
    let trunk = &workspace.trunk;
    let Some(proposed) = workspace.other_trunk_named_here() else { return Ok(None) };
    let message = format!("The trunk is {trunk}, though this working tree's policy names {proposed}");
    let mut remedy = format!("have that change merged into {trunk}");
    if let Some(remote) = workspace.repo.project_remote()? {
        let remote = text::shell_word(&remote);
        remedy += &format!(", or, if the default branch has changed, run `git remote set-head {remote} --auto`");
    }
    Ok(Some(Diagnosis::note(message, remedy)))
}
