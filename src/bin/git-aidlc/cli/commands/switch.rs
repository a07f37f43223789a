use clap::Args;
use git_aidlc::error::{Error, Result};
use git_aidlc::store::registry;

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
        let record = registry::find(&workspace, &self.intent)?.record;
        let intent = match self.here {
            true if !workspace.holds(&record)? => {
                return Err(Error::refused(format!("this branch doesn't hold {record}")).help("leave out --here"));
            }
            true => workspace.settle_on(&record)?,
            false => workspace.go_to(&record)?,
        };
        out::line(format!("On {}\n{}", workspace.branch_name(), progress::line(&intent)));
        out::next_move(&intent.next_move());
        Ok(())
    }
}
