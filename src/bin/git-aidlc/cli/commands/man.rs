use std::path::PathBuf;

use clap::{Args, CommandFactory};
use git_aidlc::error::{Context, Result};

use crate::cli::Cli;
use crate::screens::out;

/// Install the man pages, which `git aidlc --help` shows
#[derive(Args)]
pub struct Man {
    /// Where they go; by default share/man/man1 beside this program's folder, where `man` looks
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let folder = match self.folder {
            Some(folder) => folder,
            None => beside_the_program()?,
        };
        let command = Cli::command().disable_help_subcommand(true);
        let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
        let written = written.could_not(format_args!("write the man pages to {}", folder.display()));
        written.map_err(|error| error.help("run `git aidlc man ~/.local/share/man/man1`"))?;
        out::line(format!("Wrote the man pages to {}", folder.display()));
        Ok(())
    }
}

fn beside_the_program() -> Result<PathBuf> {
    let program = std::env::current_exe().could_not("find this program's path")?;
    Ok(program.ancestors().nth(2).unwrap_or(&program).join("share/man/man1"))
}
