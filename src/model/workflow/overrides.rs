//! Lets a scope have a stage worked in a lighter way than its workflow defines.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Artifact, ArtifactKind, Mode, Route, Scope, Stage};
use crate::model::names::Slug;

/// An override says anew how a stage is worked, and what it hands in. The lead role then works alone.
/// The stage keeps its name, its place, its inputs, its gate and its commands, so that policy and a
/// fuller scope still know it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StageOverride {
    /// This names a file in `rules/stages/`, without `.md`.
    pub instructions: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plan: Vec<Artifact>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub produces: Vec<Artifact>,
}

impl StageOverride {
    pub(super) fn apply_to(&self, stage: &mut Stage) {
        stage.instructions = Some(self.instructions.clone());
        stage.plan = self.plan.clone();
        stage.produces = self.produces.clone();
        stage.supports.clear();
        stage.reviewer = None;
        stage.mode = Mode::Inline;
    }
}

impl Route {
    /// Writes the scope's overrides into a new route, which pins them like the rest of its workflow.
    pub fn apply_overrides(&mut self, scope: &Scope) {
        let mut replaced: HashSet<Slug> = HashSet::new();
        for stage in &mut self.workflow.stages {
            let stage_override = match scope.overrides_if_adopted.get(&stage.slug) {
                Some(for_adopted_code) if self.adopted => Some(for_adopted_code),
                _ => scope.overrides.get(&stage.slug),
            };
            if let Some(stage_override) = stage_override {
                replaced.extend(stage.artifacts().map(|artifact| artifact.name.clone()));
                stage_override.apply_to(stage);
            }
            for artifact in stage.artifacts() {
                replaced.remove(&artifact.name);
            }
            // A later stage can't wait for an artifact that nobody will write.
            stage.consumes.retain(|name| !replaced.contains(name));
            stage.may_consume.retain(|name| !replaced.contains(name));
        }
    }

    /// Whether the stage writes its page about code that the branch had before the intent started.
    pub fn is_code_first(&self, stage: &Stage) -> bool {
        self.adopted && stage.plan.is_empty() && stage.only_page().is_some()
    }
}

impl Stage {
    /// Returns the plan of a stage that writes code and has no other artifact.
    pub fn only_page(&self) -> Option<&Artifact> {
        let page = self.artifacts().next()?;
        let is_alone = self.artifacts().count() == 1;
        if self.writes_code && is_alone && page.kind == ArtifactKind::Plan { Some(page) } else { None }
    }
}
