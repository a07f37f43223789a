//! What has changed since a person last decided.

use std::collections::HashSet;

use super::{Intent, Workspace};
use crate::engine::{Action, Evidence, Next, State};
use crate::error::Result;
use crate::names::ObjectId;
use crate::record::trailers;
use crate::repo::{Change, Commit, Repo};
use crate::workflow::Stage;

pub struct Changes {
    pub since: ObjectId,
    /// What happened in that commit.
    pub decision: String,
    pub files: Vec<Change>,
}

/// With uncommitted work too, where the intent is this branch's. For a stale stage, only its inputs.
pub fn since_last_decision(workspace: &Workspace, intent: &Intent) -> Result<Changes> {
    let (repo, record) = (&workspace.repo, &intent.record);
    let tip = repo.commit(intent.commit)?;
    let uncommitted = if tip.id == workspace.head.id { repo.uncommitted(&[])? } else { Vec::new() };
    let now = repo.imagine_tree(tip.tree, &repo.snapshot_files(&uncommitted)?)?;
    let (since, decision) = last_decision(repo, intent, tip)?;
    let mut files = repo.diff(since.tree, now)?;
    files.retain(|change| !record.is_bookkeeping(&change.path));
    if let Next::Stale { stage, .. } = intent.next() {
        let inputs = input_paths(&intent.state, stage);
        files.retain(|change| inputs.contains(&change.path));
    }
    Ok(Changes { since: since.id, decision, files })
}

fn input_paths(state: &State, stage: &Stage) -> HashSet<String> {
    let inputs = stage.inputs().filter_map(|name| state.route.workflow.producer(name));
    let paths = inputs.flat_map(|(producer, artifact)| {
        state.places_of(producer).map(|place| state.route.path(producer, artifact, place.unit.as_ref()))
    });
    paths.collect()
}

/// For a stale stage, the last one that let that stage stand.
fn last_decision(repo: &Repo, intent: &Intent, mut commit: Commit) -> Result<(Commit, String)> {
    let next = intent.next();
    loop {
        if let Some(Ok((_, event))) = trailers::event(&commit.message) {
            let is_anchor = match (&next, &event.action) {
                (Next::Stale { at, .. }, Action::Keep { places }) => places.contains(at),
                (Next::Stale { at, .. }, action) => action.place() == Some(at),
                (_, Action::Start { .. } | Action::JumpBack { .. } | Action::Recompose { .. }) => true,
                _ => event.evidence.is_some_and(|evidence| evidence != Evidence::Auto),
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
