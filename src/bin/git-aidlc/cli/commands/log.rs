use clap::{Args, ValueEnum};
use git_aidlc::error::Result;
use git_aidlc::ops::log;

use crate::cli::Which;
use crate::screens::log::{as_json, as_one_line, as_v1, as_v2};
use crate::screens::out;

/// Print the audit of every clone, merged into one order
#[derive(Args)]
pub struct Log {
    /// Print whole entries in the layout of AI-DLC v2 or v1
    #[arg(long, conflicts_with = "json")]
    layout: Option<Layout>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    V2,
    V1,
}

impl Log {
    pub fn run(self) -> Result<()> {
        let (workspace, intent) = self.which.read()?;
        let lines = log::read_with_private(&workspace, &intent)?;
        if self.json {
            return out::json(&lines.iter().map(as_json).collect::<Vec<_>>());
        }
        let render = match self.layout {
            None => as_one_line,
            Some(Layout::V2) => as_v2,
            Some(Layout::V1) => as_v1,
        };
        out::raw(&lines.iter().map(render).collect::<String>());
        Ok(())
    }
}
