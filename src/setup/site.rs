//! The repository that is being set up: its folders and its git configuration.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::repo::Repo;
use crate::text;

pub struct Site<'a> {
    repo: &'a Repo,
    /// Where git runs hooks: the top of the working tree, or the bare repository.
    pub root: PathBuf,
    /// The git folder that all worktrees share.
    pub common_dir: PathBuf,
    pub is_bare: bool,
}

impl<'a> Site<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let common_dir: PathBuf = repo.git(["rev-parse", "--path-format=absolute", "--git-common-dir"]).run()?.into();
        let root = repo.root().ok().map(Path::to_owned);
        Ok(Self { repo, is_bare: root.is_none(), root: root.unwrap_or_else(|| common_dir.clone()), common_dir })
    }

    /// Each value of a path setting with its scope, weakest first.
    fn scoped_paths(&self, key: &str) -> Result<Vec<(String, String)>> {
        let listed = self.repo.git(["config", "-z", "--show-scope", "--type=path", "--get-all", key]).ask()?;
        let listed = listed.unwrap_or_default();
        let fields: Vec<&str> = listed.split('\0').collect();
        Ok(fields.chunks_exact(2).map(|pair| (pair[0].to_owned(), pair[1].to_owned())).collect())
    }

    /// Weakest first. Values from the environment don't last, so they don't count.
    pub fn stored_paths(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.scoped_paths(key)?.into_iter().filter(|(scope, _)| scope != "command").map(|(_, path)| path).collect())
    }

    pub fn is_set_by_environment(&self, key: &str) -> Result<bool> {
        Ok(self.scoped_paths(key)?.iter().any(|(scope, _)| scope == "command"))
    }

    pub fn local_setting(&self, key: &str) -> Result<Option<String>> {
        self.repo.git(["config", "--local", "--get", key]).ask()
    }

    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        self.repo.set_config(key, value)
    }

    pub fn unset(&self, key: &str) -> Result<()> {
        if self.local_setting(key)?.is_some() {
            self.repo.git(["config", "--local", "--unset-all", key]).run()?;
        }
        Ok(())
    }

    pub fn is_committed_with(&self, path: &str, line: &str) -> Result<bool> {
        Ok(self.repo.git(["grep", "-qF", "-e", line, "HEAD"]).paths([path]).ask()?.is_some())
    }

    /// `path` as a person would type it at the root.
    pub fn shown(&self, path: &Path) -> String {
        text::printable(&path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy())
    }
}
