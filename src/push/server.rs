//! The pre-receive hook: a guarded branch moves only forward, and only to what passes `verify`.

use std::fmt;

use super::{Outcome, Update, dropped, updates};
use crate::checks::Finding;
use crate::error::{Error, Result};
use crate::names::{Branch, ObjectId};
use crate::repo::Repo;
use crate::verify::{Request, Trust};
use crate::{policy, text, verify};

/// Globs of further branches to guard, in the server's own git configuration.
const GUARD: &str = "aidlc.guard";

/// The guarded branches, and the policy on the default branch as it stands before the push.
pub struct Guarded {
    tip: ObjectId,
    trust: Trust,
    globs: Vec<String>,
}

impl Guarded {
    pub fn read(repo: &Repo) -> Result<Self> {
        let (Some(default), Some(tip)) = (repo.branch()?, repo.head()?) else {
            return Err(Error::cannot_run("this repository's default branch has no commit, so there is no policy")
                .help("push the trunk with its approvers, and name it with `git symbolic-ref HEAD refs/heads/NAME`"));
        };
        let trust = Trust::at(repo, tip, &default)?.with_approvers(&default)?;
        let trunk = trust.policy.trunk.iter().filter(|trunk| **trunk != default);
        let globs =
            [&default].into_iter().chain(trunk).map(Branch::to_string).chain(repo.config_values(GUARD)?).collect();
        Ok(Self { tip, trust, globs })
    }

    fn covers(&self, branch: &Branch) -> bool {
        // On some file systems a push to MAIN moves main.
        self.globs.iter().any(|glob| policy::fits(&glob.to_lowercase(), &branch.to_lowercase()))
    }

    fn findings(&self, repo: &Repo, Update { branch, old, new }: &Update) -> Result<Vec<Finding>> {
        let refusal =
            |what: &str| Error::refused(format!("[audit-append-only] {branch} is guarded, so it can't be {what}"));
        let new = new.ok_or_else(|| refusal("deleted").help("ask the server's administrator"))?;
        if !old.map_or(Ok(true), |old| repo.is_ancestor(old, new))? {
            return Err(refusal("rewritten").help("run `git pull`, and undo a change with `git revert`"));
        }
        // A new branch is judged by what it adds to the default one.
        let base = if old.is_some() { *old } else { repo.merge_bases(new, &[self.tip])?.first().copied() };
        if base == Some(new) {
            return Ok(Vec::new());
        }
        Ok(verify::verify(repo, &self.trust, &Request::new(base.unwrap_or(self.tip), new, Some(branch.clone())))?
            .findings)
    }
}

impl fmt::Display for Guarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::listed(&self.globs))
    }
}

pub fn before_receiving(repo: &Repo, input: &str) -> Result<Outcome> {
    let mut updates = updates(input, [0, 2, 1])?;
    for update in &mut updates {
        // A push to an alias, such as master for main, moves the branch that it stands for.
        if let Some(meant) = repo.branch_behind(&update.branch.full_name())? {
            update.branch = meant;
        }
    }
    let guarded = Guarded::read(repo)?;
    let mut outcome = Outcome::default();
    for update in updates.iter().filter(|update| guarded.covers(&update.branch)) {
        let findings = guarded.findings(repo, update)?;
        match guarded.trust.policy.report_only {
            true => outcome.advice.push((update.branch.clone(), findings)),
            false => outcome.refusals.extend(findings),
        }
    }
    outcome.refusals.extend(dropped::check(repo, None, &updates)?);
    Ok(outcome)
}
