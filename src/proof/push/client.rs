//! What CI is going to say of a branch that is being pushed.

use super::BranchUpdate;
use crate::error::Result;
use crate::model::finding::Finding;
use crate::model::names::{Branch, ObjectId};
use crate::proof::verify::{self, Trust, VerifyRequest};
use crate::store::Workspace;

/// Where pushed work is going to be merged.
struct Destination {
    target: Branch,
    base: ObjectId,
}

/// The findings that `verify` will have once `update` has reached `remote`.
pub fn forecast(workspace: &Workspace, remote: &str, update: &BranchUpdate) -> Result<Vec<Finding>> {
    let repo = &workspace.repo;
    let Some(head) = update.new else { return Ok(Vec::new()) };
    let destination = if update.branch == workspace.trunk {
        destination_of_trunk(workspace, remote, update)?
    } else {
        destination_of_branch(workspace, head)?
    };
    let Some(Destination { target, base }) = destination else { return Ok(Vec::new()) };

    // CI takes the policy from the trunk, whatever the target.
    let policy_commit =
        if target == workspace.trunk { base } else { repo.newest_tip(&workspace.trunk)?.unwrap_or(base) };
    let trust = Trust::at(repo, policy_commit, &workspace.trunk)?;
    let report = verify::verify(repo, &trust, &VerifyRequest::new(base, head, Some(target)))?;
    Ok(report.findings)
}

fn destination_of_trunk(workspace: &Workspace, remote: &str, update: &BranchUpdate) -> Result<Option<Destination>> {
    let repo = &workspace.repo;
    // A fork's copy of the trunk is not what the project's check will go by.
    let is_fork = repo.project_remote()?.is_some_and(|project| project != remote);
    let base = if is_fork { repo.published_tip(&workspace.trunk)? } else { update.old };
    Ok(base.map(|base| Destination { target: workspace.trunk.clone(), base }))
}

fn destination_of_branch(workspace: &Workspace, head: ObjectId) -> Result<Option<Destination>> {
    // The intent at hand says nothing about a branch other than the one that is checked out.
    let intent = if head == workspace.head.id { workspace.find_intent(None)? } else { None };
    // A unit's branch goes into its intent's, which is signed whole.
    let is_unit_branch = intent.as_ref().is_some_and(|intent| intent.unit.is_some());
    if is_unit_branch && !workspace.policy().merges_by_unit() {
        return Ok(None);
    }
    let target = workspace.target(intent.as_ref())?;
    let base = workspace.repo.newest_tip(&target)?;
    Ok(base.map(|base| Destination { target, base }))
}
