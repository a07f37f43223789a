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
        let (mut spaces_seen, mut audits_seen) = (HashSet::new(), HashSet::new());
        for commit in self.repo.commits_between(&[signed_base], tip)? {
            if !spaces_seen.insert(self.repo.subtree(commit.tree, SPACES)?) {
                continue;
            }
            for record in self.namesakes(commit.tree)? {
                if audits_seen.insert(self.repo.subtree(commit.tree, &record.audit_folder())?)
                    && record_files::ledger(self.repo.snapshot(commit.tree), &record)?
                        .events()
                        .any(|(id, _)| added.contains(&id))
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The pull request's records in each space of `tree`: nothing ties a waiver to one space.
    fn namesakes(&self, tree: ObjectId) -> Result<Vec<RecordPath>> {
        let spaces = self.repo.folders(tree, SPACES)?;
        let records = self.records.iter();
        Ok(records.flat_map(|record| spaces.iter().filter_map(|(space, _)| record.path.in_space(space))).collect())
    }
}
