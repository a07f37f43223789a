use clap::{Args, CommandFactory, ValueEnum};
use git_aidlc::error::Result;
use git_aidlc::model::text;

use crate::cli::Cli;
use crate::screens::out;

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
        // A bridge leads from `git aidlc` to the completions of `git-aidlc`; zsh has its own.
        let (shell, name, bridge) = match self.shell {
            // The bash generator loses the subcommands of a program with a hyphen in its name.
            Shell::Bash => (clap_complete::Shell::Bash, "gitaidlc", include_str!("completions.bash")),
            Shell::Zsh => (clap_complete::Shell::Zsh, "git-aidlc", ""),
            Shell::Fish => (clap_complete::Shell::Fish, "git-aidlc", include_str!("completions.fish")),
        };
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
        out::raw(&(text::decode(&script) + bridge));
        Ok(())
    }
}
