//! The repository that is being set up: its folders and its git configuration.

use std::path::{Path, PathBuf};

use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::text;

/// A clone, or a server's bare repository, in which hooks are installed.
pub struct Site<'a> {
    pub repo: &'a Repo,
    /// Where git runs hooks: the top of the working tree, or the bare repository.
    pub root: PathBuf,
    /// The git folder that all worktrees share.
    pub common_dir: PathBuf,
    pub is_bare: bool,
}

impl<'a> Site<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let common_dir = repo.real_common_dir()?;
        let is_bare = !repo.has_working_tree();
        let root = if is_bare { common_dir.clone() } else { repo.root()?.to_owned() };
        Ok(Self { repo, root, common_dir, is_bare })
    }

    /// Lists the setting's values, the weakest first. Values from the environment don't last, so they don't count.
    pub fn stored_paths(&self, key: &str) -> Result<Vec<String>> {
        Ok(self
            .repo
            .config_paths(key)?
            .into_iter()
            .filter(|value| !value.is_temporary)
            .map(|value| value.path)
            .collect())
    }

    pub fn is_set_by_environment(&self, key: &str) -> Result<bool> {
        Ok(self.repo.config_paths(key)?.iter().any(|value| value.is_temporary))
    }

    /// `path` as a person would type it at the root.
    pub fn shown(&self, path: &Path) -> String {
        text::printable(&path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy())
    }
}
