//! Runs git.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitStatus, Output, Stdio};

use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;

/// One run of git that is being prepared.
pub(super) struct Git {
    command: Command,
    input: Vec<u8>,
}

impl Git {
    /// Runs at `root`, the top of the working tree, or in `git_dir` where there is none.
    pub(super) fn new<A: AsRef<OsStr>>(
        git_dir: &Path,
        root: Option<&Path>,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(root.unwrap_or(git_dir)).stdout(Stdio::piped());
        // Inherited values may be relative to the folder that we were started in, so they are given in full.
        if root.is_none() || std::env::var_os("GIT_DIR").is_some() {
            command.env("GIT_DIR", git_dir);
            if let Some(root) = root {
                command.env("GIT_WORK_TREE", root);
            }
        }
        Self { command, input: Vec::new() }
    }

    /// Runs in a bare repository, with none of the settings of the system, the user or the environment.
    pub(super) fn isolated<A: AsRef<OsStr>>(git_dir: &Path, arguments: impl IntoIterator<Item = A>) -> Self {
        let mut git = Self::new(git_dir, None, arguments);
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().to_ascii_uppercase().starts_with(b"GIT_") {
                git.command.env_remove(name);
            }
        }
        git.env("GIT_DIR", ".")
            .env("GIT_CONFIG_GLOBAL", "no-settings")
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_ATTR_NOSYSTEM", "1")
    }

    pub(super) fn args<A: AsRef<OsStr>>(mut self, arguments: impl IntoIterator<Item = A>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Adds paths that start at the top of the working tree. No character in them is a wildcard.
    pub(super) fn paths<P: AsRef<str>>(self, paths: impl IntoIterator<Item = P>) -> Self {
        self.args(["--"]).args(paths.into_iter().map(|path| format!(":(literal){}", path.as_ref())))
    }

    pub(super) fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub(super) fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    /// Throws away what git prints, for a command that is run only for its effect.
    pub(super) fn discard_output(mut self) -> Self {
        self.command.stdout(Stdio::null());
        self
    }

    /// Hands the command to a caller that talks to git while it runs.
    pub(super) fn into_command(self) -> Command {
        self.command
    }

    /// Runs git, and leaves it to the caller to judge the exit status.
    pub(super) fn output(&mut self) -> Result<Output> {
        let stdin = if self.input.is_empty() { Stdio::null() } else { Stdio::piped() };
        let mut child = self.command.stdin(stdin).stderr(Stdio::piped()).spawn().could_not("start git")?;
        let input = &self.input;
        let output = std::thread::scope(|scope| {
            // git may answer before it has read everything, so another thread writes.
            if let Some(mut stdin) = child.stdin.take() {
                scope.spawn(move || {
                    // If git stops reading, its exit status says why.
                    let _ = stdin.write_all(input);
                });
            }
            child.wait_with_output().could_not("wait for git")
        })?;
        log_exit(&self.subcommand(), output.status);
        Ok(output)
    }

    /// Returns what git printed. If it fails, its complaint is the error.
    pub(super) fn bytes(mut self) -> Result<Vec<u8>> {
        let output = self.output()?;
        if !output.status.success() {
            return Err(self.failure(output));
        }
        Ok(output.stdout)
    }

    /// Returns what git printed, without the last line end.
    pub(super) fn text(self) -> Result<String> {
        Ok(trimmed(&self.bytes()?))
    }

    pub(super) fn run(self) -> Result<()> {
        self.bytes()?;
        Ok(())
    }

    pub(super) fn ids(self) -> Result<Vec<ObjectId>> {
        parse_ids(&self.text()?)
    }

    /// Runs a command that exits with 1 where it finds nothing. Any other failure is an error, and not a "no".
    pub(super) fn ask(mut self) -> Result<Option<String>> {
        let output = self.output()?;
        match output.status.code() {
            Some(0) => Ok(Some(trimmed(&output.stdout))),
            Some(1) => Ok(None),
            _ => Err(self.failure(output)),
        }
    }

    fn failure(&self, output: Output) -> Error {
        let said = [output.stdout, output.stderr].concat();
        Error::cannot_run(format!("git {} failed: {}", self.subcommand(), String::from_utf8_lossy(&said).trim()))
    }

    /// Finds the first argument that is neither an option nor the setting after `-c`.
    fn subcommand(&self) -> Cow<'_, str> {
        let mut words = self.command.get_args().map(OsStr::to_string_lossy);
        words.find(|word| !word.starts_with('-') && !word.contains('=')).unwrap_or_default()
    }
}

/// Logs the end of a git process. Its arguments stay out, since messages, branch names and a record's paths all
/// hold a person's words.
pub(super) fn log_exit(subcommand: &str, status: ExitStatus) {
    tracing::debug!(subcommand, %status, "ran git");
}

fn trimmed(printed: &[u8]) -> String {
    String::from_utf8_lossy(printed).trim_end().to_owned()
}

/// Reads one id from each line, as git lists them.
pub(super) fn parse_ids(listed: &str) -> Result<Vec<ObjectId>> {
    listed.lines().map(|line| line.parse().could_not("read git's list of objects")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_finding_nothing_is_a_no() {
        let folder = tempfile::tempdir().unwrap();
        let ask = |settings: &str| {
            std::fs::write(folder.path().join("settings"), settings).unwrap();
            Git::isolated(folder.path(), ["config", "--file", "settings", "--get", "a.b"]).ask()
        };
        assert_eq!(ask("[a]\nb = c\n").unwrap().as_deref(), Some("c"));
        assert_eq!(ask("[a]\n").unwrap(), None);
        assert!(ask("[a\n").unwrap_err().to_string().starts_with("git config failed"));
    }
}
