//! Puts the shims where git will run them, beside whatever hooks the project has.

mod health;
mod husky;
mod in_place;
mod redirect;
mod shim;

use std::path::PathBuf;

pub use self::health::{examine, is_wired};
pub use self::in_place::is_displaced;
pub use self::shim::Hook;
use super::site::Site;
use crate::error::Result;
use crate::{disk, text};

/// Who owns the folder in which git looks for hooks.
enum Owner {
    /// This repository alone: the shims go into `.git/hooks`.
    Repository,
    /// husky, which writes its folder anew at each `npm install`. Holds the folder of the project's scripts.
    Husky(String),
    /// Other repositories or the project's history, so the folder is never written to.
    Others(String),
}

impl Owner {
    fn of(site: &Site) -> Result<Self> {
        let default = in_place::folder(site);
        let Some(folder) = redirect::original_hooks_path(site)? else {
            let is_linked = default.is_symlink();
            return Ok(if is_linked { Self::Others(default.to_string_lossy().into_owned()) } else { Self::Repository });
        };
        if site.root.join(&folder) == default && !default.is_symlink() {
            return Ok(Self::Repository);
        }
        Ok(husky::scripts_folder(site, &folder).map_or(Self::Others(folder), Self::Husky))
    }
}

pub fn install(site: &Site) -> Result<Vec<String>> {
    let hooks = Hook::all_for(site);
    let owner = Owner::of(site)?;
    if !matches!(owner, Owner::Others(_)) {
        redirect::uninstall(site)?;
    }
    let mut lines = vec![format!("Installed the hooks: {}", text::listed(hooks))];
    lines.extend(match owner {
        Owner::Repository => in_place::install(site, hooks)?,
        Owner::Husky(scripts) => husky::install(site, &scripts, hooks)?,
        Owner::Others(folder) => redirect::install(site, &folder, hooks)?,
    });
    hooks.iter().try_for_each(|hook| in_place::remove_displaced_shim(site, *hook))?;
    Ok(lines)
}

/// Clears up after every way of installing, since the owner may have changed since.
pub fn uninstall(site: &Site) -> Result<Vec<String>> {
    let hooks = Hook::all_for(site);
    let mut lines = vec!["Removed the hooks".to_owned()];
    if let Owner::Husky(scripts) = Owner::of(site)? {
        lines.extend(husky::uninstall(site, &scripts, hooks)?);
    }
    redirect::uninstall(site)?;
    lines.extend(in_place::uninstall(site, hooks)?);
    disk::remove_folder(&private_folder(site))?;
    disk::remove_if_empty(&site.common_dir.join("aidlc"))?;
    Ok(lines)
}

/// Holds the shims when `.git/hooks` can't.
fn private_folder(site: &Site) -> PathBuf {
    site.common_dir.join("aidlc").join("hooks")
}
