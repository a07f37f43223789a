//! git's settings. Those read through gix are as they were when the repository was opened.

use itertools::Itertools;

use super::Repo;
use crate::error::Result;

/// One value of a setting that names a path.
pub struct ConfigPath {
    pub path: String,
    /// From `git -c` or the environment, so it doesn't last.
    pub is_passing: bool,
}

impl Repo {
    pub fn config(&self, key: &str) -> Option<String> {
        self.inner.config_snapshot().string(key).map(|value| value.to_string())
    }

    pub(super) fn config_flag(&self, key: &str) -> bool {
        self.inner.config_snapshot().boolean(key).unwrap_or(false)
    }

    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        self.git(["config", "--local", key, value]).run().map(drop)
    }

    pub fn unset_config(&self, key: &str) -> Result<()> {
        if self.local_config(key)?.is_some() {
            self.git(["config", "--local", "--unset-all", key]).run()?;
        }
        Ok(())
    }

    /// This repository's own value.
    pub fn local_config(&self, key: &str) -> Result<Option<String>> {
        self.git(["config", "--local", "--get", key]).ask()
    }

    pub fn config_values(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.git(["config", "--get-all", key]).ask()?.unwrap_or_default().lines().map(str::to_owned).collect())
    }

    /// The user's own value, whatever the repository says.
    pub fn global_path(&self, key: &str) -> Result<Option<String>> {
        self.git(["config", "--global", "--includes", "--type=path", key]).ask()
    }

    /// Every value, weakest first.
    pub fn config_paths(&self, key: &str) -> Result<Vec<ConfigPath>> {
        let listed =
            self.git(["config", "-z", "--show-scope", "--type=path", "--get-all", key]).ask()?.unwrap_or_default();
        let values = listed.split('\0').tuples();
        Ok(values.map(|(scope, path)| ConfigPath { path: path.into(), is_passing: scope == "command" }).collect())
    }

    pub fn knows_committer(&self) -> Result<bool> {
        Ok(self.git(["var", "GIT_COMMITTER_IDENT"]).ask()?.is_some())
    }
}
