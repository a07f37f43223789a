//! Sets a clone up, and takes the set-up away again.

pub mod ci;
mod files;
mod hooks;
mod merge_driver;
mod site;

use std::path::Path;

use crate::error::Result;
use site::Site;

/// Installs the hooks and the state view's merge driver. Returns lines for the person.
pub fn install(root: &Path) -> Result<Vec<String>> {
    let site = Site::at(root)?;
    let lines = hooks::install(&site)?;
    if !site.is_bare {
        merge_driver::install(&site)?;
    }
    Ok(lines)
}

/// Undoes [`install`]. Returns lines for the person.
pub fn uninstall(root: &Path) -> Result<Vec<String>> {
    let site = Site::at(root)?;
    let lines = hooks::uninstall(&site)?;
    merge_driver::uninstall(&site)?;
    Ok(lines)
}
