//! Whether git would run the shims, found without running anyone's hooks.

use std::path::{Path, PathBuf};

use git_aidlc::error::Result;
use git_aidlc::git::disk;
use git_aidlc::model::text;

use super::shim::{self, GitHook};
use super::{FolderOwner, husky, in_place, private_folder, redirect};
use crate::setup::diagnosis::Diagnosis;
use crate::setup::lines;
use crate::setup::site::Site;

const INIT: &str = "run `git aidlc init`";
/// In these files, a team may have wired the hooks into its manager by hand.
const MANAGER_FILES: [&str; 6] = [
    ".pre-commit-config.yaml",
    ".pre-commit-config.yml",
    "prek.toml",
    "lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yml",
];

pub fn examine(site: &Site) -> Result<Vec<Diagnosis>> {
    if site.is_set_by_environment(redirect::HOOKS_PATH)? {
        return Ok(vec![Diagnosis::problem(
            "This shell's environment overrides core.hooksPath, so the hooks don't run here",
            "run `unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS`, or commit from another terminal",
        )]);
    }
    let hooks = GitHook::all_for(site);
    let mut idle = Vec::new();
    let mut found = Vec::new();
    for &hook in hooks {
        match shim_behind(site, hook)? {
            Some(shim) => found.extend(other_binary(site, &shim)?),
            None if is_run_by_a_manager(site, hook)? => {}
            None => idle.push(hook),
        }
    }
    // One mention of another copy is enough, however many hooks it installed.
    found.truncate(1);
    if !idle.is_empty() {
        found.push(Diagnosis::problem(format!("These hooks don't run: {}", text::listed(idle)), remedy(site)?));
    }
    found.extend(bypassed(site)?);
    if found.is_empty() {
        found.push(Diagnosis::fine(format!("The hooks run: {}", text::listed(hooks))));
    }
    Ok(found)
}

pub fn is_wired(site: &Site) -> Result<bool> {
    Ok(shim_behind(site, GitHook::PreCommit)?.is_some() || is_run_by_a_manager(site, GitHook::PreCommit)?)
}

/// Returns the file that git runs for `hook`, if it would run one.
fn file_git_runs(site: &Site, hook: GitHook) -> Result<Option<PathBuf>> {
    let folder = match site.stored_paths(redirect::HOOKS_PATH)?.pop() {
        Some(configured) => site.root.join(configured),
        None => in_place::folder(site),
    };
    let file = folder.join(hook.to_string());
    if disk::is_executable(&file) { Ok(Some(file)) } else { Ok(None) }
}

/// Returns our shim for `hook`, if git reaches it, whether directly or through a hook manager.
fn shim_behind(site: &Site, hook: GitHook) -> Result<Option<PathBuf>> {
    let Some(entry) = file_git_runs(site, hook)? else { return Ok(None) };
    let shim = match FolderOwner::of(site)? {
        FolderOwner::Repository => in_place::shim_path(site, hook)?,
        FolderOwner::Husky(scripts) if husky::hands_over(site, &scripts, hook)? => {
            private_folder(site).join(hook.to_string())
        }
        FolderOwner::Husky(_) | FolderOwner::Others(_) => entry,
    };
    if disk::is_executable(&shim) && shim::is_ours(&shim)? { Ok(Some(shim)) } else { Ok(None) }
}

fn is_run_by_a_manager(site: &Site, hook: GitHook) -> Result<bool> {
    let Some(entry) = file_git_runs(site, hook)? else { return Ok(false) };
    let call = format!("aidlc hook {hook}");
    if !in_place::is_manager_script(&entry)? {
        return lines::contains(&entry, &call);
    }
    for file in MANAGER_FILES.map(|name| site.root.join(name)) {
        if lines::contains(&file, &call)? || lines::contains(&file, &format!("aidlc-{hook}"))? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn other_binary(site: &Site, shim: &Path) -> Result<Option<Diagnosis>> {
    if lines::contains(shim, &shim::this_binary(site)?)? {
        return Ok(None);
    }
    Ok(Some(Diagnosis::problem("The hooks were installed by another copy of git-aidlc", INIT)))
}

fn remedy(site: &Site) -> Result<&'static str> {
    let lacks_husky =
        matches!(FolderOwner::of(site)?, FolderOwner::Husky(_)) && file_git_runs(site, GitHook::PreCommit)?.is_none();
    Ok(if lacks_husky { "run `npx husky`, then `git aidlc init`" } else { INIT })
}

/// Finds hooks that came to a shared folder after the redirect was written, and so don't run.
fn bypassed(site: &Site) -> Result<Option<Diagnosis>> {
    let FolderOwner::Others(folder) = FolderOwner::of(site)? else { return Ok(None) };
    let private = private_folder(site);
    let mut names = redirect::hook_names_in(site, &folder)?;
    names.retain(|name| private.exists() && !private.join(name).exists());
    if names.is_empty() {
        return Ok(None);
    }
    let message = format!("These hooks in {} don't run: {}", site.shown(Path::new(&folder)), text::listed(&names));
    Ok(Some(Diagnosis::problem(message, INIT)))
}
