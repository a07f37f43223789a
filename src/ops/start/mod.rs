//! Begins an intent.

mod names;
mod project;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::names::Names;
use crate::error::Result;
use crate::format::{content, route};
use crate::git::{Checkout, Commit};
use crate::model::engine::{Action, State};
use crate::model::names::layout::{self, SETTINGS};
use crate::model::names::{Branch, FormatVersion, IntentId, Label, Slug};
use crate::model::workflow::{Level, ProjectFact, ProjectType, Route, Scope, Stage, Workflow};
use crate::store::recording::Destination;
use crate::store::waiting_prompts::Inbox;
use crate::store::{Draft, Intent, Workspace};

pub struct Request {
    pub description: String,
    pub workflow: Workflow,
    pub scope: Option<Scope>,
    pub depth: Level,
    pub test_strategy: Level,
    /// An imported intent may already have one.
    pub id: Option<IntentId>,
    pub label: Option<Label>,
    pub space: Slug,
    /// The stage or phase to begin at.
    pub stage: Option<String>,
    /// Scan the code even if the space has a scan.
    pub rescan: bool,
    pub branching: Branching,
}

pub enum Branching {
    /// On the current branch.
    Here,
    /// On a new branch, cut from the trunk unless a revision is given.
    NewBranch { from: Option<String>, checkout: Checkout },
}

/// An intent that is ready to start. Its route may still be adjusted.
pub struct Outset {
    pub route: Route,
    pub description: String,
    pub parent: Commit,
    /// None to start on the current branch.
    pub new_branch: Option<(Branch, Checkout)>,
}

/// Commits the settings that `init` wrote, so that the branch is cut from a trunk that has them.
pub fn commit_settings(workspace: &mut Workspace) -> Result<()> {
    let is_on_trunk = workspace.is_on(&workspace.trunk);
    if is_on_trunk && workspace.repo.subtree(workspace.head.tree, SETTINGS)?.is_none() {
        workspace.commit_files(&workspace.repo.list_files(SETTINGS)?, "chore(aidlc): set up git-aidlc")?;
    }
    Ok(())
}

pub fn plan(workspace: &Workspace, request: Request) -> Result<Outset> {
    let (parent, target) = origin(workspace, &request.branching)?;
    let id = request.id.unwrap_or_else(|| IntentId(uuid::Uuid::now_v7()));
    let Names { label, record, root } = names::free(workspace, &request, &parent, id)?;
    let scans = format!("{}/codekb", layout::space_folder(request.space.as_str()));
    let project = project::kind(&workspace.repo, parent.tree)?;
    let is_scanned = !request.rescan && workspace.repo.subtree(parent.tree, &scans)?.is_some();
    let holds = |fact: &ProjectFact| {
        if *fact == ProjectFact::Scanned { is_scanned } else { project == ProjectType::Greenfield }
    };
    let in_scope = request.workflow.stages_in(request.scope.as_ref());
    let (dropped, mut execute): (Vec<&Stage>, Vec<_>) = in_scope.partition(|stage| stage.drops_when.iter().any(holds));
    let begins_at =
        request.stage.as_ref().map(|name| request.workflow.find(name, |stage| execute.contains(&stage))).transpose()?;
    execute.extend(begins_at.filter(|stage| !execute.contains(stage)));
    let slugs = |stages: Vec<&Stage>| stages.into_iter().map(|stage| stage.slug.clone()).collect();
    let repository =
        workspace.repo.common_dir().parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let repository = workspace
        .repo
        .folders(parent.tree, &scans)?
        .pop()
        .map_or_else(|| Label::for_description(&repository).to_string(), |(name, _)| name);
    let mut route = Route {
        format: FormatVersion::CURRENT,
        intent: id,
        root,
        first_root: None,
        codekb: format!("{scans}/{repository}/{}", record.name()),
        record: record.clone(),
        label,
        target,
        project,
        scope: request.scope.as_ref().map(|scope| scope.name.clone()),
        depth: request.depth,
        test_strategy: request.test_strategy,
        execute: slugs(execute),
        dropped: slugs(dropped),
        begins_at: begins_at.map(|stage| stage.slug.clone()),
        adopted: false,
        imported: false,
        units: Vec::new(),
        workflow: request.workflow.clone(),
    };
    let new_branch = match request.branching {
        Branching::NewBranch { checkout, .. } => Some((record.branch(), checkout)),
        Branching::Here => {
            route.adopted = holds_source(workspace, &route)?;
            None
        }
    };
    Ok(Outset { route, description: request.description, parent, new_branch })
}

/// Whether this branch has changed source since it left the trunk.
pub fn holds_source(workspace: &Workspace, route: &Route) -> Result<bool> {
    Ok(workspace.fork_point()?.is_some() && !workspace.source_changes(route)?.is_empty())
}

/// The commit to start from, and the branch that the work is meant for.
fn origin(workspace: &Workspace, branching: &Branching) -> Result<(Commit, Branch)> {
    let (repo, trunk) = (&workspace.repo, &workspace.trunk);
    match branching {
        Branching::Here => Ok((workspace.head.clone(), trunk.clone())),
        Branching::NewBranch { from: Some(revision), .. } => {
            let target = repo.branch_named_by(revision)?.unwrap_or_else(|| trunk.clone());
            Ok((repo.commit(repo.require(revision)?)?, target))
        }
        Branching::NewBranch { from: None, .. } => Ok((repo.commit(workspace.trunk_tip()?)?, trunk.clone())),
    }
}

/// Returns the folder of the new working tree, if one was made.
pub fn begin(workspace: &mut Workspace, plan: Outset) -> Result<(Intent, Option<PathBuf>)> {
    let yaml = route::render(&plan.route)?;
    let route = Arc::new(route::parse("the new route", yaml.as_bytes())?);
    let record = route.record.clone();
    let branch =
        plan.new_branch.as_ref().map_or_else(|| workspace.writable_branch(), |(branch, _)| Ok(branch))?.clone();
    let mut draft =
        Draft::new(Action::Start { route: content::digest(yaml.as_bytes()) }).saying(Some(plan.description));
    draft.own_files.push((record.route(), Some(workspace.repo.store(&yaml)?)));
    let (writer, waiting) = (workspace.writer(&branch)?, Inbox(&workspace.repo).leading_to_start()?);
    let destination =
        Destination { record: &record, intent: route.intent, prev: Vec::new(), parent: &plan.parent, writer, waiting };
    let mut prepared = workspace.prepare_at(destination, draft);
    prepared.add_views(&workspace.repo, &Intent::new(record.clone(), State::new(route), plan.parent.id))?;
    let mut folder = None;
    match plan.new_branch {
        None => workspace.publish(&prepared)?,
        Some((_, checkout)) => {
            workspace.publish_elsewhere(&prepared, |commit| {
                workspace.repo.branch_off(&branch, commit, checkout).map(|made| folder = made)
            })?;
        }
    }
    workspace.tie(&branch, &record)?;
    workspace.reload()?;
    let commit = workspace.repo.commit(workspace.repo.tip(&branch.full_name())?.unwrap_or(workspace.head.id))?;
    Ok((workspace.load(&commit, &record)?, folder))
}
