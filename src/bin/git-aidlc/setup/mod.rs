//! Sets a clone or a server's repository up, checks the set-up, and takes it away again.

pub mod ci;
pub mod demo;
mod diagnosis;
mod doctor;
mod hooks;
mod lines;
mod merge_driver;
pub mod saved_copies;
mod settings;
mod site;
mod trunk;

use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::ops::checkup;

pub use self::diagnosis::{Diagnosis, Health};
pub use self::doctor::examine;
pub use self::hooks::GitHook;
use self::site::Site;
pub use self::trunk::record_remote;

/// Writes the policy if there is none, and installs the hooks and the merge driver. Returns lines for the person.
pub fn install(repo: &Repo, consent: settings::Consent<'_>) -> Result<Vec<String>> {
    let site = Site::of(repo)?;
    if site.is_bare {
        // With no approver, the hook would refuse every push, the first key's too.
        checkup::guarded_branches(repo)?;
        return hooks::install(&site);
    }
    let mut lines = Vec::new();
    if let Some(remote) = repo.remote_with_unknown_trunk()? {
        let fetch = crate::screens::remedies::fetch_trunk(&remote);
        lines.push(format!("This clone hasn't fetched {remote}'s trunk, so the default policy holds; run `{fetch}`"));
    } else {
        lines.extend(settings::write(repo, consent)?);
        trunk::record_trunk(repo)?;
    }
    merge_driver::install(&site)?;
    lines.extend(hooks::install(&site)?);
    Ok(lines)
}

/// Undoes [`install`]. What was committed stays, and so do prompts that wait for an event.
pub fn uninstall(repo: &Repo) -> Result<Vec<String>> {
    let site = Site::of(repo)?;
    checkup::clear_cache(repo)?;
    merge_driver::uninstall(&site)?;
    let mut lines = hooks::uninstall(&site)?;
    if !site.is_bare {
        lines.extend(settings::remove(repo)?);
        trunk::forget(repo)?;
    }
    Ok(lines)
}

/// Whether this clone has neither had `init` nor been given the hooks by a hook manager.
pub fn lacks_hooks(repo: &Repo) -> Result<bool> {
    Ok(!merge_driver::is_configured(repo) && !hooks::is_wired(&Site::of(repo)?)?)
}

/// Puts back shims that a hook manager has pushed aside since `init`. Where none was, it costs four `stat` calls.
pub fn reclaim_hooks(repo: &Repo) -> Result<()> {
    if hooks::is_displaced(repo.common_dir()) {
        hooks::install(&Site::of(repo)?)?;
    }
    Ok(())
}
