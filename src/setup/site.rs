//! The repository that is being set up: its folders and its git configuration.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Context, Error, Result};
use crate::text;

pub struct Site {
    /// Where git runs hooks: the top of the working tree, or the bare repository.
    pub root: PathBuf,
    /// The git folder that all worktrees share.
    pub common_dir: PathBuf,
    pub is_bare: bool,
}

impl Site {
    pub fn at(root: &Path) -> Result<Self> {
        let ask = |option| {
            git(root, &["rev-parse", "--path-format=absolute", option])?
                .ok_or_else(|| Error::cannot_run("this is not a git repository").help("run `git init`"))
        };
        Ok(Self {
            root: root.to_owned(),
            common_dir: ask("--git-common-dir")?.trim_end().into(),
            is_bare: ask("--is-bare-repository")?.trim_end() == "true",
        })
    }

    /// Every stored value of a path setting, weakest first. Values from the environment don't last, so don't count.
    pub fn stored_paths(&self, key: &str) -> Result<Vec<String>> {
        let listed = git(&self.root, &["config", "-z", "--show-scope", "--type=path", "--get-all", key])?;
        let listed = listed.unwrap_or_default();
        let fields: Vec<&str> = listed.split('\0').collect();
        Ok(fields.chunks_exact(2).filter(|pair| pair[0] != "command").map(|pair| pair[1].to_owned()).collect())
    }

    pub fn local_setting(&self, key: &str) -> Result<Option<String>> {
        let value = git(&self.root, &["config", "--local", "-z", "--get", key])?;
        Ok(value.map(|value| value.trim_end_matches('\0').to_owned()))
    }

    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        git(&self.root, &["config", "--local", "--replace-all", key, value]).map(drop)
    }

    pub fn unset(&self, key: &str) -> Result<()> {
        if self.local_setting(key)?.is_some() {
            git(&self.root, &["config", "--local", "--unset-all", key])?;
        }
        Ok(())
    }

    pub fn is_committed_with(&self, path: &str, line: &str) -> Result<bool> {
        let has_commits = git(&self.root, &["rev-parse", "--quiet", "--verify", "HEAD"])?.is_some();
        Ok(has_commits && git(&self.root, &["grep", "-qF", "-e", line, "HEAD", "--", path])?.is_some())
    }

    /// `path` as a person would type it at the root.
    pub fn shown(&self, path: &Path) -> String {
        text::printable(&path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy())
    }
}

/// What git printed, or nothing where it answered "no" with status 1.
fn git(folder: &Path, args: &[&str]) -> Result<Option<String>> {
    let output =
        Command::new("git").current_dir(folder).args(args).stdin(Stdio::null()).output().could_not("run git")?;
    match output.status.code() {
        Some(0) => Ok(Some(text::decode(&output.stdout).into_owned())),
        Some(1) => Ok(None),
        _ => {
            Err(Error::cannot_run(format!("`git {}` failed: {}", args.join(" "), text::decode(&output.stderr).trim())))
        }
    }
}
