//! Whether git would run the shims, found without running anyone's hooks.

use std::path::{Path, PathBuf};

use super::shim::{self, Hook};
use super::{Owner, husky, in_place, private_folder, redirect};
use crate::error::Result;
use crate::setup::diagnosis::Diagnosis;
use crate::setup::lines;
use crate::setup::site::Site;
use crate::{disk, text};

const INIT: &str = "run `git aidlc init`";
/// Where a team may have wired the hooks into its manager by hand.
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
    let hooks = Hook::all_for(site);
    let mut idle = Vec::new();
    let mut found = Vec::new();
    for &hook in hooks {
        match shim_behind(site, hook)? {
            Some(shim) => found.extend(other_binary(site, &shim)?),
            None if is_run_by_a_manager(site, hook)? => {}
            None => idle.push(hook),
        }
    }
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
    Ok(shim_behind(site, Hook::PreCommit)?.is_some() || is_run_by_a_manager(site, Hook::PreCommit)?)
}

/// The file that git runs for `hook`, if it would run one.
fn entry(site: &Site, hook: Hook) -> Result<Option<PathBuf>> {
    let folder = site.stored_paths(redirect::HOOKS_PATH)?.pop();
    let folder = folder.map_or_else(|| in_place::folder(site), |folder| site.root.join(folder));
    Ok(Some(folder.join(hook.to_string())).filter(|path| disk::is_executable(path)))
}

fn shim_behind(site: &Site, hook: Hook) -> Result<Option<PathBuf>> {
    let Some(entry) = entry(site, hook)? else { return Ok(None) };
    let shim = match Owner::of(site)? {
        Owner::Repository => in_place::place_of(site, hook)?,
        Owner::Husky(scripts) if husky::hands_over(site, &scripts, hook)? => {
            private_folder(site).join(hook.to_string())
        }
        Owner::Husky(_) | Owner::Others(_) => entry,
    };
    Ok((disk::is_executable(&shim) && shim::is_ours(&shim)?).then_some(shim))
}

fn is_run_by_a_manager(site: &Site, hook: Hook) -> Result<bool> {
    let Some(entry) = entry(site, hook)? else { return Ok(false) };
    let call = format!("aidlc hook {hook}");
    if !in_place::is_a_managers(&entry)? {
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
    let is_this_one = lines::contains(shim, &shim::this_binary(site)?)?;
    Ok((!is_this_one).then(|| Diagnosis::problem("The hooks were installed by another copy of git-aidlc", INIT)))
}

fn remedy(site: &Site) -> Result<&'static str> {
    let lacks_husky = matches!(Owner::of(site)?, Owner::Husky(_)) && entry(site, Hook::PreCommit)?.is_none();
    Ok(if lacks_husky { "run `npx husky`, then `git aidlc init`" } else { INIT })
}

/// Hooks that came to a shared folder after the redirect was written.
fn bypassed(site: &Site) -> Result<Option<Diagnosis>> {
    let Owner::Others(folder) = Owner::of(site)? else { return Ok(None) };
    let private = private_folder(site);
    let mut names = redirect::hook_names_in(site, &folder)?;
    names.retain(|name| private.exists() && !private.join(name).exists());
    let message = format!("These hooks in {} don't run: {}", site.shown(Path::new(&folder)), text::listed(&names));
    Ok((!names.is_empty()).then(|| Diagnosis::problem(message, INIT)))
}
