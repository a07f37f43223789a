//! Shims under husky 9.
//!
//! Only the project's own scripts outlast `npm install`, so each gets a first line that hands over to this clone's
//! shim. The shim runs the rest of the script, then git-aidlc. In a clone with no shim the line does nothing.

use std::path::Path;

use bstr::ByteSlice;
use git_aidlc::error::{Error, Result};
use git_aidlc::git::disk;
use git_aidlc::model::limits::CONFIGURATION;

use super::private_folder;
use super::shim::{self, ChainedHook, GitHook};
use crate::setup::lines;
use crate::setup::site::Site;

const HANDOVER: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/hooks/husky.sh")).trim_ascii_end();

/// Returns the folder of the project's scripts, if `hooks_path` is the one that husky generates inside it.
pub fn scripts_folder(site: &Site, hooks_path: &str) -> Option<String> {
    let scripts = hooks_path.strip_suffix("/_")?;
    // A folder that can't be resolved is not taken for husky's, and so is never written to.
    let resolved = site.root.join(scripts).canonicalize().ok()?;
    let root = site.root.canonicalize().ok()?;
    if resolved.starts_with(root) { Some(scripts.to_owned()) } else { None }
}

pub fn install(site: &Site, scripts: &str, hooks: &[GitHook]) -> Result<Vec<String>> {
    for &hook in hooks {
        let script = Path::new(scripts).join(hook.to_string());
        require_inside_project(site, &script)?;
        let theirs = ChainedHook {
            path: shim::shell_word(&script)?,
            when: r#"[ -f "$theirs" ]"#.into(),
            run: r#"AIDLC_CHAINED=1 sh -e "$theirs""#,
        };
        disk::write_script(&private_folder(site).join(hook.to_string()), &shim::script(site, hook, Some(&theirs))?)?;
        lines::insert(&site.root.join(script), HANDOVER)?;
    }
    Ok(vec![format!("husky runs them through one line in each script in {}", site.shown(Path::new(scripts)))])
}

/// A cloned repository could otherwise aim our line at any file of the user's.
fn require_inside_project(site: &Site, script: &Path) -> Result<()> {
    let path = site.root.join(script);
    if !path.is_symlink() || fs_err::canonicalize(path)?.starts_with(fs_err::canonicalize(&site.root)?) {
        return Ok(());
    }
    Err(Error::refused(format!("a symbolic link leads {} out of the repository", site.shown(script)))
        .help("replace the link with a script that runs that file, then run the command again"))
}

pub fn hands_over(site: &Site, scripts: &str, hook: GitHook) -> Result<bool> {
    lines::contains(&site.root.join(scripts).join(hook.to_string()), HANDOVER)
}

/// A committed line stays, since other clones rely on it.
pub fn uninstall(site: &Site, scripts: &str, hooks: &[GitHook]) -> Result<Option<String>> {
    let folder = fs_err::canonicalize(site.root.join(scripts))?;
    let committed = site.repo.committed()?;
    let mut note = None;
    for hook in hooks {
        if !hands_over(site, scripts, *hook)? {
            continue;
        }
        let script = site.repo.relative_path(&lines::behind_link(&folder.join(hook.to_string()))?)?;
        if committed.read(&script, CONFIGURATION)?.is_some_and(|content| content.contains_str(HANDOVER)) {
            note = Some(format!("The lines committed in {} stay, and do nothing here", site.shown(Path::new(scripts))));
        } else {
            lines::remove(&site.root.join(script), HANDOVER)?;
        }
    }
    Ok(note)
}
