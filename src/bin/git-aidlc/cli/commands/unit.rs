use clap::Args;
use git_aidlc::error::Result;
use git_aidlc::git::Checkout;
use git_aidlc::model::engine::{Mark, State};
use git_aidlc::model::names::UnitName;
use git_aidlc::model::text;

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
        let Some(unit) = self.name else {
            let (_, intent) = self.which.read()?;
            return if self.json { out::json(&intent.state.units) } else { list(&intent.state) };
        };
        let (mut workspace, mut intent) = self.which.write()?;
        let checkout = if self.worktree { Checkout::NewWorktree } else { Checkout::ThisTree };
        let (branch, folder) = workspace.go_to_unit(&mut intent, &unit, checkout)?;
        out::line(format!("{unit} is built on {branch}. Merge that branch back when the unit is finished."));
        out::next_command_in(folder.as_deref(), "git aidlc next");
        Ok(())
    }
}

fn list(state: &State) -> Result<()> {
    let workable: Vec<_> = state.workable().map(|(_, at)| at).collect();
    for unit in &state.units {
        let standing = match workable.iter().find(|at| at.unit.as_ref() == Some(&unit.name)) {
            _ if state.is_unit_finished(&unit.name) => "finished".into(),
            _ if is_stale(state, &unit.name) => "stale".into(),
            Some(at) => format!("at {}", at.stage),
            None if unit.depends_on.is_empty() => "not reached".into(),
            None => format!("after {}", text::listed(&unit.depends_on)),
        };
        let branch = state.open_unit_branch(&unit.name).map(|branch| format!(", on {branch}"));
        out::line(format!("{}: {standing}{}", unit.name, branch.unwrap_or_default()));
    }
    if state.units.is_empty() {
        out::line("This intent has no units yet.");
    }
    Ok(())
}

fn is_stale(state: &State, unit: &UnitName) -> bool {
    state.visited().any(|(_, at, progress)| at.unit.as_ref() == Some(unit) && progress.mark == Mark::Stale)
}
