//! Works out a new intent's route, names and branch, and commits its first event. Both `start` and `import` begin
//! an intent this way.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{self, Names};
use super::project;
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

/// A sketch holds every choice about a new intent, once none is open any more.
pub struct Sketch {
    pub description: String,
    pub workflow: Workflow,
    pub axes: Axes,
    /// An imported intent may already have one.
    pub id: Option<IntentId>,
    pub label: Option<Label>,
    pub space: Slug,
    /// The intent begins at this stage or phase.
    pub stage: Option<String>,
    /// The code is scanned even if the space has a scan.
    pub rescan: bool,
    pub branching: Branching,
}

/// These three settings say how much of a workflow runs, and how thoroughly.
pub struct Axes {
    pub scope: Option<Scope>,
    pub depth: Level,
    pub test_strategy: Level,
}

/// Says on which branch a new intent begins.
pub enum Branching {
    /// It begins on the current branch, and adopts any work that this has.
    Here,
    /// It begins on a new branch.
    NewBranch {
        /// The branch is cut from this revision, or else from the trunk.
        from: Option<String>,
        /// The branch is checked out there.
        checkout: Checkout,
    },
}

/// An outset is an intent that is ready to begin. Its route may still be adjusted.
pub struct Outset {
    pub route: Route,
    description: String,
    parent: Commit,
    /// Without one, the intent begins on the current branch.
    pub new_branch: Option<NewBranch>,
}

/// This is the branch that will be made for an intent.
pub struct NewBranch {
    pub name: Branch,
    checkout: Checkout,
}

/// This is an intent whose first event has just been committed.
pub struct Begun {
    pub intent: Intent,
    /// Its branch was checked out in this new working tree.
    pub worktree: Option<PathBuf>,
}

/// Commits the settings that `init` wrote, so that the branch is cut from a trunk that has them.
pub fn commit_settings(workspace: &mut Workspace) -> Result<()> {
    let is_on_trunk = workspace.is_on(&workspace.trunk);
    if is_on_trunk && workspace.repo.subtree(workspace.head.tree, SETTINGS)?.is_none() {
        workspace.commit_files(&workspace.repo.list_files(SETTINGS)?, "chore(aidlc): set up git-aidlc")?;
    }
    Ok(())
}

/// Works everything out, and writes nothing.
pub fn prepare(workspace: &Workspace, sketch: Sketch) -> Result<Outset> {
    let parent = parent(workspace, &sketch.branching)?;
    let id = sketch.id.unwrap_or_else(|| IntentId(uuid::Uuid::now_v7()));
    let Names { label, record, root } = names::free(workspace, &sketch, &parent, id)?;
    let facts = ProjectFacts::at(workspace, &parent, &sketch.space, sketch.rescan)?;
    let mut execute = Vec::new();
    let mut dropped = Vec::new();
    for stage in sketch.workflow.stages_in(sketch.axes.scope.as_ref()) {
        if facts.drop(stage) {
            dropped.push(stage.slug.clone());
        } else {
            execute.push(stage.slug.clone());
        }
    }
    let mut begins_at = None;
    if let Some(name) = &sketch.stage {
        let first = sketch.workflow.find(name, |stage| execute.contains(&stage.slug))?;
        if !execute.contains(&first.slug) {
            execute.push(first.slug.clone());
        }
        begins_at = Some(first.slug.clone());
    }
    let mut route = Route {
        format: FormatVersion::CURRENT,
        intent: id,
        root,
        first_root: None,
        codekb: format!("{}/{}", scans_of_repository(workspace, &parent, &sketch.space)?, record.name()),
        record,
        label,
        target: target(workspace, &sketch.branching)?,
        project: facts.project,
        scope: sketch.axes.scope.as_ref().map(|scope| scope.name.clone()),
        depth: sketch.axes.depth,
        test_strategy: sketch.axes.test_strategy,
        execute,
        dropped,
        begins_at,
        adopted: false,
        imported: false,
        units: Vec::new(),
        workflow: sketch.workflow,
    };
    let new_branch = match sketch.branching {
        Branching::NewBranch { checkout, .. } => Some(NewBranch { name: route.record.branch(), checkout }),
        Branching::Here => {
            route.adopted = holds_source(workspace, &route)?;
            None
        }
    };
    if let Some(scope) = &sketch.axes.scope {
        route.apply_overrides(scope);
    }
    Ok(Outset { route, description: sketch.description, parent, new_branch })
}

