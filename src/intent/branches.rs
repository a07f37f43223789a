//! Getting onto the branch where an intent goes on.

use std::collections::HashSet;
use std::path::PathBuf;

use super::{Intent, Workspace, load, registry};
use crate::error::{Error, Result};
use crate::record::{RecordPath, trailers};
use crate::repo::{Branch, ObjectId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checkout {
    ThisTree,
    NewWorktree,
}

impl Workspace {
    /// Makes a branch at `commit` and checks it out. Returns the new working tree, if any: it
    /// stands beside this one.
    pub fn branch_off(&self, branch: &Branch, commit: ObjectId, checkout: Checkout) -> Result<Option<PathBuf>> {
        let commit = commit.to_string();
        if checkout == Checkout::ThisTree {
            return self.switch(&["--no-track", "--create", &branch.0, &commit]).map(|()| None);
        }
        let root = self.repo.root()?;
        let name = branch.0.rsplit('/').next().unwrap_or_default();
        let folder = root.with_file_name(format!("{}-{name}", root.file_name().unwrap_or_default().to_string_lossy()));
        self.repo
            .git(["worktree", "add", "--quiet", "-b", &branch.0])
            .args([folder.as_os_str(), commit.as_ref()])
            .run()?;
        Ok(Some(folder))
    }

    pub fn switch(&self, arguments: &[&str]) -> Result<()> {
        let switched = self.repo.git(["switch", "--quiet"]).args(arguments).run();
        switched
            .map(drop)
            .map_err(|error| Error::refused(error).help("commit or stash your changes, then run the command again"))
    }

    /// Goes to the branch that has come furthest with the intent: a local one, a fetched one, or,
    /// where only the trunk has it, a new one.
    pub fn go_to(&mut self, record: &RecordPath) -> Result<Intent> {
        let usual = record.branch();
        let mut homes = Vec::new();
        for (name, tip) in self.repo.branches()? {
            let (is_local, commit) = (name.starts_with("refs/heads/"), self.repo.commit(tip)?);
            let short = name.splitn(if is_local { 3 } else { 4 }, '/').last().unwrap_or_default().to_owned();
            let is_tied = self.tied_record(&Branch(short.clone())).is_some_and(|tied| tied == *record)
                || short.starts_with(&usual);
            if short != self.trunk
                && self.repo.subtree(commit.tree, record.as_str())?.is_some()
                && (is_tied || !self.is_settled(commit.tree, record)?)
            {
                let (intent, history) = self.load_history(&commit, record)?;
                let is_units = intent.state.unit_of_branch(Some(&short)).is_some();
                homes.push(((!is_units, is_tied, history.iter().count(), is_local), short, name));
            }
        }
        match homes.into_iter().max() {
            Some((_, short, _)) if self.repo.tip(&Branch(short.clone()).full_name())?.is_some() => {
                self.switch(&["--no-guess", &short])?
            }
            Some((_, short, remote)) => self.switch(&["--create", &short, "--track", &remote])?,
            None => drop(self.branch_off(&self.unused_branch(&usual)?, self.trunk_tip()?, Checkout::ThisTree)?),
        }
        self.settle_on(record)
    }

    /// Ties the intent to the branch that HEAD is now on.
    pub fn settle_on(&mut self, record: &RecordPath) -> Result<Intent> {
        self.reload()?;
        self.tie(self.writable_branch()?, record)?;
        self.load(&self.head, record)
    }

    fn is_settled(&self, tree: ObjectId, record: &RecordPath) -> Result<bool> {
        Ok(self.repo.subtree(self.repo.tree_of(self.trunk_tip()?)?, record.as_str())?
            == self.repo.subtree(tree, record.as_str())?)
    }

    pub fn trunk_tip(&self) -> Result<ObjectId> {
        self.repo.newest_tip(&self.trunk)?.ok_or_else(|| self.repo.no_such_branch(&self.trunk))
    }

    /// The branch that the work merges into: the one last signed for, else the one that the intent
    /// was cut from, as long as it exists; else the trunk. A unit's merge into the intent's own
    /// branch is only a step on the way.
    pub fn target(&self, intent: Option<&Intent>) -> Result<String> {
        let Some(Intent { state, record, unit, .. }) = intent else { return Ok(self.trunk.clone()) };
        let signed_for = state.signed_for.iter().filter(|target| unit.is_some() || **target != record.branch());
        for target in signed_for.chain([&state.route.target]) {
            if !self.repo.tips(target)?.is_empty() {
                return Ok(target.clone());
            }
        }
        Ok(self.trunk.clone())
    }

    fn unused_branch(&self, wanted: &str) -> Result<Branch> {
        let taken = self.repo.branches()?;
        let names = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-part-{number}")));
        let mut free = names.filter(|name| !taken.iter().any(|(taken, _)| taken.ends_with(&format!("/{name}"))));
        Ok(Branch(free.next().unwrap_or_default()))
    }

    /// Where the trunk has taken part of this branch by squash or rebase, goes on in a new branch
    /// from the trunk, with whatever came after that part. The old branch stays as it is.
    pub fn leave_merged_part(&mut self, intent: &mut Intent) -> Result<bool> {
        let (repo, Some(trunk), Some(old)) = (&self.repo, self.repo.newest_tip(&self.trunk)?, self.branch.clone())
        else {
            return Ok(false);
        };
        let landed: HashSet<_> =
            load::ledger(repo.snapshot(repo.tree_of(trunk)?), &intent.record)?.events().map(|(id, _)| id).collect();
        let has_landed = |message: &str| matches!(trailers::event(message), Some(Ok((id, _))) if landed.contains(&id));
        let own = if landed.is_empty() { Vec::new() } else { repo.commits_between(&[trunk], self.head.id)? };
        let Some(last) = own.iter().rfind(|commit| has_landed(&commit.message)) else { return Ok(false) };
        let new = self.unused_branch(&intent.record.branch())?;
        self.branch_off(&new, self.head.id, Checkout::ThisTree)?;
        let rebase = [
            "rebase",
            "--quiet",
            "--autostash",
            "--no-update-refs",
            "--onto",
            &trunk.to_string(),
            &last.id.to_string(),
        ]
        .map(String::from);
        if let Err(conflict) = repo.git(&rebase).run() {
            repo.git(["rebase", "--abort"]).ask()?;
            self.switch(&[&old.0])?;
            repo.git(["branch", "--delete", "--force", &new.0]).run()?;
            let help =
                format!("run `git rebase --onto {trunk} {}`, resolve the conflicts, then `git aidlc resume`", last.id);
            return Err(Error::refused(format!(
                "part of this intent is on {}, and the rest doesn't apply there: {conflict}",
                self.trunk
            ))
            .help(help));
        }
        *intent = self.settle_on(&intent.record)?;
        Ok(true)
    }

    /// The one unfinished intent, for `resume` on a branch that has none.
    pub fn only_unfinished(&self) -> Result<RecordPath> {
        let is_open = |summary: &registry::Summary| {
            matches!(summary.status, crate::engine::Status::Running | crate::engine::Status::Parked)
        };
        let mut open: Vec<_> = registry::list(self)?.into_iter().map(|(_, summary)| summary).filter(is_open).collect();
        match open.len() {
            0 => Err(Error::refused("no intent is waiting to be resumed")
                .help("run `git fetch`, or start one with `git aidlc start \"TEXT\"`")),
            1 => Ok(open.remove(0).record),
            _ => {
                let names = crate::text::listed(open.iter().map(|summary| &summary.label));
                Err(Error::refused(format!("several intents are unfinished: {names}"))
                    .help(format!("name one, as in `git aidlc resume --intent {}`", open[0].label)))
            }
        }
    }
}
