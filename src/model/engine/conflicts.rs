//! Where two clones decided at once, the cautious decision wins.
//!
//! A rejection defeats whatever got past its stage without having seen it, and a submission defeats
//! an approval of the version that it replaces. The work that was built on a defeated event falls
//! with it. All this follows from who had seen what, so no order of the events can change it.

use std::collections::{HashMap, HashSet};

use super::{Action, Event, EventId, History};
use crate::model::names::{FormatVersion, Place};
use crate::model::workflow::Route;

/// The events that were recorded on a footing that another clone has since taken away.
pub(super) fn undermined(route: &Route, history: &History) -> HashSet<EventId> {
    if !history.has_forks() {
        return HashSet::new();
    }
    let route = &with_every_added_stage(route, history);
    let mut conflicts = Conflicts::of(history);
    for (id, event) in history.iter() {
        if let Action::Reject { at, .. } = &event.action
            && rejects_a_real_gate(history, id, event)
        {
            conflicts.defeat(id, at, |rival| gets_past(route, rival, at));
        }
    }
    let fell_to_rejections = conflicts.undermined.clone();
    for (id, event) in history.iter() {
        let Action::Submit { at, replaces, .. } = &event.action else { continue };
        if history.is_linked(event) && !fell_to_rejections.contains(&id) {
            conflicts.defeat(id, at, |rival| match event.format {
                FormatVersion::One => replaces.is_some() && rival.passed_gate() == *replaces,
                FormatVersion::Two => rival.passed_gate().is_some() && rival.place() == Some(at),
            });
        }
    }
    conflicts.undermined
}

/// A jump is compared with a rejection by the places of their stages, which either clone may have added.
fn with_every_added_stage(route: &Route, history: &History) -> Route {
    let mut route = route.clone();
    for definitions in history.iter().filter_map(|(_, event)| event.action.definitions()) {
        route = route.with_stages(&definitions.stages, &definitions.order);
    }
    route
}

/// Whether the event rejects a submission that its writer had seen.
pub(super) fn rejects_a_real_gate(history: &History, id: EventId, event: &Event) -> bool {
    let Action::Reject { at, gate } = &event.action else { return false };
    let opens_it = |opening: &Event| matches!(&opening.action, Action::Submit { at: opened, .. } if opened == at);
    history.is_linked(event) && history.follows(id, *gate) && history.get(*gate).is_some_and(opens_it)
}

/// Whether the action is void once it is undermined. The others object, pause or keep house, and
/// are as good on any footing.
pub(super) fn is_progress(action: &Action) -> bool {
    match action {
        Action::Submit { .. } | Action::Finish { .. } => true,
        Action::Redact { .. } => false,
        _ => action.is_decision(),
    }
}

/// Whether the action would leave a rejection of `rejected` behind, unanswered.
fn gets_past(route: &Route, action: &Action, rejected: &Place) -> bool {
    match action {
        Action::Submit { at, .. }
        | Action::Approve { at, .. }
        | Action::AcceptAsIs { at, .. }
        | Action::Skip { at } => at == rejected,
        Action::JumpForward { to } => {
            let concerns_its_unit = to.unit.is_none() || rejected.unit.is_none() || to.unit == rejected.unit;
            concerns_its_unit && route.workflow.position(&to.stage) > route.workflow.position(&rejected.stage)
        }
        _ => action.route_change().is_some_and(|change| change.drop.contains(&rejected.stage)),
    }
}

struct Conflicts<'a> {
    history: &'a History,
    /// The events that concern one place, so that a long history isn't searched once for each gate.
    by_place: HashMap<&'a Place, Vec<(EventId, &'a Action)>>,
    /// Jumps and changes of route, which may concern any place.
    sweeping: Vec<(EventId, &'a Action)>,
    undermined: HashSet<EventId>,
}

impl<'a> Conflicts<'a> {
    fn of(history: &'a History) -> Self {
        let mut by_place: HashMap<_, Vec<_>> = HashMap::new();
        let mut sweeping = Vec::new();
        for (id, event) in history.iter() {
            let action = &event.action;
            if matches!(action, Action::JumpForward { .. }) || action.route_change().is_some() {
                sweeping.push((id, action));
            } else if let Some(place) = action.place() {
                by_place.entry(place).or_default().push((id, action));
            }
        }
        Self { history, by_place, sweeping, undermined: HashSet::new() }
    }

    /// Undermines each rival that is concurrent with `winner`, and whatever followed a rival without
    /// having seen `winner`.
    fn defeat(&mut self, winner: EventId, at: &Place, is_rival: impl Fn(&Action) -> bool) {
        let history = self.history;
        let here = self.by_place.get(at).map(Vec::as_slice).unwrap_or_default();
        // A second approval of a gate that the winner's writer knew to be passed only arrived late.
        let is_late_approval = |action: &Action| {
            let Some(gate) = action.passed_gate() else { return false };
            here.iter().any(|(id, other)| other.passed_gate() == Some(gate) && history.follows(winner, *id))
        };
        let mut rivals = Vec::new();
        for (id, action) in here.iter().chain(&self.sweeping) {
            if is_rival(action) && history.are_concurrent(winner, *id) && !is_late_approval(action) {
                rivals.push(*id);
            }
        }
        if rivals.is_empty() {
            return;
        }
        for (id, _) in history.iter() {
            let rests_on_a_rival = rivals.iter().any(|rival| id == *rival || history.follows(id, *rival));
            if rests_on_a_rival && !history.follows(id, winner) {
                self.undermined.insert(id);
            }
        }
    }
}
