//! Which intent a command is about.

use std::collections::{BTreeMap, BTreeSet};

use super::{Intent, Workspace, registry};
use crate::error::{Error, Result};
use crate::model::names::layout::SPACES;
use crate::model::names::{Branch, ObjectId, RecordPath};
use crate::model::remedy::Help;

/// git drops and renames a branch's settings along with the branch.
fn tie_key(branch: &Branch) -> String {
    format!("branch.{branch}.aidlcRecord")
}

impl Workspace {
    pub fn tie(&self, branch: &Branch, record: &RecordPath) -> Result<()> {
        self.repo.set_config(&tie_key(branch), record.as_str())
    }

    pub fn tied_record(&self, branch: &Branch) -> Option<RecordPath> {
        self.repo.config(&tie_key(branch))?.parse().ok()
    }

    /// Whether HEAD has the record.
    pub fn holds(&self, record: &RecordPath) -> Result<bool> {
        Ok(self.committed().folder(record.as_str())?.is_some())
    }

    /// The intent that `name` names, else the one tied to this branch, else the one whose record
    /// this branch has changed since it left the trunk. It knows only its recorded stages, which keeps
    /// the hooks and `status` cheap.
    pub fn find_intent(&self, name: Option<&str>) -> Result<Option<Intent>> {
        if let Some(name) = name {
            let found = registry::find(self, name)?;
            return self.load_recorded(&self.repo.commit(found.commit)?, &found.record).map(Some);
        }
        let Some(record) = self.current_record()? else { return Ok(None) };
        self.load_recorded(&self.head, &record).map(Some)
    }

    /// The same intent, for a command that needs one, and so with the stages that could be added too.
    pub fn intent(&self, name: Option<&str>) -> Result<Intent> {
        let Some(mut intent) = self.find_intent(name)? else {
            return Err(Error::refused("this branch has no intent").help(Help::StartOrNameIntent));
        };
        self.offer_todays_stages(&mut intent);
        Ok(intent)
    }

    pub fn current_record(&self) -> Result<Option<RecordPath>> {
        if let Some(record) = self.branch.as_ref().and_then(|branch| self.tied_record(branch))
            && self.holds(&record)?
        {
            return Ok(Some(record));
        }
        let mut intents = Vec::new();
        for record in self.changed_records()?.into_iter().filter(|record| !record.is_waiver()) {
            // Without a route, it is another tool's.
            if self.committed().file(&record.route())?.is_some() {
                intents.push(record);
            }
        }
        // Its name tells even in a clone that lacks the trunk or the history.
        let is_namesake = |record: &RecordPath| self.is_on(&record.branch());
        if intents.iter().any(is_namesake) {
            intents.retain(is_namesake);
        }
        if intents.len() > 1 { self.changed_last(intents) } else { Ok(intents.pop()) }
    }

    /// The records that this branch has changed since it left the trunk, and still holds.
    pub fn changed_records(&self) -> Result<BTreeSet<RecordPath>> {
        let spaces_at = |commit: ObjectId| self.repo.snapshot_at(commit)?.folder(SPACES);
        let Some(own) = self.repo.subtree(self.head.tree, SPACES)? else { return Ok(BTreeSet::new()) };
        for tip in self.trunk_tips()? {
            if *tip == self.head.id || spaces_at(*tip)? == Some(own) {
                return Ok(BTreeSet::new());
            }
        }
        let before = match self.fork_point()? {
            Some(fork) => Some(fork),
            // A shallow clone may end before the fork.
            None => self.trunk_tips()?.first().copied(),
        };
        let before: BTreeMap<_, _> = match before {
            Some(commit) => registry::records(&self.repo, self.repo.tree_of(commit)?)?.into_iter().collect(),
            None => BTreeMap::new(),
        };
        let now = registry::records(&self.repo, self.head.tree)?.into_iter();
        Ok(now.filter(|(record, tree)| before.get(record) != Some(tree)).map(|(record, _)| record).collect())
    }

    /// On a branch stacked on another, the intent that was worked on last.
    fn changed_last(&self, mut records: Vec<RecordPath>) -> Result<Option<RecordPath>> {
        let audits_at = |tree| {
            records.iter().map(|record| self.repo.subtree(tree, &record.audit_folder())).collect::<Result<Vec<_>>>()
        };
        let mut commit = self.head.clone();
        let mut here = audits_at(self.head.tree)?;
        while let Some(parent) = commit.parents.first() {
            let parent = self.repo.commit(*parent)?;
            let there = audits_at(parent.tree)?;
            // What a merge brought in is the other side's.
            if commit.parents.len() == 1
                && let Some(index) = here.iter().zip(&there).position(|(here, there)| here != there)
            {
                return Ok(Some(records.swap_remove(index)));
            }
            if there.iter().all(Option::is_none) {
                break;
            }
            commit = parent;
            here = there;
        }
        Ok(records.pop())
    }
}
