//! A unit's own branch.

use std::path::PathBuf;

use crate::error::Result;
use crate::git::{BranchRef, Checkout};
use crate::model::engine::{Action, Mark, State};
use crate::model::names::{Branch, Slug, UnitName};
use crate::store::{Draft, Intent, Workspace, record_files};

/// git renames a branch's settings along with the branch, so the unit stays with it.
fn unit_key(branch: &Branch) -> String {
    format!("branch.{branch}.aidlcUnit")
}

impl Workspace {
    /// The unit that is built on `branch`.
    pub fn unit_on(&self, branch: &Branch, state: &State) -> Option<UnitName> {
        let renamed = || {
            let unit = self.repo.config(&unit_key(branch))?.parse().ok()?;
            let is_this_intents = self.tied_record(branch).as_ref() == Some(&state.route.record);
            (is_this_intents && state.unit(&unit).is_some()).then_some(unit)
        };
        state.unit_of_branch(branch).cloned().or_else(renamed)
    }

    /// Finds a local or fetched copy of `branch` in which the unit is finished.
    pub fn finished_copy(&self, intent: &Intent, unit: &UnitName, branch: &Branch) -> Result<Option<BranchRef>> {
        for (found, tip) in self.repo.branches()?.into_iter().filter(|(found, _)| found.branch == *branch) {
            let (_, state) = record_files::folded(self.repo.snapshot_at(tip)?, &intent.record)?;
            if state.is_some_and(|state| state.is_unit_finished(unit)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// Says where a unit is built.
pub struct UnitBranch {
    /// The unit has this branch to itself.
    pub branch: Branch,
    /// That is checked out in this working tree, where it isn't in the one at hand.
    pub worktree: Option<PathBuf>,
}

/// Gives the unit a branch, unless it has one, and checks that out.
pub fn go_to_unit(
    workspace: &mut Workspace,
    intent: &mut Intent,
    unit: &UnitName,
    checkout: Checkout,
) -> Result<UnitBranch> {
    let branch = match intent.state.unit_branches.get(unit) {
        Some(branch) => branch.clone(),
        None => {
            let branch = Branch::new(format!("{}-{unit}", intent.record.branch()));
            workspace.record(intent, Draft::new(Action::StartUnit { unit: unit.clone(), branch: branch.clone() }))?;
            branch
        }
    };
    let repo = &workspace.repo;
    let branches = repo.own_branches()?;
    for (found, _) in &branches {
        if found.remote.is_none() && workspace.unit_on(&found.branch, &intent.state).as_ref() == Some(unit) {
            let worktree = check_out_existing(workspace, &found.branch, checkout)?;
            workspace.tie(&found.branch, &intent.record)?;
            return Ok(UnitBranch { branch: found.branch.clone(), worktree });
        }
    }
    let worktree = match branches.iter().find(|(found, _)| found.remote.is_some() && found.branch == branch) {
        Some((fetched, tip)) => {
            let worktree = repo.branch_off(&branch, *tip, checkout)?;
            repo.set_upstream(fetched)?;
            worktree
        }
        None => repo.branch_off(&branch, workspace.head.id, checkout)?,
    };
    workspace.tie(&branch, &intent.record)?;
    repo.set_config(&unit_key(&branch), unit.as_str())?;
    Ok(UnitBranch { branch, worktree })
}

/// Returns the working tree that has the branch afterwards, if that is another than this one.
fn check_out_existing(workspace: &Workspace, branch: &Branch, checkout: Checkout) -> Result<Option<PathBuf>> {
    if let Some(folder) = workspace.repo.other_worktree_on(branch)?
        && folder.is_dir()
    {
        return Ok(Some(folder));
    }
    if matches!(checkout, Checkout::NewWorktree) && !workspace.is_on(branch) {
        return Ok(Some(workspace.repo.check_out_beside(branch)?));
    }
    workspace.repo.switch(branch)?;
    Ok(None)
}

/// Says how one unit stands.
pub struct UnitSummary {
    /// This is the unit's name.
    pub name: UnitName,
    /// This says how far it has come.
    pub progress: UnitProgress,
    /// It is being built on this branch.
    pub branch: Option<Branch>,
}

/// Says how far a unit has come.
pub enum UnitProgress {
    /// All its stages are passed.
    Finished,
    /// The inputs of a stage that it passed have changed since.
    Stale,
    /// It can be worked on, at this stage.
    At(Slug),
    /// The intent hasn't come as far as this unit.
    NotReached,
    /// It comes after these units.
    After(Vec<UnitName>),
}

/// Lists the intent's units, in the order in which they are built.
pub fn list(state: &State) -> Vec<UnitSummary> {
    let workable: Vec<_> = state.workable().map(|(_, at)| at).collect();
    let mut summaries = Vec::new();
    for unit in &state.units {
        let progress = if state.is_unit_finished(&unit.name) {
            UnitProgress::Finished
        } else if is_stale(state, &unit.name) {
            UnitProgress::Stale
        } else if let Some(at) = workable.iter().find(|at| at.unit.as_ref() == Some(&unit.name)) {
            UnitProgress::At(at.stage.clone())
        } else if unit.depends_on.is_empty() {
            UnitProgress::NotReached
        } else {
            UnitProgress::After(unit.depends_on.clone())
        };
        let branch = state.open_unit_branch(&unit.name).cloned();
        summaries.push(UnitSummary { name: unit.name.clone(), progress, branch });
    }
    summaries
}

fn is_stale(state: &State, unit: &UnitName) -> bool {
    state.visited().any(|(_, at, progress)| at.unit.as_ref() == Some(unit) && progress.mark == Mark::Stale)
}
