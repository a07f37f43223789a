//! Checks that a definition hangs together, and that it writes only where it may.

use std::collections::HashSet;

use super::definition::{ArtifactKind, Gate, Scope, Stage, Workflow};
use super::route::Route;
use crate::error::Error;
use crate::names::{Slug, paths};

/// What is wrong, and the words that lead to its line: each is looked for after the one before.
pub struct Flaw {
    message: String,
    landmarks: Vec<String>,
}

impl Flaw {
    fn near(landmark: impl ToString, message: String) -> Self {
        Self { message, landmarks: vec![landmark.to_string()] }
    }

    fn within(mut self, stage: &Stage) -> Self {
        self.message = format!("stage {}: {}", stage.slug, self.message);
        self.landmarks.splice(0..0, ["stages:".into(), format!("slug: {}", stage.slug)]);
        self
    }

    pub fn in_file(self, name: &str, content: &str) -> Error {
        let offset =
            self.landmarks.iter().fold(0, |from, word| from + content[from..].find(word.as_str()).unwrap_or(0));
        let line = content[..offset].matches('\n').count() + 1;
        Error::in_file(name, content, line, self.message)
    }
}

fn require(holds: bool, landmark: impl ToString, message: impl FnOnce() -> String) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::near(landmark, message())) }
}

fn require_safe(template: &str, placeholders: &[&str]) -> Result<(), Flaw> {
    let filled =
        placeholders.iter().fold(template.trim_end_matches('/').to_owned(), |path, name| path.replace(name, "x"));
    require(paths::is_safe(&filled), template, || {
        format!(
            "`{template}` must be a path inside the repository, outside .git and .aidlc (placeholders: {})",
            placeholders.join(" ")
        )
    })
}

impl Workflow {
    pub(super) fn validate(&self) -> Result<(), Flaw> {
        require_safe(&self.root, &["{record}", "{label}", "{date}"])?;
        self.guidance.iter().try_for_each(|folder| require_safe(folder, &[]))?;
        require(self.stages.iter().any(|stage| !stage.is_automatic()), "stages:", || {
            "no stage has anything to do".into()
        })?;
        self.require_stages(self.code_from.iter().chain(&self.merge_point))?;
        let mut names = HashSet::new();
        for (index, stage) in self.stages.iter().enumerate() {
            for name in [stage.slug.as_str(), &stage.number] {
                require(names.insert(name), name, || format!("two stages are called `{name}`"))?;
            }
            self.validate_stage(stage, &self.stages[..index]).map_err(|flaw| flaw.within(stage))?;
        }
        Ok(())
    }

    fn require_stages<'a>(&self, slugs: impl IntoIterator<Item = &'a Slug>) -> Result<(), Flaw> {
        slugs.into_iter().try_for_each(|slug| {
            require(self.stage(slug).is_some(), slug, || format!("{} has no stage `{slug}`", self.name))
        })
    }

    fn validate_stage(&self, stage: &Stage, earlier: &[Stage]) -> Result<(), Flaw> {
        require(self.phase_of(stage).is_some(), &stage.phase, || format!("`{}` is not among the phases", stage.phase))?;
        self.require_stages(&stage.offers)?;
        let paths = stage.folder.iter().chain(stage.artifacts().filter_map(|artifact| artifact.file.as_ref()));
        for path in paths.chain(&stage.instructions) {
            require_safe(path, &["{root}", "{record}", "{codekb}", "{unit}"])?;
        }
        if let Some(folder) = &stage.folder {
            let is_rooted =
                ["{root}", "{record}", "{codekb}"].iter().any(|start| folder.split('/').next() == Some(start));
            require(is_rooted, folder, || "a folder starts with {root}, {record} or {codekb}".into())?;
        }
        for name in stage.inputs() {
            let is_produced = earlier.iter().any(|other| other.artifacts().any(|artifact| artifact.name == *name));
            require(is_produced, name, || format!("no earlier stage produces `{name}`"))?;
        }
        let has_steps =
            |artifacts: &[super::Artifact]| artifacts.iter().any(|artifact| artifact.kind == ArtifactKind::Plan);
        if !stage.plan.is_empty() {
            require(has_steps(&stage.plan), "plan:", || "one artifact of its plan needs `kind: plan`".into())?;
            require(stage.gate != Gate::None, "gate:", || "a stage with a plan needs a gate".into())?;
        }
        if let Some(slug) = &stage.steps_from {
            let is_planned = earlier.iter().any(|other| other.slug == *slug && has_steps(&other.produces));
            require(is_planned, "steps_from", || format!("`{slug}` is not an earlier stage that produces a plan"))?;
        }
        let reopens_loop =
            earlier.iter().any(|other| other.per_unit) && earlier.last().is_some_and(|last| !last.per_unit);
        require(!(stage.per_unit && reopens_loop), "per_unit", || {
            "per-unit stages must stand next to each other".into()
        })
    }
}

impl Scope {
    pub(super) fn validate(&self, workflow: &Workflow) -> Result<(), Flaw> {
        require(!self.stages.is_empty(), "stages", || "a scope needs at least one stage".into())?;
        workflow.require_stages(&self.stages)
    }
}

impl Route {
    pub(super) fn validate(&self) -> Result<(), Flaw> {
        [&self.root, &self.codekb].into_iter().try_for_each(|path| require_safe(path, &[]))?;
        require(self.codekb.starts_with("aidlc/"), "codekb:", || "a scan belongs under aidlc/".into())?;
        self.workflow.require_stages(self.execute.iter().chain(&self.dropped).chain(&self.begins_at))?;
        self.workflow.validate()
    }
}
