//! A set of events in one order, which only their `Prev` links and ids decide.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::{Action, Event, EventId};

/// A set of events, each after all that it names.
#[derive(Debug, Default)]
pub struct History {
    events: Vec<(EventId, Event)>,
    positions: HashMap<EventId, usize>,
}

impl History {
    /// Of two events with one id, the first given is kept.
    pub fn new(events: impl IntoIterator<Item = (EventId, Event)>) -> Self {
        let mut waiting: HashMap<EventId, Event> = HashMap::new();
        for (id, event) in events {
            waiting.entry(id).or_insert(event);
        }
        let order = order(&waiting);
        let positions = order.iter().enumerate().map(|(position, id)| (*id, position)).collect();
        Self { events: order.into_iter().filter_map(|id| Some((id, waiting.remove(&id)?))).collect(), positions }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (EventId, &Event)> {
        self.events.iter().map(|(id, event)| (*id, event))
    }

    pub fn into_events(self) -> Vec<(EventId, Event)> {
        self.events
    }

    pub fn get(&self, id: EventId) -> Option<&Event> {
        self.positions.get(&id).map(|position| &self.events[*position].1)
    }

    pub fn is_linked(&self, event: &Event) -> bool {
        event.prev.iter().all(|id| self.positions.contains_key(id))
    }

    /// The events that nothing follows, sorted.
    pub fn heads(&self) -> Vec<EventId> {
        let followed: HashSet<_> = self.iter().flat_map(|(_, event)| &event.prev).collect();
        let mut heads: Vec<_> = self.iter().map(|(id, _)| id).filter(|id| !followed.contains(id)).collect();
        heads.sort();
        heads
    }

    /// Whether the writer of `later` had seen `earlier`.
    pub fn follows(&self, later: EventId, earlier: EventId) -> bool {
        let Some(floor) = self.positions.get(&earlier) else { return false };
        let mut seen = HashSet::new();
        let mut stack = vec![later];
        while let Some(id) = stack.pop() {
            let prev = self.get(id).map_or([].as_slice(), |event| &event.prev);
            if prev.contains(&earlier) {
                return true;
            }
            stack.extend(prev.iter().filter(|id| self.positions.get(id) > Some(floor) && seen.insert(**id)));
        }
        false
    }

    /// `id`, if it is here, and everything that it follows.
    pub fn up_to(&self, id: EventId) -> HashSet<EventId> {
        let mut past = HashSet::from([id]);
        for (later, event) in self.iter().rev() {
            if past.contains(&later) {
                past.extend(&event.prev);
            }
        }
        past
    }

    /// `id` and everything built on it.
    fn built_on(&self, id: EventId) -> HashSet<EventId> {
        let mut built = HashSet::from([id]);
        for (later, event) in &self.events[self.positions[&id]..] {
            if event.prev.iter().any(|earlier| built.contains(earlier)) {
                built.insert(*later);
            }
        }
        built
    }

    /// The cautious decision wins: where one clone passed a gate while another withdrew it, the
    /// passing is void, with all that was built on it without seeing the withdrawal.
    pub(super) fn voided(&self) -> HashSet<EventId> {
        let mut approvals: HashMap<EventId, Vec<EventId>> = HashMap::new();
        let mut evasions = Vec::new();
        for (id, event) in self.iter() {
            if let Some(gate) = event.action.passed_gate() {
                approvals.entry(gate).or_default().push(id);
            } else if matches!(event.action, Action::Skip { .. } | Action::JumpForward { .. }) {
                evasions.push((id, &event.action));
            }
        }
        let mut void = HashSet::new();
        // In one line of events, nothing happened at the same time as anything else.
        let is_line = self.events.windows(2).all(|pair| pair[1].1.prev == [pair[0].0]);
        for (id, event) in self.iter().filter(|(_, event)| !is_line && self.is_linked(event)) {
            let Some(gate) = event.action.withdrawn_gate() else { continue };
            let mut rivals = approvals.get(&gate).cloned().unwrap_or_default();
            if rivals.iter().any(|approval| self.follows(id, *approval)) {
                continue;
            }
            let evading =
                evasions.iter().filter(|(other, action)| evades(action, &event.action) && !self.follows(id, *other));
            rivals.extend(evading.map(|(other, _)| *other));
            if !rivals.is_empty() {
                let informed = self.built_on(id);
                void.extend(rivals.iter().flat_map(|rival| self.built_on(*rival)).filter(|id| !informed.contains(id)));
            }
        }
        void
    }
}

/// Whether a skip or a jump could get past the stage that `withdrawal` sends back.
fn evades(action: &Action, withdrawal: &Action) -> bool {
    match (action, withdrawal) {
        (Action::Skip { at }, Action::Reject { at: rejected, .. }) => at == rejected,
        (Action::JumpForward { to }, Action::Reject { at, .. }) => {
            to.unit.is_none() || at.unit.is_none() || to.unit == at.unit
        }
        _ => false,
    }
}

/// Events with a gap in their past go after the rest; other ties go by id.
fn order(events: &HashMap<EventId, Event>) -> Vec<EventId> {
    struct Waiting {
        unmet: usize,
        has_gap: bool,
    }
    let mut followers: HashMap<EventId, Vec<EventId>> = HashMap::new();
    let mut waiting = HashMap::with_capacity(events.len());
    let mut ready = BinaryHeap::new();
    for (id, event) in events {
        let present = event.prev.iter().filter(|earlier| events.contains_key(earlier));
        let unmet = present.map(|earlier| followers.entry(*earlier).or_default().push(*id)).count();
        let has_gap = unmet < event.prev.len();
        waiting.insert(*id, Waiting { unmet, has_gap });
        if unmet == 0 {
            ready.push(Reverse((has_gap, *id)));
        }
    }
    let mut order = Vec::with_capacity(events.len());
    while let Some(Reverse((has_gap, id))) = ready.pop() {
        order.push(id);
        for follower in followers.get(&id).into_iter().flatten() {
            let Some(next) = waiting.get_mut(follower) else { continue };
            next.unmet -= 1;
            next.has_gap |= has_gap;
            if next.unmet == 0 {
                ready.push(Reverse((next.has_gap, *follower)));
            }
        }
    }
    order
}
