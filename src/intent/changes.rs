//! What has changed since a person last decided.

use super::{Intent, Workspace};
use crate::engine::{Action, Evidence, Next};
use crate::error::Result;
use crate::names::ObjectId;
use crate::record::trailers;
use crate::repo::{Change, Commit, Repo};

pub struct Changes {
    pub since: ObjectId,
    /// What happened in that commit.
    pub decision: String,
    pub files: Vec<Change>,
}

/// With uncommitted work too, where the intent is this branch's.
pub fn since_last_decision(workspace: &Workspace, intent: &Intent) -> Result<Changes> {
    let (repo, record) = (&workspace.repo, &intent.record);
    let tip = repo.commit(intent.commit)?;
    let uncommitted = if tip.id == workspace.head.id { repo.uncommitted(&[])? } else { Vec::new() };
    let now = repo.imagine_tree(tip.tree, &repo.snapshot_files(&uncommitted)?)?;
    let (since, decision) = last_decision(repo, intent, tip)?;
    let mut files = repo.diff(since.tree, now)?;
    files.retain(|change| record.audit_owner(&change.path).is_none() && change.path != record.view());
    Ok(Changes { since: since.id, decision, files })
}

/// For a stale stage, the point before the approval that made it so.
fn last_decision(repo: &Repo, intent: &Intent, mut commit: Commit) -> Result<(Commit, String)> {
    let is_stale = matches!(intent.next(), Next::Stale { .. });
    loop {
        if let Some(Ok((_, event))) = trailers::event(&commit.message) {
            let is_anchor = match event.action {
                Action::Start { .. } | Action::JumpBack { .. } | Action::Recompose { .. } => true,
                _ => event.evidence.is_some_and(|evidence| evidence != Evidence::Auto) && !is_stale,
            };
            if is_anchor && event.intent == intent.state.route.intent {
                return Ok((commit, event.action.to_string()));
            }
        }
        match repo.first_parent(&commit)? {
            Some(parent) if repo.subtree(parent.tree, intent.record.as_str())?.is_some() => commit = parent,
            _ => return Ok((commit, "the intent's first commit".into())),
        }
    }
}
