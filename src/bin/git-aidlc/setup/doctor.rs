//! Whether this clone is set up so that the rules hold and an approval means something.

use std::path::Path;

use git_aidlc::Workspace;
use git_aidlc::error::{Context, Error, Result};
use git_aidlc::git::Repo;
use git_aidlc::model::text;
use git_aidlc::ops::checkup::{self, KeyWeakness, TrunkPolicy};

use super::site::Site;
use super::{Diagnosis, ci, hooks, merge_driver, trunk};
use crate::screens::errors;

/// A program that must be on `PATH`.
struct NeededProgram {
    name: &'static str,
    /// This is what follows if it is missing.
    consequence: &'static str,
    remedy: &'static str,
}

const NEEDED_PROGRAMS: [NeededProgram; 2] = [
    NeededProgram {
        name: "git-aidlc",
        consequence: "`git aidlc` and coding agents can't find it",
        remedy: "add its folder to PATH",
    },
    NeededProgram { name: "ssh-keygen", consequence: "nothing can be signed", remedy: "install OpenSSH" },
];

pub fn examine(repo: Repo) -> Result<Vec<Diagnosis>> {
    let site = Site::of(&repo)?;
    let mut found = hooks::examine(&site)?;
    if site.is_bare {
        found.push(match checkup::guarded_branches(&repo) {
            Ok(branches) => Diagnosis::fine(format!("Pushes are verified on {branches}")),
            Err(error) => error.into(),
        });
        return Ok(found);
    }
    if !merge_driver::is_installed(&site)? {
        found.push(Diagnosis::note("The state view has no merge driver, so it may conflict", "run `git aidlc init`"));
    }
    for NeededProgram { name, consequence, remedy } in NEEDED_PROGRAMS {
        if which::which(name).is_err() {
            found.push(Diagnosis::problem(format!("{name} is not on PATH, so {consequence}"), remedy));
        }
    }
    for check in [require_writable_git_folder(&repo), require_identity(&repo)] {
        if let Err(error) = check {
            found.push(error.into());
        }
    }
    if let Err(shallow) = checkup::require_whole_history(&repo) {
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

/// A check that fails is a problem to report, and no reason to leave out the others.
fn examine_workspace(workspace: &Workspace) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    let policy = match checkup::trunk_policy(workspace) {
        Ok(policy) => {
            let keys = text::counted(policy.approval_keys(), "approval key");
            found.push(Diagnosis::fine(format!("The policy on {} is sound, with {keys}", workspace.trunk)));
            Some(policy)
        }
        Err(error) => {
            found.push(error.into());
            None
        }
    };
    found.extend(Diagnosis::of_check(trunk::examine_name(workspace)));
    found.push(examine_key(&workspace.repo, policy.as_ref()).unwrap_or_else(Diagnosis::from));
    if let Err(error) = workspace.catalog() {
        found.push(error.into());
    }
    match checkup::loss_in_current_intent(workspace) {
        Ok(None) => {}
        Ok(Some(loss)) => found.push(Diagnosis::problem(loss, "run `git aidlc repair`")),
        Err(error) => found.push(error.into()),
    }
    found
}

fn require_writable_git_folder(repo: &Repo) -> Result<()> {
    tempfile::tempfile_in(repo.git_dir())
        .could_not("write to the git folder, so no event can be recorded")
        .map_err(|error| error.help("in an agent's sandbox, let it ask to run each command that writes outside it"))?;
    Ok(())
}

fn require_identity(repo: &Repo) -> Result<()> {
    if repo.knows_committer()? {
        return Ok(());
    }
    Err(Error::cannot_run("git doesn't know who you are, so no event can be committed")
        .help("run `git config --global user.name NAME` and `git config --global user.email ADDRESS`"))
}

fn examine_key(repo: &Repo, policy: Option<&TrunkPolicy>) -> Result<Diagnosis> {
    const IN_AGENT: &str =
        "The approval key is in ssh-agent: unless that asks each time, it can be used without a person";
    let Some(key) = checkup::approval_key(repo, policy)? else {
        return Ok(Diagnosis::note("This clone has no approval key", "to sign from here, run `git aidlc keys add`"));
    };
    let path = as_typed(&key.path);
    Ok(match key.weakness {
        Some(KeyWeakness::UnprotectedCopy(copy)) => {
            let copy = as_typed(&copy);
            let message = format!("The approval key can be used without a person: {copy} has no passphrase");
            Diagnosis::problem(message, format!("run `ssh-keygen -p -f {copy}`"))
        }
        Some(KeyWeakness::OnlyInAgent) => Diagnosis::note(IN_AGENT, "make the agent ask before every use"),
        Some(KeyWeakness::UnlockedInAgent) => Diagnosis::problem(IN_AGENT, format!("run `ssh-add -d {path}`")),
        Some(KeyWeakness::NotAccepted) => Diagnosis::note(
            "The trunk doesn't accept this clone's key, so it proves nothing yet",
            format!("run `git aidlc keys add --key {path}`, and have that merged"),
        ),
        None => Diagnosis::fine(format!("The approval key {path} is neither in the clear nor unlocked in ssh-agent")),
    })
}

fn as_typed(path: &Path) -> String {
    text::shell_word(&path.to_string_lossy())
}
