//! The one order of a set of events.
//!
//! `Prev` links come first. Where two clones wrote at once, what the events mean breaks the tie, so
//! that no outcome depends on the chance of how ids sort.

use std::collections::{BTreeMap, HashMap};

use super::{Action, Artifacts, Event, EventId, Evidence};
use crate::model::digest::Digest;
use crate::model::names::{FormatVersion, Slug};

/// Which of two concurrent events goes first. Ordinary work comes before steering, so that a
/// person's change of course has the last word, as if they had pulled just before making it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Signature,
    Rejection,
    Amendment,
    Approval,
    Work,
    Bypass,
    Setting,
    JumpBack,
    Resumption,
    Parking,
    Abandonment,
}

impl Rank {
    fn of(action: &Action) -> Self {
        match action {
            Action::Sign => Self::Signature,
            Action::Reject { .. } => Self::Rejection,
            Action::Amend { .. } => Self::Amendment,
            Action::Approve { .. } | Action::AcceptAsIs { .. } | Action::Keep { .. } => Self::Approval,
            Action::Start { .. } | Action::Submit { .. } | Action::Finish { .. } => Self::Work,
            Action::Skip { .. } | Action::JumpForward { .. } => Self::Bypass,
            Action::JumpBack { .. } => Self::JumpBack,
            Action::Resume => Self::Resumption,
            Action::Park => Self::Parking,
            Action::Abandon => Self::Abandonment,
            _ => Self::Setting,
        }
    }
}

/// All that decides between two events that could both come next; the least goes first. Events with
/// equal keys mean the same, and leave the same state in either order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precedence<'a> {
    /// An event before it is missing.
    has_gap: bool,
    /// Format 1 broke ties by id, and the clones that wrote it went on from that order.
    format_1_id: Option<EventId>,
    rank: Rank,
    description: String,
    artifacts: Option<&'a Artifacts>,
    source: Option<Digest>,
    added: Option<&'a [Slug]>,
    dropped: Option<&'a [Slug]>,
    /// When the gate that it names was opened, counted in rounds.
    gate_round: Option<usize>,
    evidence: Option<Evidence>,
    signed_for: Option<&'a str>,
}

/// An event that waits for some of those that it names.
struct Blocked {
    unmet: usize,
    has_gap: bool,
}

/// Holds the events that could come next, while the order is worked out.
struct Frontier<'a> {
    events: &'a HashMap<EventId, Event>,
    ready: BTreeMap<Precedence<'a>, Vec<EventId>>,
    /// The round in which each event so far was placed.
    rounds: HashMap<EventId, usize>,
}

impl<'a> Frontier<'a> {
    fn make_ready(&mut self, id: EventId, has_gap: bool) {
        let event = &self.events[&id];
        let action = &event.action;
        let gate = action.passed_gate().or(action.withdrawn_gate());
        let key = Precedence {
            has_gap,
            format_1_id: if event.format == FormatVersion::One { Some(id) } else { None },
            rank: Rank::of(action),
            description: action.to_string(),
            artifacts: action.submission().map(|submission| &submission.artifacts),
            source: match action {
                Action::Submit { source, .. } => Some(*source),
                _ => None,
            },
            added: action.route_change().map(|change| change.add.as_slice()),
            dropped: action.route_change().map(|change| change.drop.as_slice()),
            gate_round: gate.and_then(|gate| self.rounds.get(&gate).copied()),
            evidence: event.evidence,
            signed_for: event.seal.as_ref().map(|seal| seal.target.as_str()),
        };
        self.ready.entry(key).or_default().push(id);
    }
}

/// Each event after those that it names. Events with a gap in their past go after the rest.
pub(super) fn order(events: &HashMap<EventId, Event>) -> Vec<EventId> {
    let mut frontier = Frontier { events, ready: BTreeMap::new(), rounds: HashMap::with_capacity(events.len()) };
    let mut followers: HashMap<EventId, Vec<EventId>> = HashMap::new();
    let mut blocked = HashMap::with_capacity(events.len());
    for (id, event) in events {
        let mut unmet = 0;
        for earlier in event.prev.iter().filter(|earlier| events.contains_key(earlier)) {
            followers.entry(*earlier).or_default().push(*id);
            unmet += 1;
        }
        let has_gap = unmet < event.prev.len();
        if unmet == 0 {
            frontier.make_ready(*id, has_gap);
        } else {
            blocked.insert(*id, Blocked { unmet, has_gap });
        }
    }

    let mut order = Vec::with_capacity(events.len());
    // Events that mean the same are placed together, before any follower of one can come between them.
    while let Some((key, mut alike)) = frontier.ready.pop_first() {
        alike.sort_by_key(|id| (events[id].words(), &events[id].writer, *id));
        let round = order.len();
        frontier.rounds.extend(alike.iter().map(|id| (*id, round)));
        for follower in alike.iter().filter_map(|id| followers.get(id)).flatten() {
            let Some(waiting) = blocked.get_mut(follower) else { continue };
            waiting.unmet -= 1;
            waiting.has_gap |= key.has_gap;
            if waiting.unmet == 0 {
                frontier.make_ready(*follower, waiting.has_gap);
            }
        }
        order.extend(alike);
    }
    order
}
