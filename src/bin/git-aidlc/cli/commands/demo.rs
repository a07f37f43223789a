use clap::Args;
use git_aidlc::error::Result;

use crate::screens::out;
use crate::setup::demo::{self, Shown};

/// Take a tour in a scratch repository, with a throwaway key; nothing of yours is touched
#[derive(Args)]
pub struct Demo {
    /// Leave the scratch repository behind, to look around in
    #[arg(long)]
    keep: bool,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let folder = demo::tour(&print)?;
        if self.keep {
            out::line(format!("\nThe repository is at {}", folder.keep().join(demo::PROJECT).display()));
        }
        out::line("");
        out::next_command("git aidlc init, in a repository of your own");
        Ok(())
    }
}

fn print(shown: Shown<'_>) {
    match shown {
        Shown::Scene(title) => out::row(&[(out::BOLD, &format!("\n{title}"))]),
        Shown::Move { who, what } => out::row(&[(out::DIM, &format!("  {who:<7}")), (out::COMMAND, &what)]),
        Shown::Output(text) => {
            for line in text.lines() {
                out::line(format!("         {line}").trim_end());
            }
        }
    }
}
