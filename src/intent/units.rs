//! A unit's own branch.

use std::path::PathBuf;

use super::{Draft, Intent, Workspace};
use crate::engine::{Action, State};
use crate::error::Result;
use crate::names::{Branch, UnitName};
use crate::repo::Checkout;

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

    /// Gives the unit a branch, unless it has one, and checks that out. Returns it, and any new working tree.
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
        let local = self.repo.branches()?.into_iter().filter(|(found, _)| found.remote.is_none());
        let own = local
            .map(|(found, _)| found.branch)
            .find(|found| self.unit_on(found, &intent.state).as_ref() == Some(unit));
        if let Some(own) = own {
            self.repo.switch(&own)?;
            return self.tie(&own, &intent.record).map(|()| (own, None));
        }
        let start = self.repo.tips(&branch)?.first().copied().unwrap_or(self.head.id);
        let folder = self.repo.branch_off(&branch, start, checkout)?;
        self.tie(&branch, &intent.record)?;
        self.repo.set_config(&unit_key(&branch), unit.as_str())?;
        Ok((branch, folder))
    }
}
