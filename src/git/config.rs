//! git's settings. Those read through gix are as they were when the repository was opened.

use itertools::Itertools;

use super::Repo;
use crate::error::Result;

/// One value of a setting that names a path.
pub struct ConfigPath {
    pub path: String,
    /// Such a value comes from `git -c` or the environment, and lasts for one command.
    pub is_temporary: bool,
}

impl Repo {
    pub fn config(&self, key: &str) -> Option<String> {
        self.inner.config_snapshot().string(key).map(|value| value.to_string())
    }

    pub(super) fn config_flag(&self, key: &str) -> bool {
        self.inner.config_snapshot().boolean(key).unwrap_or(false)
    }

    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        self.git(["config", "--local", key, value]).run()
    }

    pub fn unset_config(&self, key: &str) -> Result<()> {
        if self.local_config(key)?.is_some() {
            self.git(["config", "--local", "--unset-all", key]).run()?;
        }
        Ok(())
    }

    /// Reads the value in this repository's own settings, as they are now.
    pub fn local_config(&self, key: &str) -> Result<Option<String>> {
        self.git(["config", "--local", "--get", key]).ask()
    }

    pub(crate) fn config_values(&self, key: &str) -> Result<Vec<String>> {
        let Some(listed) = self.git(["config", "--get-all", key]).ask()? else { return Ok(Vec::new()) };
        Ok(listed.lines().map(str::to_owned).collect())
    }

    /// Reads the user's own value, whatever the repository says.
    pub(crate) fn global_path(&self, key: &str) -> Result<Option<String>> {
        // With no home there are no such settings, and git would fail. Git for Windows finds a home by itself.
        let has_home = ["HOME", "GIT_CONFIG_GLOBAL"].iter().any(|name| std::env::var_os(name).is_some());
        if cfg!(unix) && !has_home {
            return Ok(None);
        }
        self.git(["config", "--global", "--includes", "--type=path", key]).ask()
    }

    /// Reads the value that git would use if this repository had no settings of its own.
    pub fn users_config(&self, key: &str) -> Result<Option<String>> {
        let git = self.git(["config", "-z", "--show-scope", "--get-all", key]);
        let Some(listed) = git.ask()? else { return Ok(None) };
        let mut strongest = None;
        for (scope, value) in listed.split('\0').tuples() {
            if matches!(scope, "system" | "global" | "command") {
                strongest = Some(value.to_owned());
            }
        }
        Ok(strongest)
    }

    /// Lists every value of the setting, the weakest first.
    pub fn config_paths(&self, key: &str) -> Result<Vec<ConfigPath>> {
        let git = self.git(["config", "-z", "--show-scope", "--type=path", "--get-all", key]);
        let Some(listed) = git.ask()? else { return Ok(Vec::new()) };
        let values = listed.split('\0').tuples();
        Ok(values.map(|(scope, path)| ConfigPath { path: path.into(), is_temporary: scope == "command" }).collect())
    }

    pub fn knows_committer(&self) -> Result<bool> {
        Ok(self.git(["var", "GIT_COMMITTER_IDENT"]).output()?.status.success())
    }
}
