//! Begins an intent.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::branches::Checkout;
use super::inbox::Inbox;
use super::recording::Destination;
use super::{Draft, Intent, Workspace, registry};
use crate::FORMAT;
use crate::checks::code_in_record::is_code;
use crate::engine::{Action, State};
use crate::error::{Error, Result};
use crate::record::layout::{self, SETTINGS};
use crate::record::{RecordPath, content, secrets};
use crate::repo::{Branch, Commit, File, ObjectId, Repo};
use crate::workflow::{IntentId, Level, ProjectFact, ProjectType, Route, Scope, Slug, Stage, Workflow};

pub struct Request {
    pub description: String,
    pub workflow: Workflow,
    pub scope: Option<Scope>,
    pub depth: Level,
    pub test_strategy: Level,
    pub label: Option<Slug>,
    pub space: Slug,
    /// The stage or phase to begin at.
    pub stage: Option<String>,
    /// Scan the code even if the space has a scan.
    pub rescan: bool,
    pub site: Site,
}

pub enum Site {
    /// On the current branch.
    Here,
    /// On a new branch, cut from the trunk unless a revision is given.
    NewBranch { from: Option<String>, checkout: Checkout },
}

/// An intent that is ready to start. Its route may still be adjusted.
pub struct Plan {
    pub route: Route,
    pub description: String,
    pub parent: Commit,
    /// None to start on the current branch.
    pub new_branch: Option<(Branch, Checkout)>,
}

/// Commits the settings that `init` wrote, so that the branch is cut from a trunk that has them.
pub fn commit_settings(workspace: &mut Workspace) -> Result<()> {
    let is_on_trunk = workspace.branch_name() == Some(&workspace.trunk);
    if is_on_trunk && workspace.repo.subtree(workspace.head.tree, SETTINGS)?.is_none() {
        workspace.commit_files(&workspace.repo.list_files(SETTINGS)?, "chore(aidlc): set up git-aidlc")?;
    }
    Ok(())
}

