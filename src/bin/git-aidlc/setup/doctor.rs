//! Whether this clone is set up so that the rules hold and an approval means something.

use std::process::{Command, Stdio};

use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::Repo;
use git_aidlc::model::policy::Edition;
use git_aidlc::model::text;
use git_aidlc::proof::keys::Key;
use git_aidlc::proof::push::server::Guarded;
use git_aidlc::proof::signature;
use git_aidlc::proof::verify::{self, Trust};
use git_aidlc::store::Workspace;
use ssh_key::PublicKey;

use super::site::Site;
use super::{Diagnosis, ci, hooks, merge_driver, trunk};
use crate::screens::errors;

pub fn examine(repo: Repo) -> Result<Vec<Diagnosis>> {
    let site = Site::of(&repo)?;
    let mut found = hooks::examine(&site)?;
    if site.is_bare {
        let guarded = Guarded::read(&repo).map(|guarded| Diagnosis::fine(format!("Pushes are verified on {guarded}")));
        found.push(guarded.unwrap_or_else(Diagnosis::from));
        return Ok(found);
    }
    if !merge_driver::is_installed(&site)? {
        found.push(Diagnosis::note("The state view has no merge driver, so it may conflict", "run `git aidlc init`"));
    }
    found.extend(missing_programs());
    found.extend([can_write(&repo), has_identity(&repo)].into_iter().filter_map(Result::err).map(Diagnosis::from));
    if let Err(shallow) = verify::require_whole_history(&repo) {
        found.push(Diagnosis::note(shallow.to_string(), errors::way_out(&shallow).unwrap_or_default()));
    }
    found.extend(trunk::examine_remote(&repo)?);
    found.extend(ci::examine(&repo));
    match Workspace::of(repo) {
        Ok(workspace) => found.extend(examine_workspace(&workspace)),
        Err(error) => found.push(error.into()),
    }
    Ok(found)
}

fn examine_workspace(workspace: &Workspace) -> Vec<Diagnosis> {
    let trust = trust(workspace);
    let key = key(&workspace.repo, trust.as_ref().ok());
    let approvers = trust.map(|trust| {
        let keys = text::counted(trust.approvers.0.len(), "approval key");
        Some(Diagnosis::fine(format!("The policy on {} is sound, with {keys}", workspace.trunk)))
    });
    let found = [
        approvers,
        trunk::examine_name(workspace),
        key.map(Some),
        workspace.catalog().map(|_| None),
        intent(workspace),
    ];
    found.into_iter().filter_map(|found| found.unwrap_or_else(|error| Some(error.into()))).collect()
}

fn missing_programs() -> impl Iterator<Item = Diagnosis> {
    let needed = [
        ("git-aidlc", "`git aidlc` and coding agents can't find it", "add its folder to PATH"),
        ("ssh-keygen", "nothing can be signed", "install OpenSSH"),
    ];
    let missing = needed.into_iter().filter(|(program, ..)| which::which(program).is_err());
    missing.map(|(program, so, remedy)| Diagnosis::problem(format!("{program} is not on PATH, so {so}"), remedy))
}

fn can_write(repo: &Repo) -> Result<()> {
    let probe = tempfile::tempfile_in(repo.git_dir()).could_not("write to the git folder, so no event can be recorded");
    probe
        .map(drop)
        .map_err(|error| error.help("in an agent's sandbox, let it ask to run each command that writes outside it"))
}

fn has_identity(repo: &Repo) -> Result<()> {
    repo.knows_committer()?.then_some(()).ok_or_else(|| {
        Error::cannot_run("git doesn't know who you are, so no event can be committed")
            .help("run `git config --global user.name NAME` and `git config --global user.email ADDRESS`")
    })
}

fn trust(workspace: &Workspace) -> Result<Trust> {
    let trunk = &workspace.trunk;
    let tip = workspace.repo.newest_tip(trunk)?.ok_or_else(|| {
        Error::cannot_run(format!("this clone has no branch {trunk}, which the policy calls the trunk"))
            .help("run `git fetch`, or correct `trunk` in .aidlc/config.yaml")
    })?;
    Trust::at(&workspace.repo, tip, trunk)?.sound(Edition::Current)?.with_approvers(trunk)
}

fn key(repo: &Repo, trust: Option<&Trust>) -> Result<Diagnosis> {
    let Some(path) = Key::default_path(repo) else {
        return Ok(Diagnosis::note("This clone has no approval key", "to sign from here, run `git aidlc keys add`"));
    };
    let key = Key::load(&path)?;
    let path = text::shell_word(&key.path.to_string_lossy());
    if let Some(copy) = key.unprotected_copy() {
        let copy = text::shell_word(&copy.to_string_lossy());
        let message = format!("The approval key can be used without a person: {copy} has no passphrase");
        return Ok(Diagnosis::problem(message, format!("run `ssh-keygen -p -f {copy}`")));
    }
    if is_in_agent(&key.public) && !signature::is_security_key(key.public.key_data()) {
        // An agent doesn't say whether it asks, and a password manager's holds the only copy.
        let message = "The approval key is in ssh-agent: unless that asks each time, it can be used without a person";
        return Ok(match key.is_public_only() {
            true => Diagnosis::note(message, "make the agent ask before every use"),
            false => Diagnosis::problem(message, format!("run `ssh-add -d {path}`")),
        });
    }
    if trust.is_some_and(|trust| trust.approvers.owner(key.public.key_data(), chrono::Utc::now()).is_none()) {
        let remedy = format!("run `git aidlc keys add --key {path}`, and have that merged");
        return Ok(Diagnosis::note("The trunk doesn't accept this clone's key, so it proves nothing yet", remedy));
    }
    Ok(Diagnosis::fine(format!("The approval key {path} is neither in the clear nor unlocked in ssh-agent")))
}

fn is_in_agent(key: &PublicKey) -> bool {
    let Ok(output) = Command::new("ssh-add").arg("-L").stdin(Stdio::null()).output() else { return false };
    let listed = text::decode(&output.stdout);
    listed.lines().filter_map(|line| PublicKey::from_openssh(line).ok()).any(|held| held.key_data() == key.key_data())
}

fn intent(workspace: &Workspace) -> Result<Option<Diagnosis>> {
    let loss = workspace.find_intent(None)?.and_then(|intent| intent.loss());
    Ok(loss.map(|loss| Diagnosis::problem(loss, "run `git aidlc repair`")))
}
