//! On a server, a guarded branch moves only forward, and only to what passes `verify`.

use std::fmt;

use super::BranchUpdate;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::model::finding::{Finding, Rule};
use crate::model::names::{Branch, ObjectId};
use crate::model::remedy::Help;
use crate::model::{policy, text};
use crate::proof::verify::merged::BranchHistory;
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
    /// Fails where the default branch has no policy, or no approver, to guard it with.
    pub fn read(repo: &Repo) -> Result<Self> {
        let (Some(default), Some(tip)) = (repo.branch()?, repo.head()?) else {
            return Err(Error::cannot_run("this repository's default branch has no commit, so there is no policy")
                .help(Help::NameServersTrunk));
        };
        let trust = Trust::at(repo, tip, &default)?.with_approvers(&default)?;
        let mut globs = vec![default.to_string()];
        if let Some(trunk) = &trust.policy.trunk
            && *trunk != default
        {
            globs.push(trunk.to_string());
        }
        globs.extend(repo.config_values(GUARD)?);
        Ok(Self { default, tip, trust, globs })
    }

    /// Whether policy asks for findings to be shown without refusing the push.
    pub(crate) fn only_reports(&self) -> bool {
        self.trust.policy.report_only
    }

    pub(crate) fn covers(&self, branch: &Branch) -> bool {
        // On some file systems a push to MAIN moves main.
        self.globs.iter().any(|glob| policy::fits(&glob.to_lowercase(), &branch.to_lowercase()))
    }

    /// Verifies what a push adds to a guarded branch. Deleting or rewriting one is refused outright, even
    /// where policy only reports.
    pub(crate) fn findings(&self, repo: &Repo, update: &BranchUpdate) -> Result<Vec<Finding>> {
        let branch = &update.branch;
        let refusal = |what: &str| {
            Error::refused(format!("{branch} is guarded, so it can't be {what}")).by_rule(Rule::AuditAppendOnly)
        };
        let Some(new) = update.new else { return Err(refusal("deleted").help("ask the server's administrator")) };
        if !update.only_adds(repo)? {
            return Err(refusal("rewritten").help(Help::RevertInstead));
        }
        let base = match update.old {
            Some(old) => old,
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
        let trunk = BranchHistory::of_trunk(repo, self.tip, Some(self.default.clone()))?;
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
            let Some(shared) = shared.first() else { continue };
            if repo.is_ancestor(*shared, latest)? {
                continue;
            }
            let history = BranchHistory::beside_trunk(repo, tip, Some(other.branch), self.default.clone(), self.tip)?;
            if let Some(approved) = history.last_approved_in(new)?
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
