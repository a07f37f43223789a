//! The pre-receive hook: a guarded branch moves only forward, and only to what passes `verify`.

use std::fmt;

use super::{Outcome, Update, dropped, updates};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::finding::Finding;
use crate::model::finding::Rule;
use crate::model::names::{Branch, ObjectId};
use crate::model::remedy::Help;
use crate::model::{policy, text};
use crate::proof::verify::merged::Line;
use crate::proof::verify::{self, Trust, VerifyRequest};

/// Globs of further branches to guard, in the server's own git configuration.
const GUARD: &str = "aidlc.guard";

/// The guarded branches, and the policy on the default branch as it stands before the push.
pub struct Guarded {
    default: Branch,
    tip: ObjectId,
    trust: Trust,
    globs: Vec<String>,
}

impl Guarded {
    pub fn read(repo: &Repo) -> Result<Self> {
        let (Some(default), Some(tip)) = (repo.branch()?, repo.head()?) else {
            return Err(Error::cannot_run("this repository's default branch has no commit, so there is no policy")
                .help(Help::NameServersTrunk));
        };
        let trust = Trust::at(repo, tip, &default)?.with_approvers(&default)?;
        let trunk = trust.policy.trunk.iter().filter(|trunk| **trunk != default);
        let globs =
            [&default].into_iter().chain(trunk).map(Branch::to_string).chain(repo.config_values(GUARD)?).collect();
        Ok(Self { default, tip, trust, globs })
    }

    fn covers(&self, branch: &Branch) -> bool {
        // On some file systems a push to MAIN moves main.
        self.globs.iter().any(|glob| policy::fits(&glob.to_lowercase(), &branch.to_lowercase()))
    }

    fn findings(&self, repo: &Repo, Update { branch, old, new }: &Update) -> Result<Vec<Finding>> {
        let refusal = |what: &str| {
            Error::refused(format!("{branch} is guarded, so it can't be {what}")).by_rule(Rule::AuditAppendOnly)
        };
        let new = new.ok_or_else(|| refusal("deleted").help("ask the server's administrator"))?;
        if !old.map_or(Ok(true), |old| repo.is_ancestor(old, new))? {
            return Err(refusal("rewritten").help(Help::RevertInstead));
        }
        let base = match old {
            Some(old) => *old,
            None => self.starting_point(repo, branch, new)?,
        };
        if base == new {
            return Ok(Vec::new());
        }
        Ok(verify::verify(repo, &self.trust, &VerifyRequest::new(base, new, Some(branch.clone())))?.findings)
    }

    /// A new branch is judged by what it adds to the latest approved state of a guarded one. Being in
    /// such a branch's history is not enough: a signature covers a result, and not the commits on the way.
    fn starting_point(&self, repo: &Repo, branch: &Branch, new: ObjectId) -> Result<ObjectId> {
        let trunk = Line::of_trunk(repo, self.tip, Some(self.default.clone()))?;
        let Some(mut latest) = trunk.last_approved_in(new)? else {
            let default = &self.default;
            return Err(Error::refused(format!(
                "{branch} is guarded, and this doesn't start from an approved commit of {default}"
            ))
            .by_rule(Rule::Unproven)
            .help(format!("cut it from the tip of {default}, or ask the server's administrator")));
        };
        for (other, tip) in repo.branches()? {
            if latest == new {
                break;
            }
            if other.remote.is_some() || other.branch == self.default || !self.covers(&other.branch) {
                continue;
            }
            let shared = repo.merge_bases(new, &[tip])?;
            if shared.is_empty() || repo.is_ancestor(shared[0], latest)? {
                continue;
            }
            let line = Line::beside_trunk(repo, tip, Some(other.branch), self.default.clone(), self.tip)?;
            if let Some(approved) = line.last_approved_in(new)?
                && repo.is_ancestor(latest, approved)?
            {
                latest = approved;
            }
        }
        Ok(latest)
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
