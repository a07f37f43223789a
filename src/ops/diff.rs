//! What has changed since a person last decided.

use std::collections::HashSet;

use itertools::Itertools;

use crate::error::Result;
use crate::format::{spec_json, trailers};
use crate::git::{Change, Commit, Edit, Repo};
use crate::model::engine::{Action, Event, EventId, Evidence, Next, State};
use crate::model::names::ObjectId;
use crate::model::workflow::Stage;
use crate::store::event_commit::generated;
use crate::store::{Intent, Workspace, artifacts, work_digest};

/// The work that a person has not yet seen.
pub struct Changes {
    /// This commit holds their last decision.
    pub since: ObjectId,
    /// This says what happened in that commit.
    pub decision: String,
    /// These files differ from what they saw then. Source comes first.
    pub files: Vec<Change>,
}

/// The commit that holds a person's last decision.
struct Decided {
    commit: Commit,
    /// There is none where history no longer tells, and the commit is the intent's first.
    event: Option<Event>,
}

/// Lists the changes, with uncommitted work too where the intent is this branch's. For a stale stage, only
/// its inputs count.
pub fn since_last_decision(workspace: &Workspace, intent: &Intent) -> Result<Changes> {
    let repo = &workspace.repo;
    let tip = repo.commit(intent.commit)?;
    let decided = last_decision(repo, intent, tip.clone())?;
    let baseline = baseline(workspace, intent, &decided)?;
    let changes =
        if tip.id == workspace.head.id { repo.changes_on_disk(baseline)? } else { repo.diff(baseline, tip.tree)? };
    let mut files = Vec::new();
    for change in changes {
        if !intent.record.is_bookkeeping(&change.path) && !came_with(workspace, &intent.state, &decided, &change)? {
            files.push(change);
        }
    }
    if let Next::Stale { stage, .. } = intent.next() {
        let inputs = input_paths(&intent.state, stage);
        files.retain(|change| inputs.contains(&change.path));
    }
    let is_source = |change: &Change| workspace.policy().is_source(&change.path, [&*intent.state.route]);
    files.sort_by_cached_key(|change| !is_source(change));
    let decision = match decided.event {
        Some(event) => event.action.to_string(),
        None => "the intent's first commit".into(),
    };
    Ok(Changes { since: decided.commit.id, decision, files })
}

/// The tree that the person decided on, with whatever the branch has taken from its base since.
fn baseline(workspace: &Workspace, intent: &Intent, decided: &Decided) -> Result<ObjectId> {
    let repo = &workspace.repo;
    // Anything can be amended into the decision's own commit afterwards, so its parent is what they saw.
    let seen = repo.first_parent(&decided.commit)?.unwrap_or_else(|| decided.commit.clone());
    let bases = base_tips(workspace, intent)?;
    let old_fork = repo.merge_bases(seen.id, &bases)?.first().copied();
    let new_fork = repo.merge_bases(intent.commit, &bases)?.first().copied();
    let (Some(old_fork), Some(new_fork)) = (old_fork, new_fork) else { return Ok(seen.tree) };
    let tree = if old_fork == new_fork { seen.tree } else { carried_onto(repo, &seen, old_fork, new_fork)? };
    repo.imagine_tree(tree, &folded_in_unseen(workspace, intent, decided, &seen, old_fork)?)
}

/// The tips of the branches whose work isn't this intent's. One that runs on the trunk has none.
pub(super) fn base_tips(workspace: &Workspace, intent: &Intent) -> Result<Vec<ObjectId>> {
    let trunk = &workspace.trunk;
    if workspace.is_on(trunk) && workspace.tied_record(trunk).as_ref() == Some(&intent.record) {
        return Ok(Vec::new());
    }
    let mut tips = workspace.trunk_tips()?.to_vec();
    let target = &intent.state.route.target;
    if target != trunk && !workspace.is_on(target) {
        tips.extend(workspace.repo.tips(target)?);
    }
    Ok(tips.into_iter().unique().collect())
}

