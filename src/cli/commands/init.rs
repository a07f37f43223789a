use clap::Args;

use crate::cli::out;
use crate::error::Result;
use crate::record::layout::CONFIG;
use crate::repo::Repo;
use crate::setup;

/// Write .aidlc/ if it is absent, and install the git hooks
#[derive(Args)]
pub struct Init {}

impl Init {
    pub fn run(self) -> Result<()> {
        let repo = Repo::discover()?;
        if !repo.exists(CONFIG) {
            repo.write_file(CONFIG, format!("trunk: {}\n", serde_json::Value::from(repo.likely_trunk()?)))?;
        }
        setup::install(repo.root()?)?.iter().for_each(out::line);
        out::next_command("git aidlc keys add");
        Ok(())
    }
}
