//! How a stage that the record doesn't hold comes onto the route.
//!
//! A command is first offered the stages of today's workflow. The event that adds one of them carries its
//! definition, and the fold takes it from there. So today's workflow never decides what an event does.

use std::sync::Arc;

use super::State;
use crate::model::engine::{Action, Event, StageDefinitions};
use crate::model::workflow::{Route, Workflow};

impl State {
    /// Returns the route without any stage that is only offered. Whatever `verify` must agree with goes by this.
    pub fn recorded_route(&self) -> &Route {
        self.recorded_route.as_ref().unwrap_or(&self.route)
    }

    /// Lets the route know the other stages of `today`, for a person to choose from.
    pub fn offer_stages_of(&mut self, today: &Workflow) {
        self.withdraw_offered_stages();
        let with_offers = Arc::new(self.route.with_stages(&today.stages, &today.slugs()));
        self.recorded_route = Some(std::mem::replace(&mut self.route, with_offers));
    }

    /// Goes back to the recorded route. Returns the route with the offered stages, if there were any.
    pub fn withdraw_offered_stages(&mut self) -> Option<Arc<Route>> {
        let recorded = self.recorded_route.take()?;
        Some(std::mem::replace(&mut self.route, recorded))
    }

    /// Gives `action` the definitions of the offered stages that it names, which the fold wouldn't know otherwise.
    pub fn define_added_stages(&self, action: &mut Action) {
        let Some(change) = action.any_route_change_mut() else { return };
        let workflow = &self.route.workflow;
        let mut stages = workflow.stages_to_record(|slug| change.add.contains(slug) || change.drop.contains(slug));
        stages.retain(|stage| self.recorded_route().stage(&stage.slug).is_none());
        if !stages.is_empty() {
            change.definitions = Some(Box::new(StageDefinitions { stages, order: workflow.slugs() }));
        }
    }

    /// Records the stages that `event` defines. Returns the route as it was, to go back to if the event is void.
    pub(in crate::model::engine) fn take_definitions(&mut self, event: &Event) -> Arc<Route> {
        self.withdraw_offered_stages();
        let before = Arc::clone(&self.route);
        if let Some(definitions) = event.action.definitions() {
            self.route = Arc::new(before.with_stages(&definitions.stages, &definitions.order));
        }
        before
    }
}
