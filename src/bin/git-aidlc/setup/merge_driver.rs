//! The state view is generated, so a local merge keeps our side and the next event rewrites it.

use std::path::PathBuf;

use git_aidlc::error::Result;
use git_aidlc::git::Repo;

use super::lines;
use super::site::Site;

const ATTRIBUTE: &str = "aidlc/spaces/*/intents/*/aidlc-state.md merge=aidlc-view";
const DRIVER: &str = "merge.aidlc-view.driver";

pub fn install(site: &Site) -> Result<()> {
    site.repo.set_config(DRIVER, "true")?;
    lines::insert(&attributes(site), ATTRIBUTE)
}

pub fn uninstall(site: &Site) -> Result<()> {
    lines::remove(&attributes(site), ATTRIBUTE)?;
    site.repo.unset_config(DRIVER)
}

/// Costs no process and no file, since the configuration is already read.
pub fn is_configured(repo: &Repo) -> bool {
    repo.config(DRIVER).is_some()
}

pub fn is_installed(site: &Site) -> Result<bool> {
    Ok(site.repo.local_config(DRIVER)?.is_some() && lines::contains(&attributes(site), ATTRIBUTE)?)
}

fn attributes(site: &Site) -> PathBuf {
    site.common_dir.join("info/attributes")
}
