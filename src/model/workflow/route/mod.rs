//! A workflow as it was resolved for one intent, and where its artifacts go.

mod excerpt;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::definition::{Artifact, ArtifactKind, Level, Stage, Workflow};
use crate::error::Result;
use crate::model::documents::units::Unit;
use crate::model::names::{Branch, FormatVersion, IntentId, Label, Place, RecordPath, Slug, UnitName, paths};

/// A route is an intent's own copy of its workflow, so a changed definition never disturbs the intent.
///
/// Only the disposable cache serializes this type. `route.yaml` has types of its own, in `format::route`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub format: FormatVersion,
    pub intent: IntentId,
    pub label: Label,
    pub record: RecordPath,
    /// The workflow's `root`, filled in.
    pub root: String,
    /// What `root` was until an event renamed it. Only a state's copy of the route has this, never the file.
    pub first_root: Option<String>,
    /// Where this intent's scan of the code goes.
    pub codekb: String,
    /// The branch that the work is meant to merge into.
    pub target: Branch,
    pub project: ProjectType,
    pub scope: Option<Slug>,
    pub depth: Level,
    pub test_strategy: Level,
    /// The stages on the route at the start.
    pub execute: Vec<Slug>,
    /// Stages of the scope that a fact about the project took off the route.
    pub dropped: Vec<Slug>,
    /// Earlier stages count as skipped.
    pub begins_at: Option<Slug>,
    /// The branch already held source changes when the intent started.
    pub adopted: bool,
    /// Another tool began the record in `root`.
    pub imported: bool,
    /// The units that an imported record had.
    pub units: Vec<Unit>,
    pub workflow: Workflow,
}

/// The top of `route.yaml`, for looking through many intents.
pub struct RouteHead {
    pub intent: IntentId,
    pub root: String,
    pub codekb: String,
    pub imported: bool,
}

/// Whether the project had code when the intent started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum ProjectType {
    Greenfield,
    Brownfield,
}

/// Which of a stage's gates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Part {
    Plan,
    Result,
}

impl Workflow {
    /// The folder for the artifacts of the intent with this record and label.
    pub fn root_for(&self, record: &RecordPath, label: &Label) -> String {
        let template = self.root.trim_end_matches('/');
        template
            .replace("{record}", record.as_str())
            .replace("{label}", label.as_str())
            .replace("{date}", record.date())
    }
}

impl Route {
    /// Refuses a route that contradicts itself, pointing into the `content` of the file called `name`.
    pub(crate) fn ensure_valid(&self, name: &str, content: &str) -> Result<()> {
        let checked = if self.holds_whole_workflow() {
            self.validate()
        } else {
            Self { workflow: self.workflow.without_loose_ends(), ..self.clone() }.validate()
        };
        checked.map_err(|flaw| flaw.in_file(name, content))
    }

    /// Whether the artifacts are in a folder that `start` picked outside the record.
    pub fn can_be_renamed(&self) -> bool {
        !self.imported && !self.workflow.root.contains("{record}")
    }

    /// The same route with its artifacts in the folder for `label`. Where the workflow has one folder
    /// for all intents, that is a subfolder.
    pub fn renamed(&self, label: &Label) -> Self {
        let mut root = self.workflow.root_for(&self.record, label);
        if !self.workflow.root.contains("{label}") {
            root = format!("{root}/{}-{label}", self.record.date());
        }
        let first_root = self.first_root.clone().unwrap_or_else(|| self.root.clone());
        Self { root, first_root: Some(first_root), ..self.clone() }
    }

    /// The route as `route.yaml` has it.
    pub fn at_start(self: &Arc<Self>) -> Arc<Self> {
        let stages = self.stages_at_start();
        if self.first_root.is_none() && stages.len() == self.stages().len() {
            return Arc::clone(self);
        }
        let mut route = Self::clone(self);
        route.workflow.stages = stages;
        if let Some(root) = route.first_root.take() {
            route.root = root;
        }
        Arc::new(route)
    }

    pub fn stages(&self) -> &[Stage] {
        &self.workflow.stages
    }

    pub fn stage(&self, slug: &Slug) -> Option<&Stage> {
        self.workflow.stage(slug)
    }

