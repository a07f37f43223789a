use clap::{Args, CommandFactory, ValueEnum};

use crate::cli::{Cli, out};
use crate::error::Result;
use crate::text;

/// zsh and fish hand `git aidlc` over to the completion of `git-aidlc` by themselves.
const BASH_BRIDGE: &str = include_str!("completions.bash");

/// Print a shell's completions, for both `git aidlc` and `git-aidlc`
#[derive(Args)]
pub struct Completions {
    /// The shell that will read them
    shell: Shell,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let (shell, bridge) = match self.shell {
            Shell::Bash => (clap_complete::Shell::Bash, BASH_BRIDGE),
            Shell::Zsh => (clap_complete::Shell::Zsh, ""),
            Shell::Fish => (clap_complete::Shell::Fish, ""),
        };
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "git-aidlc", &mut script);
        out::raw(&(text::decode(&script) + bridge));
        Ok(())
    }
}
