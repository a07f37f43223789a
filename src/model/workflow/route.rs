//! A workflow as it was resolved for one intent, and where its artifacts go.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::definition::{Artifact, ArtifactKind, Level, Stage, Workflow};
use crate::error::Result;
use crate::model::documents::units::Unit;
use crate::model::names::{Branch, FormatVersion, IntentId, Label, Place, RecordPath, Slug, UnitName, paths};

/// The content of `route.yaml`. It holds the whole workflow, so a changed definition never
/// disturbs an intent, and a stage left out can still be added.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub format: FormatVersion,
    pub intent: IntentId,
    pub label: Label,
    pub record: RecordPath,
    /// The workflow's `root`, filled in.
    pub root: String,
    /// What `root` was until an event renamed it. Only a state's copy of the route has this, never the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Slug>,
    /// Earlier stages count as skipped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub begins_at: Option<Slug>,
    /// The branch already held source changes when the intent started.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
    /// Another tool began the record in `root`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub imported: bool,
    /// The units that an imported record had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub units: Vec<Unit>,
    pub workflow: Workflow,
}

/// The top of `route.yaml`, for looking through many intents.
#[derive(Deserialize)]
pub struct RouteHead {
    pub intent: IntentId,
    pub root: String,
    pub codekb: String,
    #[serde(default)]
    pub imported: bool,
}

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
        self.validate().map_err(|flaw| flaw.in_file(name, content))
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
        match &self.first_root {
            Some(root) => Arc::new(Self { root: root.clone(), first_root: None, ..Self::clone(self) }),
            None => Arc::clone(self),
        }
    }

    pub fn stages(&self) -> &[Stage] {
        &self.workflow.stages
    }

    pub fn stage(&self, slug: &Slug) -> Option<&Stage> {
        self.workflow.stage(slug)
    }

    /// The stage's folder.
    pub fn folder(&self, stage: &Stage, unit: Option<&UnitName>) -> String {
        match &stage.folder {
            Some(folder) => self.fill(folder, unit),
            None => match unit.filter(|_| stage.per_unit) {
                Some(unit) => format!("{}/{}/{unit}/{}", self.root, stage.phase, stage.slug),
                None => format!("{}/{}/{}", self.root, stage.phase, stage.slug),
            },
        }
    }

    /// Whether undeclared files in the stage's folder are its artifacts too.
    pub fn owns_folder(&self, stage: &Stage) -> bool {
        let inside = format!("{}/", self.folder(stage, None));
        // Two folders that are both left to the default never meet.
        let is_placed =
            |stage: &Stage| stage.folder.is_some() || stage.artifacts().any(|artifact| artifact.file.is_some());
        let mut others =
            self.stages().iter().filter(|other| other.slug != stage.slug && (is_placed(stage) || is_placed(other)));
        inside != format!("{}/", self.record)
            && !others
                .any(|other| other.artifacts().any(|artifact| self.path(other, artifact, None).starts_with(&inside)))
    }

    pub fn path(&self, stage: &Stage, artifact: &Artifact, unit: Option<&UnitName>) -> String {
        let file = self.file(artifact, unit);
        match artifact.file.as_ref().is_some_and(|file| file.starts_with("{root}")) {
            true => file,
            false => format!("{}/{file}", self.folder(stage, unit)),
        }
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
        let (owner, artifacts) = match &stage.steps_from {
            Some(slug) => self.stage(slug).map(|owner| (owner, &owner.produces))?,
            None => (stage, &stage.plan),
        };
        let plan = artifacts.iter().find(|artifact| artifact.kind == ArtifactKind::Plan)?;
        Some((owner.place(unit), self.path(owner, plan, unit)))
    }

    /// What kind of artifact a file of this name is, in whichever unit's folder.
    pub fn kind_of(&self, path: &str) -> ArtifactKind {
        let special = self.stages().iter().flat_map(|stage| stage.artifacts().map(move |artifact| (stage, artifact)));
        // This runs for each path of each commit, so most artifacts are ruled out before any name is built.
        let may_fit = |artifact: &Artifact| artifact.file.is_some() || path.contains(artifact.name.as_str());
        let mut special = special.filter(|(_, artifact)| artifact.kind != ArtifactKind::Document && may_fit(artifact));
        let is_named = |(stage, artifact): &(&Stage, &Artifact)| {
            let declared = self.file(artifact, None);
            let name = paths::name(&declared);
            path.strip_suffix(name).is_some_and(|rest| rest.ends_with('/') || (stage.per_unit && rest.ends_with('-')))
        };
        let undeclared = if path.ends_with("-questions.md") { ArtifactKind::Questions } else { ArtifactKind::Document };
        special.find(is_named).map_or(undeclared, |(_, artifact)| artifact.kind)
    }

    /// Whether `path` lies among this workflow's artifacts or guidance.
    pub fn holds(&self, path: &str) -> bool {
        let guidance = self.workflow.guidance.iter().map(String::as_str);
        let mut folders = [&self.root, self.record.as_str(), &self.codekb].into_iter().chain(guidance);
        folders.any(|folder| paths::is_under(path, folder.trim_end_matches('/')))
    }
}
