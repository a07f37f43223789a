//! Getting onto the branch where an intent goes on.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::format::trailers;
use crate::git::{BranchRef, Checkout};
use crate::model::engine::Status;
use crate::model::names::{Branch, ObjectId, RecordPath};
use crate::model::remedy::{Help, Remedy};
use crate::model::text;
use crate::store::{Intent, Workspace, record_files, registry};

/// Checks out the branch on which the intent goes on. `name` is its label, its folder or its id.
pub fn switch(workspace: &mut Workspace, name: &str) -> Result<Intent> {
    let record = registry::find(workspace, name)?.record;
    workspace.go_to(&record)
}

/// Makes an intent that this branch holds its current one. `name` is its label, its folder or its id.
pub fn switch_here(workspace: &mut Workspace, name: &str) -> Result<Intent> {
    let record = registry::find(workspace, name)?.record;
    if !workspace.holds(&record)? {
        return Err(Error::refused(format!("this branch doesn't hold {record}")).help(Help::SwitchBranchToo));
    }
    workspace.settle_on(&record)
}

/// Says how fit a branch is for an intent to go on in. Each field weighs more than all those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fitness {
    /// It is the project's own branch, and not a fork's.
    is_own: bool,
    /// It is not the branch of a single unit.
    is_whole: bool,
    /// It was made for the intent, or has been switched to it.
    is_tied: bool,
    events: usize,
    is_local: bool,
}

/// Finds the branch that has come furthest with the intent. There is none where only the trunk has it.
fn fittest_branch(workspace: &Workspace, record: &RecordPath) -> Result<Option<BranchRef>> {
    let repo = &workspace.repo;
    let version_at = |tip| repo.snapshot_at(tip)?.folder(record.as_str());
    let on_trunk = match repo.newest_tip(&workspace.trunk)? {
        Some(tip) => version_at(tip)?,
        None => None,
    };
    let usual_name = record.branch().to_string();
    let mut candidates = Vec::new();
    for (found, tip) in repo.branches()? {
        if found.branch == workspace.trunk {
            continue;
        }
        let Some(version) = version_at(tip)? else { continue };
        // Anyone can add events to their fork's copy, so that is gone to only where there is no other.
        let is_own = repo.is_own_branch(&found)?;
        if !is_own && on_trunk.is_some() {
            continue;
        }
        let is_tied =
            workspace.tied_record(&found.branch).as_ref() == Some(record) || found.branch.starts_with(&usual_name);
        if is_tied || on_trunk != Some(version) {
            let (intent, history) = workspace.load_history(&repo.commit(tip)?, record)?;
            let is_whole = workspace.unit_on(&found.branch, &intent.state).is_none();
            let events = history.iter().count();
            candidates.push((Fitness { is_own, is_whole, is_tied, events, is_local: found.remote.is_none() }, found));
        }
    }
    let fittest = candidates.into_iter().max_by(|(one, _), (other, _)| one.cmp(other));
    Ok(fittest.map(|(_, found)| found))
}

/// Finds this branch's latest commit whose event the trunk has too, though not the commit itself.
fn last_merged_commit(workspace: &Workspace, record: &RecordPath, trunk: ObjectId) -> Result<Option<ObjectId>> {
    let repo = &workspace.repo;
    let landed: HashSet<_> =
        record_files::ledger(repo.snapshot_at(trunk)?, record)?.events().map(|(id, _)| id).collect();
    if landed.is_empty() {
        return Ok(None);
    }
    let has_landed = |message: &str| matches!(trailers::event(message), Some(Ok((id, _))) if landed.contains(&id));
    let own = repo.commits_between(&[trunk], workspace.head.id)?;
    Ok(own.iter().rfind(|commit| has_landed(&commit.message)).map(|commit| commit.id))
}

impl Workspace {
    /// Goes to the branch that has come furthest with the intent: a local one, a fetched one, or,
    /// where only the trunk has it, a new one.
    pub fn go_to(&mut self, record: &RecordPath) -> Result<Intent> {
        if let Some(branch) = fittest_branch(self, record)? {
            self.repo.follow(&branch)?;
        } else {
            let name = self.unused_branch(&record.branch())?;
            self.repo.branch_off(&name, self.trunk_tip()?, Checkout::ThisTree)?;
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
    fn settle_on(&mut self, record: &RecordPath) -> Result<Intent> {
        self.reload()?;
        self.tie(self.writable_branch()?, record)?;
        self.load(&self.head, record)
    }

    fn unused_branch(&self, wanted: &Branch) -> Result<Branch> {
        let taken = self.repo.branches()?;
        let mut name = wanted.clone();
        let mut part = 1;
        while taken.iter().any(|(found, _)| found.branch == name) {
            part += 1;
            name = Branch::new(format!("{wanted}-part-{part}"));
        }
        Ok(name)
    }

    /// Where the trunk has taken part of this branch by squash or rebase, goes on in a new branch
    /// from the trunk, with whatever came after that part. The old branch stays as it is. Returns whether it did so.
    pub fn leave_merged_part(&mut self, intent: &mut Intent) -> Result<bool> {
        let repo = &self.repo;
        let Some(trunk) = repo.newest_tip(&self.trunk)? else { return Ok(false) };
        let Some(old) = &self.branch else { return Ok(false) };
        let Some(merged) = last_merged_commit(self, &intent.record, trunk)? else { return Ok(false) };
        let new = self.unused_branch(&intent.record.branch())?;
        repo.branch_off(&new, self.head.id, Checkout::ThisTree)?;
        if let Some(conflict) = repo.rebase(merged, trunk)? {
            repo.switch(old)?;
            repo.delete_branch(&new)?;
            let help = Help::RebaseThenResume { onto: trunk, merged };
            let cause =
                format!("part of this intent is on {}, and the rest doesn't apply there: {conflict}", self.trunk);
            return Err(Error::refused(cause).help(help));
        }
        *intent = self.settle_on(&intent.record)?;
        Ok(true)
    }

    /// Finds the one unfinished intent, for `resume` on a branch that has none. A fork's has to be asked for by name.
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
