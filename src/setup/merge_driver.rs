//! The state view is generated, so a local merge keeps our side and the next event rewrites it.

use std::path::PathBuf;

use super::files;
use super::site::Site;
use crate::error::Result;

const ATTRIBUTE: &str = "aidlc/spaces/*/intents/*/aidlc-state.md merge=aidlc-view";
const DRIVER: &str = "merge.aidlc-view.driver";

pub fn install(site: &Site) -> Result<()> {
    site.set(DRIVER, "true")?;
    files::insert_line(&attributes(site), ATTRIBUTE)
}

pub fn uninstall(site: &Site) -> Result<()> {
    files::remove_line(&attributes(site), ATTRIBUTE)?;
    site.unset(DRIVER)
}

pub fn is_installed(site: &Site) -> Result<bool> {
    Ok(site.local_setting(DRIVER)?.is_some() && files::contains(&attributes(site), ATTRIBUTE)?)
}

fn attributes(site: &Site) -> PathBuf {
    site.common_dir.join("info/attributes")
}
