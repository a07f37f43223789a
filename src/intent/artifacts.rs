//! Reading what a stage has made.

use std::collections::{BTreeMap, BTreeSet};

use super::Workspace;
use crate::digest::Digest;
use crate::documents::plan::{self, Plan};
use crate::documents::route::{self, Choice};
use crate::documents::units;
use crate::engine::{RouteChange, State, Submission};
use crate::error::{Error, Result};
use crate::limits::TEXT_ARTIFACT;
use crate::proof::work;
use crate::record::content;
use crate::repo::{File, Repo, Snapshot};
use crate::workflow::{ArtifactKind, ArtifactUse, Part, Place, Stage};
use crate::{checks, text};

/// The files that one gate covers.
pub struct GateFiles {
    pub folder: String,
    pub declared: Vec<String>,
    /// Whether every other file in the folder counts too.
    takes_folder: bool,
}

impl GateFiles {
    pub fn of(state: &State, stage: &Stage, at: &Place, part: Part) -> Self {
        let (route, unit) = (&state.route, at.unit.as_ref());
        Self {
            folder: route.folder(stage, unit),
            declared: stage.artifacts_of(part).map(|artifact| route.path(stage, artifact, unit)).collect(),
            takes_folder: part == Part::Result && route.owns_folder(stage),
        }
    }

    pub fn committed(&self, snapshot: Snapshot<'_>) -> Result<BTreeMap<String, File>> {
        let mut files = if self.takes_folder { snapshot.files_under(&self.folder)? } else { BTreeMap::new() };
        for path in &self.declared {
            files.extend(snapshot.file(path)?.map(|file| (path.clone(), file)));
        }
        Ok(files)
    }

    pub fn on_disk(&self, repo: &Repo) -> Result<BTreeSet<String>> {
        let others = if self.takes_folder { repo.list_files(&self.folder)? } else { Vec::new() };
        Ok(self.declared.iter().filter(|path| repo.exists(path)).cloned().chain(others).collect())
    }

    /// Those that the next commit would have to take: git decides, as it knows of filters and of
    /// files that it ignores. A declared artifact counts even if it is ignored.
    pub fn uncommitted(&self, workspace: &Workspace) -> Result<Vec<String>> {
        let places: Vec<_> =
            self.declared.iter().cloned().chain(self.takes_folder.then(|| self.folder.clone())).collect();
        let mut paths: BTreeSet<_> =
            if places.is_empty() { Vec::new() } else { workspace.repo.uncommitted(&places)? }.into_iter().collect();
        for path in self.declared.iter().filter(|path| workspace.repo.exists(path)) {
            paths.extend(workspace.committed().file(path)?.is_none().then(|| path.clone()));
        }
        Ok(paths.into_iter().collect())
    }
}

/// Links, submodules and files too large to be text count by their id.
pub fn digest_of(repo: &Repo, file: File) -> Result<Digest> {
    match file.is_regular() && TEXT_ARTIFACT.allows(repo.size(file.id)?) {
        true => Ok(content::digest(&repo.blob(file.id)?)),
        false => Ok(Digest::of(format!("{} {}", file.mode.as_octal_str(), file.id))),
    }
}

pub fn read_text(snapshot: Snapshot<'_>, path: &str) -> Result<Option<String>> {
    Ok(snapshot.read(path, TEXT_ARTIFACT)?.map(|bytes| text::decode(&bytes).into_owned()))
}

impl Workspace {
    /// An artifact as the working tree has it.
    pub fn read_text(&self, path: &str) -> Result<Option<String>> {
        Ok(self.repo.read_file(path, TEXT_ARTIFACT)?.map(|bytes| text::decode(&bytes).into_owned()))
    }

