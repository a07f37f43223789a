//! The pre-push hook. Unsigned work in progress goes through, with what CI will say of it.

use super::{Outcome, Update, dropped, updates};
use crate::error::Result;
use crate::model::finding::Finding;
use crate::proof::verify::{self, Trust, VerifyRequest};
use crate::store::Workspace;

pub fn before_push(workspace: &Workspace, remote: &str, input: &str) -> Result<Outcome> {
    let updates = updates(input, [1, 0, 2])?;
    let refusals = dropped::check(&workspace.repo, Some(remote), &updates)?;
    // Where no verdict can be had, as before the first key, CI says so itself.
    let advise = |update: &Update| Some((update.branch.clone(), forecast(workspace, remote, update).ok()?));
    let advice = updates.iter().filter(|_| refusals.is_empty()).filter_map(advise).collect();
    Ok(Outcome { refusals, advice })
}

fn forecast(workspace: &Workspace, remote: &str, update: &Update) -> Result<Vec<Finding>> {
    let repo = &workspace.repo;
    let (target, base) = if update.branch == workspace.trunk {
        // A fork's copy of the trunk is not what the project's check will go by.
        let is_fork = repo.project_remote()?.is_some_and(|project| project != remote);
        let base = if is_fork { repo.published_tip(&workspace.trunk)? } else { update.old };
        (workspace.trunk.clone(), base)
    } else {
        let intent = workspace.find_intent(None)?.filter(|_| update.new == Some(workspace.head.id));
        // A unit's branch goes into its intent's, which is signed whole.
        if intent.as_ref().is_some_and(|intent| intent.unit.is_some()) && !workspace.policy().merges_by_unit() {
            return Ok(Vec::new());
        }
        let target = workspace.target(intent.as_ref())?;
        let base = repo.newest_tip(&target)?;
        (target, base)
    };
    let (Some(base), Some(head)) = (base, update.new) else { return Ok(Vec::new()) };
    let policy = if target == workspace.trunk { None } else { repo.newest_tip(&workspace.trunk)? };
    let trust = Trust::at(repo, policy.unwrap_or(base), &workspace.trunk)?;
    Ok(verify::verify(repo, &trust, &VerifyRequest::new(base, head, Some(target)))?.findings)
}
