use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::model::names::Label;
use git_aidlc::ops::rename::{self, Renamed};

use crate::cli::{Which, open_for_work};
use crate::screens::out;

/// Move the intent's documents to another folder, where other work has taken theirs
#[derive(Args)]
pub struct Rename {
    /// The label in the new folder's name; by default the intent's own, with its tag
    label: Option<Label>,
    #[command(flatten)]
    which: Which,
}

impl Rename {
    pub fn run(self) -> Result<()> {
        let mut workspace = open_for_work()?;
        let mut intent = workspace.intent(self.which.intent.as_deref())?;
        let Renamed { from, to } = rename::rename(&mut workspace, &mut intent, self.label)?;
        out::line(format!("Moved this intent's documents from {from} to {to}."));
        out::line("Merge or squash this branch: a rebase would replay the commits that wrote to the old folder.");
        out::next_move(&intent.next_move());
        Ok(())
    }
}