pub fn plan(workspace: &Workspace, request: Request) -> Result<Plan> {
    let (parent, target) = origin(workspace, &request.site)?;
    let date = chrono::Utc::now().format("%y%m%d").to_string();
    let (label, root) = free_names(workspace, &request, &parent, &date)?;
    let record = RecordPath::of_intent(&request.space, &date, &label);
    let scans = format!("{}/codekb", layout::space_folder(request.space.as_str()));
    let project = project_type(&workspace.repo, parent.tree)?;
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
        .map_or_else(|| Slug::label_for(&repository).to_string(), |(name, _)| name);
    let mut route = Route {
        format: FORMAT,
        intent: IntentId(uuid::Uuid::now_v7()),
        root: root.replace("{record}", record.as_str()),
        codekb: format!("{scans}/{repository}/{}", record.name()),
        record: record.to_string(),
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
    let new_branch = match request.site {
        Site::NewBranch { checkout, .. } => Some((Branch(record.branch()), checkout)),
        Site::Here => {
            route.adopted = holds_source(workspace, &route)?;
            None
        }
    };
    Ok(Plan { route, description: request.description, parent, new_branch })
}

/// Whether this branch has changed source since it left the trunk.
pub fn holds_source(workspace: &Workspace, route: &Route) -> Result<bool> {
    let Some(fork) = workspace.fork_point()? else { return Ok(false) };
    let work = workspace.repo.diff(workspace.repo.tree_of(fork)?, workspace.head.tree)?;
    Ok(work.iter().any(|change| workspace.policy().is_source(&change.path, [route])))
}

/// The commit to start from, and the branch that the work is meant for.
fn origin(workspace: &Workspace, site: &Site) -> Result<(Commit, String)> {
    let (repo, trunk) = (&workspace.repo, &workspace.trunk);
    match site {
        Site::Here => Ok((workspace.head.clone(), trunk.clone())),
        Site::NewBranch { from: Some(revision), .. } => Ok((
            repo.commit(repo.require(revision)?)?,
            repo.branch_named_by(revision)?.map_or_else(|| trunk.clone(), |branch| branch.0),
        )),
        Site::NewBranch { from: None, .. } => Ok((repo.commit(workspace.trunk_tip()?)?, trunk.clone())),
    }
}

/// A label and an artifact folder that nobody has taken, here or on a fetched branch.
fn free_names(workspace: &Workspace, request: &Request, parent: &Commit, date: &str) -> Result<(Slug, String)> {
    let repo = &workspace.repo;
    let branches = repo.branches()?;
    let sightings = registry::sightings(workspace)?;
    // Another tool's record keeps its folder, and hands its label on to the intent that imports it.
    let is_in_the_way =
        |sighting: &&registry::Sighting| sighting.record.name().starts_with(date) || sighting.is_ours(repo);
    let taken: HashSet<_> = sightings.iter().filter(is_in_the_way).map(|sighting| sighting.record.label()).collect();
    let tips: HashSet<_> = branches.iter().map(|(_, tip)| *tip).chain([parent.id]).collect();
    let trees = tips.into_iter().map(|tip| repo.tree_of(tip)).collect::<Result<Vec<_>>>()?;
    let is_used = |folder: &str| {
        repo.exists(folder) || trees.iter().any(|tree| repo.lookup(*tree, folder).is_ok_and(|found| found.is_some()))
    };
    let template = request.workflow.root.trim_end_matches('/');
    let root_for = |label: &Slug| template.replace("{label}", label.as_str()).replace("{date}", date);
    let is_free = |label: &Slug| {
        let has_branch = branches.iter().any(|(name, _)| name.ends_with(&format!("/aidlc/{date}-{label}")));
        !(taken.contains(label.as_str()) || has_branch || (template.contains("{label}") && is_used(&root_for(label))))
    };
    let wanted = request.label.clone().unwrap_or_else(|| Slug::label_for(&secrets::mask(&request.description)));
    let label = std::iter::once(wanted.clone())
        .chain((2..).map(|number| wanted.numbered(number)))
        .find(is_free)
        .unwrap_or(wanted);
    let root = root_for(&label);
    let is_shared = !template.contains("{label}") && !template.contains("{record}") && is_used(&root);
    Ok((label.clone(), if is_shared { format!("{root}/{date}-{label}") } else { root }))
}

/// Brownfield as soon as any code, build manifest or submodule turns up.
fn project_type(repo: &Repo, tree: ObjectId) -> Result<ProjectType> {
    let mut folders = vec![tree];
    while let Some(folder) = folders.pop() {
        for (name, file) in repo.entries(folder)?.into_iter().filter(|(name, _)| !name.starts_with(b".")) {
            let name = name.to_string();
            match file.is_folder() {
                true if !["src", "app", "lib", "pages", "components"].contains(&name.as_str()) => folders.push(file.id),
                false if !is_code(&name) && file.mode != crate::repo::Mode::Commit => {}
                _ => return Ok(ProjectType::Brownfield),
            }
        }
    }
    Ok(ProjectType::Greenfield)
}

/// Returns the folder of the new working tree, if one was made.
pub fn begin(workspace: &mut Workspace, plan: Plan) -> Result<(Intent, Option<PathBuf>)> {
    let yaml = plan.route.to_yaml()?;
    let route = Arc::new(Route::parse("the new route", yaml.as_bytes())?);
    let record: RecordPath = route.record.parse().map_err(Error::refused)?;
    let branch =
        plan.new_branch.as_ref().map_or_else(|| workspace.writable_branch(), |(branch, _)| Ok(branch))?.clone();
    let mut draft =
        Draft::new(Action::Start { route: content::digest(yaml.as_bytes()) }).saying(Some(plan.description));
    draft.own_files.push((record.route(), Some(File::plain(workspace.repo.write_blob(yaml.as_bytes())?))));
    let (writer, waiting) = (workspace.writer(&branch.0)?, Inbox(&workspace.repo).leading_to_start());
    let destination =
        Destination { record: &record, intent: route.intent, prev: Vec::new(), parent: &plan.parent, writer, waiting };
    let mut prepared = workspace.prepare_at(destination, draft);
    prepared.add_views(&workspace.repo, &Intent::new(record.clone(), State::new(route), plan.parent.id))?;
    let mut folder = None;
    match plan.new_branch {
        None => workspace.publish(&prepared)?,
        Some((_, checkout)) => {
            workspace.publish_elsewhere(&prepared, |commit| {
                workspace.branch_off(&branch, commit, checkout).map(|made| folder = made)
            })?;
        }
    }
    workspace.tie(&branch, &record)?;
    workspace.reload()?;
    let commit = workspace.repo.commit(workspace.repo.tip(&branch.full_name())?.unwrap_or(workspace.head.id))?;
    Ok((workspace.load(&commit, &record)?, folder))
}
