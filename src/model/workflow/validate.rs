//! Checks that a definition hangs together, and that it writes only where it may.

use std::collections::HashSet;

use super::definition::{Artifact, ArtifactKind, ArtifactUse, Gate, Scope, Stage, Workflow};
use super::route::Route;
use crate::error::Error;
use crate::model::names::{Slug, paths};

/// A flaw is something wrong with a definition. Parsing forgets lines, so a flaw carries words that lead to its
/// line: each of these landmarks is looked for after the one before.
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
        let mut offset = 0;
        for landmark in &self.landmarks {
            // A landmark that is written some other way only makes the line less exact.
            if let Some(distance) = content[offset..].find(landmark.as_str()) {
                offset += distance;
            }
        }
        let line = content[..offset].matches('\n').count() + 1;
        Error::in_file(name, content, line, self.message)
    }
}

fn require_safe(template: &str, placeholders: &[&str]) -> Result<(), Flaw> {
    let mut example = template.trim_end_matches('/').to_owned();
    for placeholder in placeholders {
        example = example.replace(placeholder, "x");
    }
    if paths::is_safe(&example) {
        return Ok(());
    }
    let message = format!(
        "`{template}` must be a path inside the repository, outside .git and .aidlc (placeholders: {})",
        placeholders.join(" ")
    );
    Err(Flaw::near(template, message))
}

impl Workflow {
    pub(super) fn validate(&self) -> Result<(), Flaw> {
        require_safe(&self.root, &["{record}", "{label}", "{date}"])?;
        for folder in &self.guidance {
            require_safe(folder, &[])?;
        }
        if self.stages.iter().all(Stage::is_automatic) {
            return Err(Flaw::near("stages:", "no stage has anything to do".into()));
        }
        self.require_stages(self.code_from.iter().chain(&self.merge_point))?;
        let mut names = HashSet::new();
        for (index, stage) in self.stages.iter().enumerate() {
            for name in [stage.slug.as_str(), &stage.number] {
                if !names.insert(name) {
                    return Err(Flaw::near(name, format!("two stages are called `{name}`")));
                }
            }
            self.validate_stage(stage, &self.stages[..index]).map_err(|flaw| flaw.within(stage))?;
        }
        Ok(())
    }

    fn require_stages<'a>(&self, slugs: impl IntoIterator<Item = &'a Slug>) -> Result<(), Flaw> {
        for slug in slugs {
            if self.stage(slug).is_none() {
                return Err(Flaw::near(slug, format!("{} has no stage `{slug}`", self.name)));
            }
        }
        Ok(())
    }

    fn validate_stage(&self, stage: &Stage, earlier: &[Stage]) -> Result<(), Flaw> {
        if self.phase_of(stage).is_none() {
            return Err(Flaw::near(&stage.phase, format!("`{}` is not among the phases", stage.phase)));
        }
        self.require_stages(&stage.offers)?;
        require_safe_paths(stage)?;
        require_inputs(stage, earlier)?;
        require_steps(stage, earlier)?;
        require_sound_main(&stage.plan)?;
        require_sound_main(&stage.produces)?;
        require_adjacent_units(stage, earlier)
    }
}

fn require_safe_paths(stage: &Stage) -> Result<(), Flaw> {
    let files = stage.artifacts().filter_map(|artifact| artifact.file.as_ref());
    for path in stage.folder.iter().chain(files).chain(&stage.instructions) {
        require_safe(path, &["{root}", "{record}", "{codekb}", "{unit}"])?;
    }
    if let Some(folder) = &stage.folder
        && !matches!(folder.split('/').next(), Some("{root}" | "{record}" | "{codekb}"))
    {
        return Err(Flaw::near(folder, "a folder starts with {root}, {record} or {codekb}".into()));
    }
    Ok(())
}

