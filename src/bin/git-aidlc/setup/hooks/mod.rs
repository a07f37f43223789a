//! Puts the shims where git will run them, beside whatever hooks the project has.

mod handwritten;
mod health;
mod husky;
mod in_place;
mod redirect;
mod shim;

use std::path::PathBuf;

pub use self::health::{examine, is_wired};
pub use self::in_place::is_displaced;
pub use self::shim::GitHook;
use git_aidlc::error::Result;
use git_aidlc::git::disk;
use git_aidlc::model::text;

use super::site::Site;

/// Who owns the folder in which git looks for hooks.
enum FolderOwner {
    /// The folder is this repository's alone, so the shims go into `.git/hooks`.
    Repository,
    /// husky writes its folder anew at each `npm install`. The value is the folder of the project's scripts.
    Husky(String),
    /// This folder is shared with other repositories or is in the project's history, so it is never written to.
    Others(String),
}

impl FolderOwner {
    fn of(site: &Site) -> Result<Self> {
        let default = in_place::folder(site);
        let Some(folder) = redirect::original_hooks_path(site)? else {
            if default.is_symlink() {
                return Ok(Self::Others(default.to_string_lossy().into_owned()));
            }
            return Ok(Self::Repository);
        };
        if site.root.join(&folder) == default && !default.is_symlink() {
            return Ok(Self::Repository);
        }
        match husky::scripts_folder(site, &folder) {
            Some(scripts) => Ok(Self::Husky(scripts)),
            None => Ok(Self::Others(folder)),
        }
    }
}

/// Returns the lines that tell the user what was done.
pub fn install(site: &Site) -> Result<Vec<String>> {
    handwritten::preserving(site, || write_shims(site))
}

fn write_shims(site: &Site) -> Result<Vec<String>> {
    let hooks = GitHook::all_for(site);
    let owner = FolderOwner::of(site)?;
    if !matches!(owner, FolderOwner::Others(_)) {
        redirect::uninstall(site)?;
    }
    let mut lines = vec![format!("Installed the hooks: {}", text::listed(hooks))];
    lines.extend(match owner {
        FolderOwner::Repository => in_place::install(site, hooks)?,
        FolderOwner::Husky(scripts) => husky::install(site, &scripts, hooks)?,
        FolderOwner::Others(folder) => redirect::install(site, &folder, hooks)?,
    });
    for &hook in hooks {
        in_place::remove_displaced_shim(site, hook)?;
    }
    Ok(lines)
}

/// Clears up after every way of installing, since the owner may have changed since.
pub fn uninstall(site: &Site) -> Result<Vec<String>> {
    handwritten::preserving(site, || remove_shims(site))
}

fn remove_shims(site: &Site) -> Result<Vec<String>> {
    let hooks = GitHook::all_for(site);
    let mut lines = vec!["Removed the hooks".to_owned()];
    if let FolderOwner::Husky(scripts) = FolderOwner::of(site)? {
        lines.extend(husky::uninstall(site, &scripts, hooks)?);
    }
    redirect::uninstall(site)?;
    lines.extend(in_place::uninstall(site, hooks)?);
    disk::remove_folder(&private_folder(site))?;
    disk::remove_if_empty(&site.common_dir.join("aidlc"))?;
    Ok(lines)
}

/// This folder holds the shims when `.git/hooks` can't.
fn private_folder(site: &Site) -> PathBuf {
    site.common_dir.join("aidlc").join("hooks")
}
