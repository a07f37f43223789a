//! Questions about a definition, whatever the intent.

use super::{Artifact, Gate, Part, Phase, Stage, Workflow};
use crate::error::{Error, Result};
use crate::model::names::{Place, Slug, UnitName};
use crate::model::text;

impl Workflow {
    pub fn stage(&self, slug: &Slug) -> Option<&Stage> {
        self.stages.iter().find(|stage| stage.slug == *slug)
    }

    pub fn position(&self, slug: &Slug) -> Option<usize> {
        self.stages.iter().position(|stage| stage.slug == *slug)
    }

    pub fn phase_of(&self, stage: &Stage) -> Option<&Phase> {
        self.phases.iter().find(|phase| phase.slug == stage.phase)
    }

    /// Finds the stage that a person means by a slug, alias, number or name, or else the first stage
    /// of the phase so named that `on_route` accepts.
    pub fn find(&self, name: &str, on_route: impl Fn(&Stage) -> bool) -> Result<&Stage> {
        if let Some(stage) = self.stage_called(name) {
            return Ok(stage);
        }
        let usable = || self.stages.iter().filter(|stage| on_route(stage) && !stage.is_automatic());
        let problem = match self.phase_called(name) {
            Some(phase) => match usable().find(|stage| stage.phase == phase.slug) {
                Some(stage) => return Ok(stage),
                None => format!("the route has no stage to work on in {}", phase.name),
            },
            None => format!("{} has no stage or phase `{name}`", self.title),
        };
        let choices = text::listed(usable().map(|stage| format!("{} {}", stage.number, stage.slug)));
        Err(Error::refused(problem).help(format!("name one of {choices}")))
    }

    fn stage_called(&self, name: &str) -> Option<&Stage> {
        let name = name.trim();
        self.stages.iter().find(|stage| {
            is_spelt(&stage.slug, name)
                || stage.aliases.iter().any(|alias| is_spelt(alias, name))
                || stage.number.eq_ignore_ascii_case(name)
                || stage.name.to_lowercase() == name.to_lowercase()
        })
    }

    /// Finds a phase by its slug or its number. Where a stage has the same name, the stage is meant.
    pub fn phase_called(&self, name: &str) -> Option<&Phase> {
        if self.stage_called(name).is_some() {
            return None;
        }
        let name = name.trim();
        self.phases
            .iter()
            .find(|phase| is_spelt(&phase.slug, name) || phase.number.is_some_and(|number| number.to_string() == name))
    }

    /// Finds the artifact called `name`, and the stage that produces it.
    pub fn producer(&self, name: &Slug) -> Option<(&Stage, &Artifact)> {
        for stage in &self.stages {
            if let Some(artifact) = stage.artifacts().find(|artifact| artifact.name == *name) {
                return Some((stage, artifact));
            }
        }
        None
    }
}

fn is_spelt(slug: &Slug, name: &str) -> bool {
    slug.as_str().eq_ignore_ascii_case(&name.replace(' ', "-"))
}

impl Stage {
    pub fn artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.plan.iter().chain(&self.produces)
    }

    /// Tells whether the gate is also about changes outside the artifacts.
    pub fn delivers_changes(&self, part: Part) -> bool {
        part == Part::Result && (self.writes_code || self.artifacts().next().is_none())
    }

    /// Returns the artifacts that a gate covers. The result's gate covers the plan too.
    pub fn artifacts_of(&self, part: Part) -> impl Iterator<Item = &Artifact> {
        let results: &[Artifact] = if part == Part::Result { &self.produces } else { &[] };
        self.plan.iter().chain(results)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Slug> {
        self.consumes.iter().chain(&self.may_consume)
    }

    /// A stage with nothing to do and nobody to ask is done as soon as it is reached.
    pub fn is_automatic(&self) -> bool {
        self.gate == Gate::None && self.artifacts().next().is_none() && !self.writes_code && self.commands.is_empty()
    }

    pub fn is_conditional(&self) -> bool {
        self.execute_if.is_some() || self.skip_if.is_some()
    }

    pub fn place(&self, unit: Option<&UnitName>) -> Place {
        let unit = if self.per_unit { unit.cloned() } else { None };
        Place { stage: self.slug.clone(), unit }
    }
}