/// These facts about a project decide which of a scope's stages it has no use for.
pub struct ProjectFacts {
    pub project: ProjectType,
    is_scanned: bool,
}

impl ProjectFacts {
    pub fn at(workspace: &Workspace, parent: &Commit, space: &Slug, rescan: bool) -> Result<Self> {
        let project = project::kind(&workspace.repo, parent.tree)?;
        let is_scanned = !rescan && workspace.repo.subtree(parent.tree, &scans_of_space(space))?.is_some();
        Ok(Self { project, is_scanned })
    }

    pub fn drop(&self, stage: &Stage) -> bool {
        stage.drops_when.iter().any(|fact| match fact {
            ProjectFact::Scanned => self.is_scanned,
            ProjectFact::Greenfield => self.project == ProjectType::Greenfield,
        })
    }
}

fn scans_of_space(space: &Slug) -> String {
    format!("{}/codekb", layout::space_folder(space.as_str()))
}

/// Earlier scans have settled the repository's name, since each clone's folder may have another.
fn scans_of_repository(workspace: &Workspace, parent: &Commit, space: &Slug) -> Result<String> {
    let scans = scans_of_space(space);
    if let Some((name, _)) = workspace.repo.folders(parent.tree, &scans)?.pop() {
        return Ok(format!("{scans}/{name}"));
    }
    let folder = workspace.repo.common_dir().parent().and_then(Path::file_name).unwrap_or_default();
    Ok(format!("{scans}/{}", Label::for_description(&folder.to_string_lossy())))
}

/// Tells whether this branch has changed source since it left the trunk.
pub fn holds_source(workspace: &Workspace, route: &Route) -> Result<bool> {
    Ok(workspace.fork_point()?.is_some() && !workspace.source_changes(route)?.is_empty())
}

/// Returns the commit on which the first event goes.
pub fn parent(workspace: &Workspace, branching: &Branching) -> Result<Commit> {
    let repo = &workspace.repo;
    match branching {
        Branching::Here => Ok(workspace.head.clone()),
        Branching::NewBranch { from: Some(revision), .. } => repo.commit(repo.require(revision)?),
        Branching::NewBranch { from: None, .. } => repo.commit(workspace.trunk_tip()?),
    }
}

/// Returns the branch that the work is meant for.
fn target(workspace: &Workspace, branching: &Branching) -> Result<Branch> {
    if let Branching::NewBranch { from: Some(revision), .. } = branching
        && let Some(named) = workspace.repo.branch_named_by(revision)?
    {
        return Ok(named);
    }
    Ok(workspace.trunk.clone())
}

/// Commits the route and the first event, and checks the intent's branch out.
pub fn begin(workspace: &mut Workspace, outset: Outset) -> Result<Begun> {
    let Outset { route, description, parent, new_branch } = outset;
    let yaml = route::render(&route)?;
    // The intent goes by the route as every later reader will find it.
    let route = Arc::new(route::parse("the new route", yaml.as_bytes())?);
    let record = route.record.clone();
    let branch = match &new_branch {
        Some(new) => new.name.clone(),
        None => workspace.writable_branch()?.clone(),
    };
    let mut draft = Draft::new(Action::Start { route: content::digest(yaml.as_bytes()) }).saying(Some(description));
    draft.own_files.push((record.route(), Some(workspace.repo.store(&yaml)?)));
    let destination = Destination {
        record: &record,
        intent: route.intent,
        prev: Vec::new(),
        parent: &parent,
        writer: workspace.writer(&branch)?,
        waiting: Inbox(&workspace.repo).leading_to_start()?,
    };
    let mut prepared = workspace.prepare_at(destination, draft);
    prepared.add_views(&workspace.repo, &Intent::new(record.clone(), State::new(route), parent.id))?;
    let mut worktree = None;
    match new_branch {
        None => workspace.publish(&prepared)?,
        Some(new) => workspace.publish_elsewhere(&prepared, |commit| {
            worktree = workspace.repo.branch_off(&branch, commit, new.checkout)?;
            Ok(())
        })?,
    }
    workspace.tie(&branch, &record)?;
    workspace.reload()?;
    let tip = workspace.repo.tip(&branch.full_name())?.unwrap_or(workspace.head.id);
    let intent = workspace.load(&workspace.repo.commit(tip)?, &record)?;
    Ok(Begun { intent, worktree })
}
