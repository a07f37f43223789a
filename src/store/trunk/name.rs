//! Which branch is the trunk. The branch at hand has no say, or it could name itself and be trusted.

use itertools::Itertools;

use crate::error::Result;
use crate::git::Repo;
use crate::model::limits::CONFIGURATION;
use crate::model::names::layout::{CONFIG, SETTINGS};
use crate::model::names::{Branch, ObjectId};
use crate::model::policy::Policy;
use crate::store::Workspace;

impl Workspace {
    /// The trunk of a project that has a policy: the one that this policy names, or else the branch that holds it.
    pub fn adopted_trunk(repo: &Repo) -> Result<Option<Branch>> {
        let known = [repo.default_branch()?, repo.recorded_trunk()];
        let candidates: Vec<_> =
            known.into_iter().flatten().chain(Repo::USUAL_TRUNKS.map(Branch::new)).dedup().collect();
        // What the project has published comes before anything that was only checked out here.
        for branch in &candidates {
            if let Some(trunk) = named_at(repo, branch, repo.published_tip(branch)?)? {
                return Ok(Some(trunk));
            }
        }
        for branch in &candidates {
            if let Some(trunk) = named_at(repo, branch, repo.tip(&branch.full_name())?)? {
                return Ok(Some(trunk));
            }
        }
        Ok(None)
    }

    /// The trunk of a project in which [`Self::adopted_trunk`] finds none. `proposed` is what the working
    /// tree's policy says, and counts only in a clone that knows nothing better.
    pub fn provisional_trunk(repo: &Repo, proposed: Option<&Branch>) -> Result<Branch> {
        if let Some(recorded) = repo.recorded_trunk() {
            return Ok(recorded);
        }
        // No such branch is here, so the default policy holds, and whatever needs the trunk says how to fetch it.
        if repo.remote_with_unknown_trunk()?.is_some() {
            return Ok(Branch::new(Repo::USUAL_TRUNKS[0]));
        }
        let Some(proposed) = proposed else { return repo.likely_trunk() };
        if repo.published_tip(proposed)?.is_some() {
            return Ok(proposed.clone());
        }
        Ok(repo.evident_trunk()?.unwrap_or_else(|| proposed.clone()))
    }
}

/// No trunk is named where `branch` has no settings at `tip`.
fn named_at(repo: &Repo, branch: &Branch, tip: Option<ObjectId>) -> Result<Option<Branch>> {
    let Some(tip) = tip else { return Ok(None) };
    let files = repo.snapshot_at(tip)?;
    if files.folder(SETTINGS)?.is_none() {
        return Ok(None);
    }
    // A broken policy names no other branch, and whatever needs the policy reports it.
    let named = match files.read(CONFIG, CONFIGURATION) {
        Ok(Some(config)) => Policy::parse(&config).ok().and_then(|policy| policy.trunk),
        Ok(None) | Err(_) => None,
    };
    Ok(Some(named.unwrap_or_else(|| branch.clone())))
}
