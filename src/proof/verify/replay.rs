//! A reverted change must not come back on its old signature, or on a spare one that was held back.

use std::collections::HashSet;

use super::Proposal;
use crate::error::Result;
use crate::model::names::layout::SPACES;
use crate::model::names::{ObjectId, RecordPath};
use crate::store::record_files;

impl Proposal<'_> {
    /// Whether `tip`'s history has held any of these events since `signed_base`.
    pub fn was_merged(&self, signed_base: ObjectId, tip: ObjectId) -> Result<bool> {
        if signed_base == tip {
            return Ok(false);
        }
        let added: HashSet<_> = self.events().map(|(_, id, _)| id).collect();
        // Most commits leave these trees alone, and each version of one needs reading only once.
        let mut spaces_read = HashSet::new();
        let mut audits_read = HashSet::new();
        for commit in self.repo.commits_between(&[signed_base], tip)? {
            if !spaces_read.insert(self.repo.subtree(commit.tree, SPACES)?) {
                continue;
            }
            for record in self.namesakes(commit.tree)? {
                if !audits_read.insert(self.repo.subtree(commit.tree, &record.audit_folder())?) {
                    continue;
                }
                let ledger = record_files::ledger(self.repo.snapshot(commit.tree), &record)?;
                if ledger.events().any(|(id, _)| added.contains(&id)) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The pull request's records in each space of `tree`: nothing ties a waiver to one space.
    fn namesakes(&self, tree: ObjectId) -> Result<Vec<RecordPath>> {
        let spaces = self.repo.folders(tree, SPACES)?;
        let mut namesakes = Vec::new();
        for record in &self.records {
            namesakes.extend(spaces.iter().filter_map(|(space, _)| record.path.in_space(space)));
        }
        Ok(namesakes)
    }
}