    /// The approved plan that the stage works through, with the ticks of the working tree.
    pub fn steps(&self, state: &State, stage: &Stage, at: &Place) -> Result<Option<(String, Plan)>> {
        let Some(path) = state.steps_path(stage, at) else { return Ok(None) };
        let content = self
            .read_text(&path)?
            .map_or_else(|| read_text(self.committed(), &path), |content| Ok(Some(content)))?
            .unwrap_or_default();
        let plan = Plan::parse(&content)
            .map_err(|problem| Error::refused(format!("{path}: {}", problem.message)).help("split the plan"))?;
        Ok(Some((path, plan)))
    }

    /// Ticks and stages steps of the plan at `path`, and returns how many stay open.
    pub fn tick(&self, path: &str, plan: &Plan, names: &[String]) -> Result<usize> {
        let bytes = self.repo.read_file(path, TEXT_ARTIFACT)?.ok_or_else(|| {
            Error::refused(format!("{path} is gone")).help(format!("run `git restore {}`", text::shell_word(path)))
        })?;
        // Read as it is, so that a byte order mark and the line ends stay.
        let mut content = String::from_utf8(bytes)
            .map_err(|_| Error::refused(format!("{path} is not UTF-8")).help("save it as UTF-8"))?;
        for name in names {
            let open = || text::shortened(&text::listed(plan.open().map(|step| &step.id)), 200).into_owned();
            let step = plan.find(name).ok_or_else(|| {
                Error::refused(format!("{path} has no step {name}")).help(format!("its open steps are: {}", open()))
            })?;
            content = plan::tick(&content, &step.id).unwrap_or(content);
        }
        self.repo.write_file(path, &content)?;
        self.repo.stage(&[path.into()])?;
        Ok(Plan::parse(&content).map_or(0, |plan| plan.open().count()))
    }

    /// Of the source that this branch has changed since it left the trunk.
    pub fn source_digest(&self, state: &State) -> Result<Digest> {
        let fork = self.fork_point()?.map_or(Ok(self.repo.empty_tree()), |fork| self.repo.tree_of(fork))?;
        let changes = self.repo.diff(fork, self.head.tree)?;
        Ok(work::digest(changes.iter().filter(|change| self.policy().is_source(&change.path, [&*state.route]))))
    }
}

/// What `snapshot` hands in at a gate.
pub fn submission(snapshot: Snapshot<'_>, state: &State, stage: &Stage, at: &Place, part: Part) -> Result<Submission> {
    let files = GateFiles::of(state, stage, at, part);
    let mut submission = Submission::default();
    for (path, file) in files.committed(snapshot)? {
        if !crate::workflow::is_safe_path(&path) {
            return Err(Error::refused(format!("{path} has a name that not every system can hold"))
                .help("rename it, without : \\ { } or control characters"));
        }
        submission.artifacts.insert(&files.folder, &path, digest_of(snapshot.repo, file)?);
    }
    for (artifact, path) in stage.artifacts_of(part).zip(&files.declared).filter(|_| part == Part::Result) {
        let content = || read_text(snapshot, path).map(Option::unwrap_or_default);
        if artifact.kind == ArtifactKind::Units {
            submission.units = units::parse(&content()?).map_err(|problem| {
                Error::refused(checks::content::finding(path, problem.message).on_line(problem.line))
            })?;
        }
        if artifact.uses.contains(&ArtifactUse::Route) {
            submission.route = route_choices(state, stage, &content()?);
        }
    }
    Ok(submission)
}

/// What a stage that sets the route says about the conditional stages after it.
fn route_choices(state: &State, stage: &Stage, content: &str) -> RouteChange {
    let later = state.route.stages().iter().skip_while(|other| other.slug != stage.slug).skip(1);
    let open: Vec<_> = later.filter(|other| other.is_conditional()).collect();
    let mut change = RouteChange::default();
    for (index, choice) in route::choices(content, &open.iter().map(|other| other.name.as_str()).collect::<Vec<_>>()) {
        match (choice, state.is_on_route(open[index])) {
            (Choice::Execute, false) => change.add.push(open[index].slug.clone()),
            (Choice::Skip, true) => change.drop.push(open[index].slug.clone()),
            _ => {}
        }
    }
    change
}
