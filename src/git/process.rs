//! Runs git.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::error::{Context, Error, Result};
use crate::model::names::ObjectId;

pub struct Git {
    command: Command,
    name: String,
    input: Vec<u8>,
}

impl Git {
    pub(super) fn new<A: AsRef<OsStr>>(
        git_dir: &Path,
        root: Option<&Path>,
        arguments: impl IntoIterator<Item = A>,
    ) -> Self {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(root.unwrap_or(git_dir));
        command.stdout(Stdio::piped());
        let mut words = command.get_args().map(OsStr::to_string_lossy);
        let name = words.find(|word| !word.starts_with('-') && !word.contains('=')).unwrap_or_default().into_owned();
        // These may be relative to the directory that we were started in.
        if root.is_none() || std::env::var_os("GIT_DIR").is_some() {
            command.env("GIT_DIR", git_dir).envs(root.map(|root| ("GIT_WORK_TREE", root)));
        }
        Self { command, name, input: Vec::new() }
    }

    /// In a bare repository, with none of the settings of the system, the user or the environment.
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

    pub fn args<A: AsRef<OsStr>>(mut self, arguments: impl IntoIterator<Item = A>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Paths from the top of the working tree, taken literally.
    pub fn paths<P: AsRef<str>>(self, paths: impl IntoIterator<Item = P>) -> Self {
        self.args(["--"]).args(paths.into_iter().map(|path| format!(":(literal){}", path.as_ref())))
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn input(self, input: impl Into<Vec<u8>>) -> Self {
        Self { input: input.into(), ..self }
    }

    /// Sends what git prints somewhere else than to the caller.
    pub(super) fn stdout(mut self, destination: Stdio) -> Self {
        self.command.stdout(destination);
        self
    }

    /// For a command whose exit status is part of its answer.
    pub(super) fn outcome(mut self) -> Result<Output> {
        self.output()
    }

    pub(super) fn into_command(self) -> Command {
        self.command
    }

    fn output(&mut self) -> Result<Output> {
        let stdin = if self.input.is_empty() { Stdio::null() } else { Stdio::piped() };
        let mut child = self.command.stdin(stdin).stderr(Stdio::piped()).spawn().could_not("start git")?;
        let input = &self.input;
        std::thread::scope(|scope| {
            // git may answer before it has read everything. If it stops reading, its exit status says why.
            child.stdin.take().map(|mut stdin| scope.spawn(move || drop(stdin.write_all(input))));
            child.wait_with_output().could_not("wait for git")
        })
    }

    /// What git printed, or its complaint as an error.
    pub fn bytes(mut self) -> Result<Vec<u8>> {
        let output = self.output()?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let said = [output.stdout, output.stderr].concat();
        Err(Error::cannot_run(format!("git {} failed: {}", self.name, String::from_utf8_lossy(&said).trim())))
    }

    pub fn run(self) -> Result<String> {
        self.bytes().map(|bytes| String::from_utf8_lossy(&bytes).trim_end().to_owned())
    }

    pub fn ids(self) -> Result<Vec<ObjectId>> {
        ids(&self.run()?)
    }

    /// For questions to which a failure means "no".
    pub fn ask(mut self) -> Result<Option<String>> {
        let output = self.output()?;
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned()))
    }
}

/// One id to a line, as git lists them.
pub fn ids(listed: &str) -> Result<Vec<ObjectId>> {
    listed.lines().map(|line| line.parse().could_not("read git's list of objects")).collect()
}
