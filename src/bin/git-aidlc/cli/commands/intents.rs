use clap::Args;
use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::ops::intents;

use crate::screens::{self, out};

/// List the intents on every local or fetched branch, and what waits for you there
#[derive(Args)]
pub struct Intents {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Intents {
    pub fn run(self) -> Result<()> {
        let listed = intents::list(&Workspace::open()?)?;
        if self.json {
            return out::json(&listed.iter().map(screens::intents::as_json).collect::<Vec<_>>());
        }
        screens::intents::show(&listed);
        Ok(())
    }
}
