use clap::Args;

use crate::cli::out;
use crate::error::Result;
use crate::repo::Repo;
use crate::setup;

/// Undo `init` in this clone; whatever is committed stays
#[derive(Args)]
pub struct Uninstall {}

impl Uninstall {
    pub fn run(self) -> Result<()> {
        setup::uninstall(&Repo::discover()?)?.iter().for_each(out::line);
        Ok(())
    }
}