fn require_inputs(stage: &Stage, earlier: &[Stage]) -> Result<(), Flaw> {
    for name in stage.inputs() {
        let is_produced = earlier.iter().flat_map(Stage::artifacts).any(|artifact| artifact.name == *name);
        if !is_produced {
            return Err(Flaw::near(name, format!("no earlier stage produces `{name}`")));
        }
    }
    Ok(())
}

/// A stage that works through a plan, its own or an earlier stage's, needs an artifact that holds the steps.
fn require_steps(stage: &Stage, earlier: &[Stage]) -> Result<(), Flaw> {
    let has_steps = |artifacts: &[Artifact]| artifacts.iter().any(|artifact| artifact.kind == ArtifactKind::Plan);
    if !stage.plan.is_empty() {
        if !has_steps(&stage.plan) {
            return Err(Flaw::near("plan:", "one artifact of its plan needs `kind: plan`".into()));
        }
        if stage.gate == Gate::None {
            return Err(Flaw::near("gate:", "a stage with a plan needs a gate".into()));
        }
    }
    if let Some(slug) = &stage.steps_from
        && !earlier.iter().any(|other| other.slug == *slug && has_steps(&other.produces))
    {
        return Err(Flaw::near("steps_from", format!("`{slug}` is not an earlier stage that produces a plan")));
    }
    Ok(())
}

/// At minimal depth a gate's main document is written alone, so it must hold all that the tool reads from that gate.
fn require_sound_main(artifacts: &[Artifact]) -> Result<(), Flaw> {
    let Some(main) = artifacts.iter().find(|artifact| artifact.main) else { return Ok(()) };
    if main.optional || matches!(main.kind, ArtifactKind::Questions | ArtifactKind::Traceability) {
        return Err(Flaw::near(&main.name, format!("`{}` is `main`, so it must be a required document", main.name)));
    }
    for other in artifacts.iter().filter(|other| other.name != main.name) {
        if other.main {
            return Err(Flaw::near(&other.name, "only one artifact of a gate can be `main`".into()));
        }
        let steers =
            matches!(other.kind, ArtifactKind::Plan | ArtifactKind::Units) || other.uses.contains(&ArtifactUse::Route);
        if steers {
            let message = format!("the tool reads `{}` at every depth, so no other artifact can be `main`", other.name);
            return Err(Flaw::near(&other.name, message));
        }
    }
    Ok(())
}

fn require_adjacent_units(stage: &Stage, earlier: &[Stage]) -> Result<(), Flaw> {
    let units_have_begun = earlier.iter().any(|other| other.per_unit);
    let units_have_ended = units_have_begun && earlier.last().is_some_and(|last| !last.per_unit);
    if stage.per_unit && units_have_ended {
        return Err(Flaw::near("per_unit", "per-unit stages must stand next to each other".into()));
    }
    Ok(())
}

impl Scope {
    pub(super) fn validate(&self, workflow: &Workflow) -> Result<(), Flaw> {
        if self.stages.is_empty() {
            return Err(Flaw::near("stages", "a scope needs at least one stage".into()));
        }
        workflow.require_stages(&self.stages)?;
        for (slug, stage_override) in self.overrides.iter().chain(&self.overrides_if_adopted) {
            let position = match workflow.position(slug) {
                Some(position) if self.stages.contains(slug) => position,
                _ => return Err(Flaw::near(slug, format!("`{slug}` is overridden, but is not among the stages"))),
            };
            let mut stage = workflow.stages[position].clone();
            stage_override.apply_to(&mut stage);
            workflow.validate_stage(&stage, &workflow.stages[..position])?;
        }
        Ok(())
    }
}

impl Route {
    pub(super) fn validate(&self) -> Result<(), Flaw> {
        require_safe(&self.root, &[])?;
        require_safe(&self.codekb, &[])?;
        if !self.codekb.starts_with("aidlc/") {
            return Err(Flaw::near("codekb:", "a scan belongs under aidlc/".into()));
        }
        self.workflow.require_stages(self.execute.iter().chain(&self.dropped).chain(&self.begins_at))?;
        self.workflow.validate()
    }
}
