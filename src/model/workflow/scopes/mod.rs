//! Choosing the stages of a route.

mod keywords;

pub use self::keywords::scope_by_keywords;
use super::definition::{Scope, Stage, Workflow};

impl Workflow {
    /// Returns the stages of `scope` or, without one, all that aren't optional. Automatic stages are always in.
    pub fn stages_in<'a>(&'a self, scope: Option<&'a Scope>) -> impl Iterator<Item = &'a Stage> {
        let is_in = move |stage: &Stage| match scope {
            Some(scope) => scope.stages.contains(&stage.slug),
            None => !stage.optional,
        };
        self.stages.iter().filter(move |stage| stage.is_automatic() || is_in(stage))
    }

    /// Returns the stages of `scope` with its overrides, as an intent that adopts no code would work them.
    pub fn stages_as_worked(&self, scope: &Scope) -> Vec<Stage> {
        let mut stages: Vec<_> = self.stages_in(Some(scope)).cloned().collect();
        for stage in &mut stages {
            if let Some(stage_override) = scope.overrides.get(&stage.slug) {
                stage_override.apply_to(stage);
            }
        }
        stages
    }
}
