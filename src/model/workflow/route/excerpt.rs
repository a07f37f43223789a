//! A record holds only the stages that have been on its route.
//!
//! `route.yaml` has those of the start, and an event that adds a stage carries its definition. A
//! stage is pinned from then on. Until then, commands take it from today's workflow.

use super::Route;
use crate::model::names::{FormatVersion, Slug};
use crate::model::workflow::{Stage, Workflow};

impl Workflow {
    /// Whether this is `whole`, less any of its stages.
    pub fn is_excerpt_of(&self, whole: &Self) -> bool {
        let mut excerpt = whole.clone();
        excerpt.stages.retain(|stage| self.stage(&stage.slug).is_some());
        excerpt == *self
    }

    pub fn slugs(&self) -> Vec<Slug> {
        self.stages.iter().map(|stage| stage.slug.clone()).collect()
    }

    /// Returns the stages that must be recorded for the `wanted` ones to work. Whether source may change in
    /// a stage depends on its place after `code_from`, so that stage is recorded with any that follows it.
    pub(crate) fn stages_to_record(&self, is_wanted: impl Fn(&Slug) -> bool) -> Vec<Stage> {
        let is_code_from = |stage: &Stage| self.code_from.as_ref() == Some(&stage.slug);
        let mut from_there = self.stages.iter().skip_while(|stage| !is_code_from(stage));
        let needs_code_from = from_there.any(|stage| is_wanted(&stage.slug));
        let is_needed = |stage: &&Stage| is_wanted(&stage.slug) || (needs_code_from && is_code_from(stage));
        self.stages.iter().filter(is_needed).cloned().collect()
    }

    /// An excerpt may name stages and artifacts that it doesn't hold. Without those names it can be
    /// checked like any workflow.
    pub(super) fn without_loose_ends(&self) -> Self {
        let is_here = |slug: &Slug| self.stage(slug).is_some();
        let is_produced = |name: &Slug| self.producer(name).is_some();
        let mut closed = self.clone();
        closed.code_from.take_if(|slug| !is_here(slug));
        closed.merge_point.take_if(|slug| !is_here(slug));
        for stage in &mut closed.stages {
            stage.steps_from.take_if(|slug| !is_here(slug));
            stage.offers.retain(is_here);
            stage.consumes.retain(is_produced);
            stage.may_consume.retain(is_produced);
        }
        closed
    }

    /// Puts `stage` after the last of the present stages that `order` has before it. A stage that would
    /// part the per-unit stages is left out, since no unit could then be finished.
    fn insert(&mut self, stage: &Stage, order: &[Slug]) {
        let earlier = order.iter().take_while(|slug| **slug != stage.slug);
        let position = earlier.filter_map(|slug| self.position(slug)).max().map_or(0, |last| last + 1);
        self.stages.insert(position, stage.clone());
        let runs = self.stages.chunk_by(|a, b| a.per_unit == b.per_unit);
        if runs.filter(|run| run[0].per_unit).count() > 1 {
            self.stages.remove(position);
        }
    }

    /// Whether the stage is sound in itself, writes only where a stage may, and has one of these phases.
    fn could_take(&self, stage: &Stage) -> bool {
        let alone = Self { stages: vec![stage.clone()], ..self.clone() };
        alone.without_loose_ends().validate().is_ok()
    }
}

impl Route {
    /// In format 1, `route.yaml` holds every stage of the workflow, so nothing is ever added to it.
    pub fn holds_whole_workflow(&self) -> bool {
        self.format == FormatVersion::One
    }

    /// Returns the stages that `route.yaml` holds.
    pub fn stages_at_start(&self) -> Vec<Stage> {
        if self.holds_whole_workflow() {
            return self.stages().to_vec();
        }
        self.workflow.stages_to_record(|slug| self.execute.contains(slug) || self.dropped.contains(slug))
    }

    /// Returns this route with those of the `stages` that it lacks, placed by the `order` of the workflow
    /// that they come from. A stage that it has stays as it is.
    pub fn with_stages(&self, stages: &[Stage], order: &[Slug]) -> Self {
        let mut route = self.clone();
        if self.holds_whole_workflow() {
            return route;
        }
        let frame = Workflow { stages: Vec::new(), ..self.workflow.clone() };
        for stage in stages {
            if route.stage(&stage.slug).is_none() && frame.could_take(stage) {
                route.workflow.insert(stage, order);
            }
        }
        route
    }
}