    /// The stage's folder.
    pub fn folder(&self, stage: &Stage, unit: Option<&UnitName>) -> String {
        if let Some(folder) = &stage.folder {
            return self.fill(folder, unit);
        }
        match unit {
            Some(unit) if stage.per_unit => format!("{}/{}/{unit}/{}", self.root, stage.phase, stage.slug),
            _ => format!("{}/{}/{}", self.root, stage.phase, stage.slug),
        }
    }

    /// Whether undeclared files in the stage's folder are its artifacts too, which they are where no
    /// other stage keeps anything there.
    pub fn owns_folder(&self, stage: &Stage) -> bool {
        let folder = self.folder(stage, None);
        if folder == self.record.as_str() {
            return false;
        }
        let chooses_its_paths =
            |stage: &Stage| stage.folder.is_some() || stage.artifacts().any(|artifact| artifact.file.is_some());
        for other in self.stages() {
            // Two folders that are both left to the default never meet.
            if other.slug == stage.slug || !(chooses_its_paths(stage) || chooses_its_paths(other)) {
                continue;
            }
            if other.artifacts().any(|artifact| paths::is_under(&self.path(other, artifact, None), &folder)) {
                return false;
            }
        }
        true
    }

    /// The artifact's path from the top of the repository.
    pub fn path(&self, stage: &Stage, artifact: &Artifact, unit: Option<&UnitName>) -> String {
        let file = self.file(artifact, unit);
        let is_placed_from_root = artifact.file.as_ref().is_some_and(|file| file.starts_with("{root}"));
        if is_placed_from_root { file } else { format!("{}/{file}", self.folder(stage, unit)) }
    }

    fn file(&self, artifact: &Artifact, unit: Option<&UnitName>) -> String {
        match (&artifact.file, artifact.kind) {
            (Some(file), _) => self.fill(file, unit),
            (None, ArtifactKind::Traceability) => format!("{}.json", artifact.name),
            (None, _) => format!("{}.md", artifact.name),
        }
    }

    fn fill(&self, template: &str, unit: Option<&UnitName>) -> String {
        let template = match unit {
            Some(unit) => template.replace("{unit}", unit.as_str()),
            None => template.replace("{unit}/", "").replace("{unit}-", "").replace("/{unit}", ""),
        };
        template
            .replace("{root}", &self.root)
            .replace("{record}", self.record.as_str())
            .replace("{codekb}", &self.codekb)
    }

    /// The place and path of the plan whose steps the stage works through.
    pub fn steps_path(&self, stage: &Stage, unit: Option<&UnitName>) -> Option<(Place, String)> {
        let owner = match &stage.steps_from {
            Some(slug) => self.stage(slug)?,
            None => stage,
        };
        let artifacts = if stage.steps_from.is_some() { &owner.produces } else { &owner.plan };
        let plan = artifacts.iter().find(|artifact| artifact.kind == ArtifactKind::Plan)?;
        Some((owner.place(unit), self.path(owner, plan, unit)))
    }

    /// What kind of artifact a file of this name is, in whichever unit's folder.
    pub fn kind_of(&self, path: &str) -> ArtifactKind {
        for stage in self.stages() {
            for artifact in stage.artifacts() {
                if artifact.kind != ArtifactKind::Document && self.is_named_as(path, stage, artifact) {
                    return artifact.kind;
                }
            }
        }
        if path.ends_with("-questions.md") { ArtifactKind::Questions } else { ArtifactKind::Document }
    }

    fn is_named_as(&self, path: &str, stage: &Stage, artifact: &Artifact) -> bool {
        // This runs for each path of each commit, so most artifacts are ruled out before any name is built.
        if artifact.file.is_none() && !path.contains(artifact.name.as_str()) {
            return false;
        }
        let declared = self.file(artifact, None);
        let Some(before_name) = path.strip_suffix(paths::name(&declared)) else { return false };
        // A unit's name and a hyphen may stand before the name of its file.
        before_name.ends_with('/') || (stage.per_unit && before_name.ends_with('-'))
    }

    /// Whether `path` lies among this workflow's artifacts or guidance.
    pub fn holds(&self, path: &str) -> bool {
        let guidance = self.workflow.guidance.iter().map(String::as_str);
        let mut folders = [&self.root, self.record.as_str(), &self.codekb].into_iter().chain(guidance);
        folders.any(|folder| paths::is_under(path, folder.trim_end_matches('/')))
    }
}
