use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::ops::switch;

use crate::cli::open_for_work;
use crate::screens::{out, progress};

/// Go to an intent's branch, fetched ones too
#[derive(Args)]
pub struct Switch {
    /// Its label, folder or id
    intent: String,
    /// Stay on this branch, and make that intent its current one
    #[arg(long)]
    here: bool,
}

impl Switch {
    pub fn run(self) -> Result<()> {
        let mut workspace = open_for_work()?;
        let intent = if self.here {
            switch::switch_here(&mut workspace, &self.intent)?
        } else {
            switch::switch(&mut workspace, &self.intent)?
        };
        out::line(format!("On {}\n{}", workspace.branch_name(), progress::line(&intent)));
        out::next_move(&intent.next_move());
        Ok(())
    }
}
