//! A set of events in one order, and what each writer had seen.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use itertools::Itertools;

use super::order::order;
use super::{Event, EventId};

/// A set of events, each after all that it names.
#[derive(Debug, Default)]
pub struct History {
    events: Vec<(EventId, Event)>,
    positions: HashMap<EventId, usize>,
    /// Whether two clones ever wrote at once, or an event is missing. Most histories are one line.
    has_forks: bool,
    /// For each event, a bit for each earlier position that its writer had seen.
    pasts: OnceLock<Vec<Vec<u64>>>,
}

impl History {
    /// Of two events with one id, the first given is kept.
    pub fn new(events: impl IntoIterator<Item = (EventId, Event)>) -> Self {
        let mut by_id: HashMap<EventId, Event> = HashMap::new();
        for (id, event) in events {
            by_id.entry(id).or_insert(event);
        }
        let order = order(&by_id);
        let positions = order.iter().enumerate().map(|(position, id)| (*id, position)).collect();
        let events: Vec<_> = order.iter().filter_map(|id| by_id.remove_entry(id)).collect();
        let has_forks = events.iter().tuple_windows().any(|((earlier, _), (_, event))| event.prev != [*earlier]);
        Self { events, positions, has_forks, pasts: OnceLock::new() }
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

    pub(super) fn has_forks(&self) -> bool {
        self.has_forks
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
        let Some(&later) = self.positions.get(&later) else { return false };
        let Some(&earlier) = self.positions.get(&earlier) else { return false };
        if later <= earlier {
            return false;
        }
        if !self.has_forks {
            return true;
        }
        let past = &self.pasts.get_or_init(|| self.work_out_pasts())[later];
        past[earlier / 64] & (1 << (earlier % 64)) != 0
    }

    /// Whether two clones recorded these events, and neither had seen the other's.
    pub fn are_concurrent(&self, one: EventId, other: EventId) -> bool {
        one != other && !self.follows(one, other) && !self.follows(other, one)
    }

    /// `id`, if it is here, and everything that it follows.
    pub fn up_to(&self, id: EventId) -> HashSet<EventId> {
        let earlier = self.iter().map(|(earlier, _)| earlier).filter(|earlier| self.follows(id, *earlier));
        earlier.chain([id]).collect()
    }

    fn work_out_pasts(&self) -> Vec<Vec<u64>> {
        let mut pasts: Vec<Vec<u64>> = Vec::with_capacity(self.events.len());
        for (position, (_, event)) in self.events.iter().enumerate() {
            let mut past = vec![0; position.div_ceil(64)];
            for &earlier in event.prev.iter().filter_map(|id| self.positions.get(id)) {
                past[earlier / 64] |= 1 << (earlier % 64);
                for (own, inherited) in past.iter_mut().zip(&pasts[earlier]) {
                    *own |= inherited;
                }
            }
            pasts.push(past);
        }
        pasts
    }
}