/// `seen` as it would be on top of `new_fork`. Where the two conflict, the files that both changed
/// stay as they were seen, so that the resolution shows.
fn carried_onto(repo: &Repo, seen: &Commit, old_fork: ObjectId, new_fork: ObjectId) -> Result<ObjectId> {
    if let Some(merged) = repo.merge_commits(new_fork, seen.id)? {
        return Ok(merged);
    }
    let mut theirs = Vec::new();
    for Change { path, old, new, .. } in repo.diff(repo.tree_of(old_fork)?, repo.tree_of(new_fork)?)? {
        if repo.snapshot(seen.tree).file(&path)? == old {
            theirs.push((path, new));
        }
    }
    repo.imagine_tree(seen.tree, &theirs)
}

/// The edits that take back source which a rebase has folded into earlier event commits. There are
/// none where the gate that the person passed is known to have shown that very source.
fn folded_in_unseen(
    workspace: &Workspace,
    intent: &Intent,
    decided: &Decided,
    seen: &Commit,
    fork: ObjectId,
) -> Result<Vec<Edit>> {
    let repo = &workspace.repo;
    let source_between = |old: ObjectId, new: ObjectId| -> Result<Vec<Change>> {
        let mut changes = repo.diff(old, new)?;
        changes.retain(|change| workspace.policy().is_source(&change.path, [&*intent.state.route]));
        Ok(changes)
    };
    let gate: Option<EventId> = decided.event.as_ref().and_then(|event| event.action.passed_gate());
    let mut folded = Vec::new();
    // Newest first, so that the oldest version of a path is the one that stays.
    for commit in repo.commits_between(&[fork], seen.id)?.into_iter().rev() {
        let Some(Ok((id, event))) = trailers::event(&commit.message) else { continue };
        if let Action::Submit { source, .. } = &event.action
            && Some(id) == gate
            && *source == work_digest::of(&source_between(repo.tree_of(fork)?, seen.tree)?)
        {
            return Ok(Vec::new());
        }
        if event.intent == intent.state.route.intent
            && let Some(parent) = repo.first_parent(&commit)?
        {
            let changes = source_between(parent.tree, commit.tree)?.into_iter();
            // An event that renames the artifacts' folder removes files that now look like source.
            folded.extend(changes.filter(|change| change.new.is_some()).map(|change| (change.path, change.old)));
        }
    }
    Ok(folded)
}

/// Whether the change is one that the decision's commit rightly holds: a file that the tool wrote,
/// or an artifact as it was approved.
fn came_with(workspace: &Workspace, state: &State, decided: &Decided, change: &Change) -> Result<bool> {
    let repo = &workspace.repo;
    let route = &state.route;
    let path = &change.path;
    if !route.holds(path) || repo.snapshot(decided.commit.tree).file(path)? != change.new {
        return Ok(false);
    }
    if [route.record.route(), generated::file_in(&route.record)].contains(path)
        || spec_json::path(state).as_ref() == Some(path)
    {
        return Ok(true);
    }
    let Some(file) = change.new else { return Ok(false) };
    let content = artifacts::digest_of(repo, file)?;
    Ok(state.approved_artifacts().get(path).is_some_and(|(_, approved)| *approved == content))
}

fn input_paths(state: &State, stage: &Stage) -> HashSet<String> {
    let mut paths = HashSet::new();
    for (producer, artifact) in stage.inputs().filter_map(|name| state.route.workflow.producer(name)) {
        for place in state.places_of(producer) {
            for source in [artifact].into_iter().chain(producer.stand_in_for(artifact)) {
                paths.insert(state.route.path(producer, source, place.unit.as_ref()));
            }
        }
    }
    paths
}

/// For a stale stage, this is the last decision that let that stage stand.
fn last_decision(repo: &Repo, intent: &Intent, mut commit: Commit) -> Result<Decided> {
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
                return Ok(Decided { commit, event: Some(event) });
            }
        }
        match repo.first_parent(&commit)? {
            Some(parent) if repo.subtree(parent.tree, intent.record.as_str())?.is_some() => commit = parent,
            _ => return Ok(Decided { commit, event: None }),
        }
    }
}
