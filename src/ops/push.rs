//! What the hooks do as a push leaves a clone, and as it reaches a server.

use crate::error::Result;
use crate::git::Repo;
use crate::model::finding::Finding;
use crate::model::names::Branch;
use crate::proof::push::server::Guarded;
use crate::proof::push::{BranchUpdate, client, dropped};
use crate::store::Workspace;

/// What a hook makes of a push.
#[derive(Debug, Default)]
pub struct PushCheck {
    /// Why the push is refused. It goes ahead if there is nothing here.
    pub refusals: Vec<Finding>,
    /// The branches that don't pass `verify`, and that are let through all the same.
    pub unverified: Vec<UnverifiedBranch>,
}

/// A pushed branch that doesn't pass `verify`.
#[derive(Debug)]
pub struct UnverifiedBranch {
    /// Its name on the remote.
    pub branch: Branch,
    /// What `verify` finds, which is at least one thing.
    pub findings: Vec<Finding>,
}

impl PushCheck {
    fn let_through(&mut self, update: &BranchUpdate, findings: Vec<Finding>) {
        if !findings.is_empty() {
            self.unverified.push(UnverifiedBranch { branch: update.branch.clone(), findings });
        }
    }
}

/// Refuses a push that would take events from `remote`. Unsigned work in progress goes through, with what
/// CI will say of it. `refs` is what git gives a pre-push hook.
pub fn before_sending(workspace: &Workspace, remote: &str, refs: &str) -> Result<PushCheck> {
    let updates = BranchUpdate::from_pre_push(refs)?;
    let refusals = dropped::check(&workspace.repo, Some(remote), &updates)?;
    let mut check = PushCheck { refusals, unverified: Vec::new() };
    if !check.refusals.is_empty() {
        return Ok(check);
    }
    for update in &updates {
        // A forecast is only advice. Where no verdict can be had, as before the first key, CI says so itself.
        if let Ok(findings) = client::forecast(workspace, remote, update) {
            check.let_through(update, findings);
        }
    }
    Ok(check)
}

/// Refuses a push that would take events from the server, or move a guarded branch to something that doesn't
/// pass `verify`. `refs` is what git gives a pre-receive hook.
pub fn before_receiving(repo: &Repo, refs: &str) -> Result<PushCheck> {
    let mut updates = BranchUpdate::from_pre_receive(refs)?;
    for update in &mut updates {
        // A push to an alias, such as master for main, moves the branch that it stands for.
        if let Some(meant) = repo.branch_behind(&update.branch.full_name())? {
            update.branch = meant;
        }
    }
    let guarded = Guarded::read(repo)?;
    let mut check = PushCheck::default();
    for update in updates.iter().filter(|update| guarded.covers(&update.branch)) {
        let findings = guarded.findings(repo, update)?;
        if guarded.only_reports() {
            check.let_through(update, findings);
        } else {
            check.refusals.extend(findings);
        }
    }
    check.refusals.extend(dropped::check(repo, None, &updates)?);
    Ok(check)
}
