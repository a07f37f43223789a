use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Checkout;
use git_aidlc::model::names::UnitName;
use git_aidlc::model::text;
use git_aidlc::ops::unit::{self, UnitBranch, UnitProgress, UnitSummary};

use crate::cli::Which;
use crate::screens::out;

/// Give a unit its own branch, so that it can be built beside the others; or list the units
#[derive(Args)]
pub struct Unit {
    /// A unit whose dependencies are finished
    name: Option<UnitName>,
    /// Check its branch out in a new working tree beside this one
    #[arg(long, requires = "name")]
    worktree: bool,
    /// Print the list as JSON
    #[arg(long, conflicts_with = "name")]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Unit {
    pub fn run(self) -> Result<()> {
        let Some(name) = &self.name else { return self.list() };
        let (mut workspace, mut intent) = self.which.write()?;
        let checkout = if self.worktree { Checkout::NewWorktree } else { Checkout::ThisTree };
        let UnitBranch { branch, worktree } = unit::go_to_unit(&mut workspace, &mut intent, name, checkout)?;
        out::line(format!("{name} is built on {branch}. Merge that branch back when the unit is finished."));
        out::next_command_in(worktree.as_deref(), "git aidlc next");
        Ok(())
    }

    fn list(&self) -> Result<()> {
        let (_, intent) = self.which.read()?;
        if self.json {
            return out::json(&intent.state.units);
        }
        let units = unit::list(&intent.state);
        if units.is_empty() {
            out::line("This intent has no units yet.");
        }
        for unit in &units {
            out::line(line(unit));
        }
        Ok(())
    }
}

fn line(unit: &UnitSummary) -> String {
    let progress = match &unit.progress {
        UnitProgress::Finished => "finished".into(),
        UnitProgress::Stale => "stale".into(),
        UnitProgress::At(stage) => format!("at {stage}"),
        UnitProgress::NotReached => "not reached".into(),
        UnitProgress::After(others) => format!("after {}", text::listed(others)),
    };
    match &unit.branch {
        Some(branch) => format!("{}: {progress}, on {branch}", unit.name),
        None => format!("{}: {progress}", unit.name),
    }
}
