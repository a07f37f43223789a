//! The repository that is being set up: its folders and its git configuration.

use std::path::{Path, PathBuf};

use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::text;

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
        let root = repo.root().ok().map(Path::to_owned);
        Ok(Self { repo, is_bare: root.is_none(), root: root.unwrap_or_else(|| common_dir.clone()), common_dir })
    }

    /// Weakest first. Values from the environment don't last, so they don't count.
    pub fn stored_paths(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.repo.config_paths(key)?.into_iter().filter(|value| !value.is_passing).map(|value| value.path).collect())
    }

    pub fn is_set_by_environment(&self, key: &str) -> Result<bool> {
        Ok(self.repo.config_paths(key)?.iter().any(|value| value.is_passing))
    }

    /// `path` as a person would type it at the root.
    pub fn shown(&self, path: &Path) -> String {
        text::printable(&path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy())
    }
}
