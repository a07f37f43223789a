use std::ffi::OsString;
use std::process::ExitCode;

use clap::Args;
use git_aidlc::error::Result;

use crate::cli::{agent_hook, git_hook};

/// The entry point of git's and coding agents' hooks
#[derive(Args)]
pub struct Hook {
    /// pre-commit, commit-msg, pre-merge-commit, pre-push, pre-receive, or one of those that `harness add` sets up
    name: OsString,
    /// What git or the agent passes to the hook
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Hook {
    /// Reads a hook's command line without clap. It gives nothing for any other command, or for `hook --help`.
    pub fn from_arguments() -> Option<Self> {
        let mut arguments = std::env::args_os().skip(1);
        let command = arguments.next()?;
        let name = arguments.next()?;
        if command != "hook" || name.as_encoded_bytes().starts_with(b"-") {
            return None;
        }
        Some(Self { name, arguments: arguments.collect() })
    }

    pub fn run(self) -> Result<ExitCode> {
        match agent_hook::run(&self.name, &self.arguments) {
            Some(status) => Ok(status),
            None => git_hook::run(&self.name, &self.arguments),
        }
    }
}
