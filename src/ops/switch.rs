//! Getting onto the branch where an intent goes on.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::format::trailers;
use crate::git::Checkout;
use crate::model::engine::Status;
use crate::model::names::{Branch, RecordPath};
use crate::model::remedy::{Help, Remedy};
use crate::model::text;
use crate::store::{Intent, Workspace, record_files, registry};

impl Workspace {
    /// Goes to the branch that has come furthest with the intent: a local one, a fetched one, or,
    /// where only the trunk has it, a new one.
    pub fn go_to(&mut self, record: &RecordPath) -> Result<Intent> {
        let usual = record.branch();
        let version_at = |tip| self.repo.snapshot_at(tip)?.folder(record.as_str());
        let on_trunk = self.repo.newest_tip(&self.trunk)?.map(version_at).transpose()?.flatten();
        let mut homes = Vec::new();
        for (found, tip) in self.repo.branches()?.into_iter().filter(|(found, _)| found.branch != self.trunk) {
            let Some(version) = version_at(tip)? else { continue };
            // Anyone can add events to their fork's copy, so that is gone to only where there is no other.
            let is_own = self.repo.is_own_branch(&found)?;
            if !is_own && on_trunk.is_some() {
                continue;
            }
            let is_tied = self.tied_record(&found.branch).as_ref() == Some(record) || found.branch.starts_with(&*usual);
            if is_tied || on_trunk != Some(version) {
                let (intent, history) = self.load_history(&self.repo.commit(tip)?, record)?;
                let is_whole = self.unit_on(&found.branch, &intent.state).is_none();
                homes.push(((is_own, is_whole, is_tied, history.iter().count(), found.remote.is_none()), found));
            }
        }
        match homes.into_iter().max_by_key(|(rank, _)| *rank) {
            Some((_, home)) => self.repo.follow(&home)?,
            None => drop(self.repo.branch_off(&self.unused_branch(&usual)?, self.trunk_tip()?, Checkout::ThisTree)?),
        }
        self.settle_on(record)
    }

    /// What leads to the intent's branch, which another working tree may have.
    pub(crate) fn way_to(&self, record: &RecordPath) -> Result<Remedy> {
        Ok(match self.repo.other_worktree_on(&record.branch())? {
            Some(folder) if folder.is_dir() => Remedy::EnterWorktree(folder),
            _ => Remedy::SwitchIntent(record.clone()),
        })
    }

    /// Ties the intent to the branch that HEAD is now on.
    pub fn settle_on(&mut self, record: &RecordPath) -> Result<Intent> {
        self.reload()?;
        self.tie(self.writable_branch()?, record)?;
        self.load(&self.head, record)
    }

    fn unused_branch(&self, wanted: &Branch) -> Result<Branch> {
        let taken = self.repo.branches()?;
        let numbered = (2..).map(|number| Branch::new(format!("{wanted}-part-{number}")));
        let mut names = [wanted.clone()].into_iter().chain(numbered);
        Ok(names.find(|name| taken.iter().all(|(taken, _)| taken.branch != *name)).expect("the numbers never run out"))
    }

    /// Where the trunk has taken part of this branch by squash or rebase, goes on in a new branch
    /// from the trunk, with whatever came after that part. The old branch stays as it is.
    pub fn leave_merged_part(&mut self, intent: &mut Intent) -> Result<bool> {
        let (repo, Some(trunk), Some(old)) = (&self.repo, self.repo.newest_tip(&self.trunk)?, self.branch.clone())
        else {
            return Ok(false);
        };
        let landed: HashSet<_> =
            record_files::ledger(repo.snapshot_at(trunk)?, &intent.record)?.events().map(|(id, _)| id).collect();
        let has_landed = |message: &str| matches!(trailers::event(message), Some(Ok((id, _))) if landed.contains(&id));
        let own = if landed.is_empty() { Vec::new() } else { repo.commits_between(&[trunk], self.head.id)? };
        let Some(last) = own.iter().rfind(|commit| has_landed(&commit.message)) else { return Ok(false) };
        let new = self.unused_branch(&intent.record.branch())?;
        repo.branch_off(&new, self.head.id, Checkout::ThisTree)?;
        if let Some(conflict) = repo.rebase(last.id, trunk)? {
            repo.switch(&old)?;
            repo.delete_branch(&new)?;
            let help = Help::RebaseThenResume { onto: trunk, merged: last.id };
            let cause =
                format!("part of this intent is on {}, and the rest doesn't apply there: {conflict}", self.trunk);
            return Err(Error::refused(cause).help(help));
        }
        *intent = self.settle_on(&intent.record)?;
        Ok(true)
    }

    /// The one unfinished intent, for `resume` on a branch that has none. A fork's has to be asked for by name.
    pub fn only_unfinished(&self) -> Result<RecordPath> {
        let is_open = |summary: &registry::Summary| matches!(summary.status, Status::Running | Status::Parked);
        let mut open: Vec<_> = registry::list(self, &registry::sightings_on(self, self.repo.own_branches()?)?)?
            .into_iter()
            .map(|(_, summary)| summary)
            .filter(is_open)
            .collect();
        match open.len() {
            0 => Err(Error::refused("no intent is waiting to be resumed").help(Help::FetchOrStart)),
            1 => Ok(open.remove(0).record),
            _ => {
                let names = text::listed(open.iter().map(|summary| summary.record.name()));
                Err(Error::refused(format!("several intents are unfinished: {names}"))
                    .help(Help::ResumeByName(open[0].record.clone())))
            }
        }
    }
}
