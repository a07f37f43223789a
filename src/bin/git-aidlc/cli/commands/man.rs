use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, Command, CommandFactory};
use clap_mangen::roff::{Roff, roman};
use git_aidlc::error::{Context, Result};

use crate::cli::Cli;
use crate::cli::overview::{GROUPS, about};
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
        let written = write_pages(&folder).could_not(format_args!("write the man pages to {}", folder.display()));
        written.map_err(|error| error.help("run `git aidlc man ~/.local/share/man/man1`"))?;
        out::line(format!("Wrote the man pages to {}", folder.display()));
        Ok(())
    }
}

fn write_pages(folder: &Path) -> io::Result<()> {
    let cli = Cli::command().disable_help_subcommand(true);
    std::fs::create_dir_all(folder)?;
    clap_mangen::generate_to(cli.clone(), folder)?;

    // The generated front page has all the commands in one list, so this one takes its place.
    let front = clap_mangen::Man::new(cli.clone());
    let mut page = Vec::new();
    front.render_title(&mut page)?;
    front.render_name_section(&mut page)?;
    front.render_synopsis_section(&mut page)?;
    front.render_description_section(&mut page)?;
    grouped_commands(&cli).to_writer(&mut page)?;
    front.render_options_section(&mut page)?;
    front.render_extra_section(&mut page)?;
    front.render_version_section(&mut page)?;
    std::fs::write(folder.join(front.get_filename()), page)
}

fn grouped_commands(cli: &Command) -> Roff {
    let mut section = Roff::new();
    section.control("SH", ["COMMANDS, BY WHO TYPES THEM"]);
    for group in &GROUPS {
        section.control("SS", [group.heading]);
        for command in group.commands(cli) {
            section.control("TP", []);
            section.text([roman(format!("{cli}-{command}(1)"))]);
            section.text([roman(about(command))]);
        }
    }
    section
}

fn beside_the_program() -> Result<PathBuf> {
    let program = std::env::current_exe().could_not("find this program's path")?;
    Ok(program.ancestors().nth(2).unwrap_or(&program).join("share/man/man1"))
}
