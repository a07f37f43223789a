//! Shims in front of a hooks folder that isn't this repository's to change.
//!
//! The repository's own `core.hooksPath` points at a private folder, whose scripts run the original hooks from where
//! they are. A hook of an everyday command gets a script only if it exists, because each one costs git a process.

use std::path::Path;

use git_aidlc::error::Result;
use git_aidlc::git::disk;

use super::private_folder;
use super::shim::{self, ChainedHook, GitHook};
use crate::setup::site::Site;

pub const HOOKS_PATH: &str = "core.hooksPath";
/// This key keeps the repository's own earlier value, if it had one.
const PREVIOUS: &str = "aidlc.previousHooksPath";
/// These hooks can refuse something, and no commit waits for them. They are always forwarded, so a team that adds
/// one later doesn't lose it.
const RARE_CHECKS: [&str; 5] = ["applypatch-msg", "pre-applypatch", "pre-rebase", "sendemail-validate", "update"];

/// Returns `core.hooksPath` as it would be without the redirect.
pub fn original_hooks_path(site: &Site) -> Result<Option<String>> {
    let mut values = site.stored_paths(HOOKS_PATH)?;
    if values.pop_if(|value| is_redirect(value)).is_some() {
        values.extend(site.stored_paths(PREVIOUS)?);
    }
    Ok(values.pop())
}

/// Goes by the ending, so that it still holds after the repository has moved.
fn is_redirect(value: &str) -> bool {
    Path::new(value).ends_with("aidlc/hooks")
}

/// An empty `original` means that the user had turned hooks off, so there are none to run first.
pub fn install(site: &Site, original: &str, hooks: &[GitHook]) -> Result<Vec<String>> {
    let private = private_folder(site);
    for script in disk::entries(&private)? {
        if shim::is_ours(&script)? {
            disk::remove(&script)?;
        }
    }
    let mut forwarded = hook_names_in(site, original)?;
    if !original.is_empty() {
        forwarded.extend(RARE_CHECKS.map(String::from));
    }
    for name in forwarded {
        disk::write_script(&private.join(&name), &shim::forwarder(&Path::new(original).join(&name))?)?;
    }
    for &hook in hooks {
        let theirs = ChainedHook::program(shim::shell_word(&Path::new(original).join(hook.to_string()))?);
        let theirs = if original.is_empty() { None } else { Some(&theirs) };
        disk::write_script(&private.join(hook.to_string()), &shim::script(site, hook, theirs)?)?;
    }
    match site.repo.local_config(HOOKS_PATH)? {
        Some(value) if is_redirect(&value) => {}
        Some(value) => site.repo.set_config(PREVIOUS, &value)?,
        None => site.repo.unset_config(PREVIOUS)?,
    }
    site.repo.set_config(HOOKS_PATH, &private.to_string_lossy())?;
    Ok(vec![
        format!("The hooks in {} are unchanged and run first", site.shown(Path::new(original))),
        "After adding a new kind of hook there, run `git aidlc init` again".to_owned(),
    ])
}

pub fn uninstall(site: &Site) -> Result<()> {
    if site.repo.local_config(HOOKS_PATH)?.is_some_and(|value| is_redirect(&value)) {
        match site.repo.local_config(PREVIOUS)? {
            Some(previous) => site.repo.set_config(HOOKS_PATH, &previous)?,
            None => site.repo.unset_config(HOOKS_PATH)?,
        }
    }
    site.repo.unset_config(PREVIOUS)
}

/// No hook's name has a dot, which leaves out samples and most helpers.
pub fn hook_names_in(site: &Site, folder: &str) -> Result<Vec<String>> {
    if folder.is_empty() {
        return Ok(Vec::new());
    }
    let entries = disk::entries(&site.root.join(folder))?;
    let names = entries.iter().filter(|path| path.is_file()).filter_map(|path| path.file_name()?.to_str());
    Ok(names.filter(|name| !name.contains('.')).map(str::to_owned).collect())
}
