//! A unit's own branch.

use std::path::PathBuf;

use crate::error::Result;
use crate::git::{BranchRef, Checkout};
use crate::model::engine::{Action, State};
use crate::model::names::{Branch, UnitName};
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

    /// A local or fetched copy of `branch` in which the unit is finished.
    pub fn finished_copy(&self, intent: &Intent, unit: &UnitName, branch: &Branch) -> Result<Option<BranchRef>> {
        for (found, tip) in self.repo.branches()?.into_iter().filter(|(found, _)| found.branch == *branch) {
            let (_, state) = record_files::folded(self.repo.snapshot_at(tip)?, &intent.record)?;
            if state.is_some_and(|state| state.is_unit_finished(unit)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Gives the unit a branch, unless it has one, and checks that out. Returns it, and its working tree if that is another.
    pub fn go_to_unit(
        &mut self,
        intent: &mut Intent,
        unit: &UnitName,
        checkout: Checkout,
    ) -> Result<(Branch, Option<PathBuf>)> {
        let branch = match intent.state.unit_branches.get(unit) {
            Some(branch) => branch.clone(),
            None => {
                let branch = Branch::new(format!("{}-{unit}", intent.record.branch()));
                self.record(intent, Draft::new(Action::StartUnit { unit: unit.clone(), branch: branch.clone() }))?;
                branch
            }
        };
        let (local, fetched): (Vec<_>, Vec<_>) =
            self.repo.own_branches()?.into_iter().partition(|(found, _)| found.remote.is_none());
        let mut local = local.into_iter().map(|(found, _)| found.branch);
        if let Some(own) = local.find(|found| self.unit_on(found, &intent.state).as_ref() == Some(unit)) {
            let mut folder = self.repo.other_worktree_on(&own)?.filter(|folder| folder.is_dir());
            match (&folder, checkout) {
                (Some(_), _) => {}
                (None, Checkout::NewWorktree) if !self.is_on(&own) => folder = Some(self.repo.check_out_beside(&own)?),
                (None, _) => self.repo.switch(&own)?,
            }
            return self.tie(&own, &intent.record).map(|()| (own, folder));
        }
        let fetched = fetched.into_iter().find(|(found, _)| found.branch == branch);
        let folder = self.repo.branch_off(&branch, fetched.as_ref().map_or(self.head.id, |(_, tip)| *tip), checkout)?;
        fetched.map_or(Ok(()), |(upstream, _)| self.repo.set_upstream(&upstream))?;
        self.tie(&branch, &intent.record)?;
        self.repo.set_config(&unit_key(&branch), unit.as_str())?;
        Ok((branch, folder))
    }
}
