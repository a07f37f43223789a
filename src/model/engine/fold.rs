//! From a history to a state.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use super::conflicts::{self, is_progress, rejects_a_real_gate};
use super::legality::Illegal;
use super::state::{Pause, State};
use super::{Action, Event, EventId, History};
use crate::model::workflow::Route;

/// Why an event has no effect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ignored {
    /// An event that it follows is missing.
    Unlinked,
    Illegal(Illegal),
    /// Nobody's fault: another clone decided at the same time, and that decision stands.
    Overruled,
}

impl fmt::Display for Ignored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unlinked => f.write_str("void: an event before it is missing"),
            Self::Illegal(illegal) => write!(f, "void: {}", illegal.0),
            Self::Overruled => f.write_str("void: another clone decided otherwise at the same time"),
        }
    }
}

/// A state, and the events that had no part in it.
pub struct Fold {
    pub state: State,
    pub ignored: HashMap<EventId, Ignored>,
}

pub fn fold(route: Arc<Route>, history: &History) -> Fold {
    fold_showing(route, history, |_, _| ())
}

/// Folds, and shows `visit` the state after each event that takes effect.
pub fn fold_showing(route: Arc<Route>, history: &History, mut visit: impl FnMut(EventId, &State)) -> Fold {
    let state = State::new(route);
    let undermined = conflicts::undermined(&state.route, history);
    let mut folding = Folding { history, undermined, standing: Vec::new(), state };
    let mut ignored = HashMap::new();
    for (id, event) in history.iter() {
        let route_before = folding.state.take_definitions(event);
        let effect = folding.judge(id, event);
        let state = &mut folding.state;
        match effect {
            Ok(effect) => {
                state.track_signatures(event);
                match effect {
                    Effect::Own => state.apply(id, event),
                    Effect::Seconds(first) => state.second(first, id, event),
                }
                state.link(id, event);
                visit(id, state);
                folding.standing.push((id, event));
            }
            Err(why) => {
                state.pass_over(id, event);
                if why == Ignored::Overruled {
                    // Its stages stay recorded, since its clone went on as if it stood.
                    state.note_overruled(&event.action);
                } else {
                    state.route = route_before;
                }
                ignored.insert(id, why);
            }
        }
    }
    Fold { state: folding.state, ignored }
}

/// How an event that stands changes the state.
enum Effect {
    Own,
    /// Another clone did the same at the same time, in this event. Both count, and it is done once.
    Seconds(EventId),
}

/// A fold that is under way.
struct Folding<'a> {
    history: &'a History,
    undermined: HashSet<EventId>,
    /// The events that have taken effect so far.
    standing: Vec<(EventId, &'a Event)>,
    state: State,
}

impl Folding<'_> {
    /// Decides whether the event takes effect in the state so far, and how.
    fn judge(&self, id: EventId, event: &Event) -> Result<Effect, Ignored> {
        if !self.history.is_linked(event) {
            return Err(Ignored::Unlinked);
        }
        let is_undermined = self.undermined.contains(&id);
        if is_undermined && is_progress(&event.action) {
            return Err(Ignored::Overruled);
        }
        self.state.check_belongs(event).map_err(Ignored::Illegal)?;
        let legality = self.check(id, event);

        // An event is only to blame for breaking a rule in the very state that its writer saw.
        let saw_everything = self.state.is_seen_by(event);
        if saw_everything && !is_undermined {
            return legality.map(|()| Effect::Own).map_err(Ignored::Illegal);
        }
        if rejects_a_real_gate(self.history, id, event) {
            return Ok(Effect::Own);
        }
        let twin = self.twin_of(id, event);
        match (twin, legality) {
            (Some(twin), Err(_)) if !matches!(event.action, Action::Submit { .. }) => Ok(Effect::Seconds(twin)),
            (Some(twin), Ok(())) if self.state.rests_on(twin) => Ok(Effect::Seconds(twin)),
            (_, Ok(())) => Ok(Effect::Own),
            (_, Err(_)) => Err(Ignored::Overruled),
        }
    }

    fn check(&self, id: EventId, event: &Event) -> Result<(), Illegal> {
        // A pause binds only those who had seen it.
        if let Some(Pause::Parked(pause) | Pause::Abandoned(pause)) = self.state.pause
            && self.history.follows(id, pause)
        {
            self.state.check_pause(&event.action)?;
        }
        self.state.check_running(&event.action, event.evidence)
    }

    /// The latest event that stands, does the same, and was recorded by another clone at the same time.
    fn twin_of(&self, id: EventId, event: &Event) -> Option<EventId> {
        if event.action.is_decision() && event.evidence.is_none() {
            return None;
        }
        let is_twin = |(other_id, other): &&(EventId, &Event)| {
            event.action.does_the_same_as(&other.action) && !self.history.follows(id, *other_id)
        };
        self.standing.iter().rfind(is_twin).map(|(twin, _)| *twin)
    }
}

impl State {
    fn check_belongs(&self, event: &Event) -> Result<(), Illegal> {
        if event.intent != self.route.intent {
            return Err(Illegal(format!("it belongs to the intent {}", event.intent)));
        }
        let is_start = matches!(event.action, Action::Start { .. });
        if event.prev.is_empty() != is_start {
            return Err(Illegal("every event but the first names the one before it".into()));
        }
        if is_start && self.started.is_some() {
            return Err(Illegal("an intent starts once, with its first event".into()));
        }
        Ok(())
    }

    /// Whether the writer of `event` had seen every event so far.
    pub(super) fn is_seen_by(&self, event: &Event) -> bool {
        self.heads.iter().all(|head| event.prev.contains(head))
    }

    /// Whether `event` comes after every event so far, so that [`State::extend`] may take it.
    pub fn is_extended_by(&self, event: &Event) -> bool {
        self.heads.iter().eq(&event.prev)
    }

    /// The same as folding again with one more event, for an event that extends this state.
    pub fn extend(&mut self, id: EventId, event: &Event) -> Result<(), Illegal> {
        let route_before = self.take_definitions(event);
        if let Err(illegal) = self.check_belongs(event).and_then(|()| self.check(&event.action, event.evidence)) {
            self.route = route_before;
            self.pass_over(id, event);
            return Err(illegal);
        }
        self.take_effect(id, event);
        Ok(())
    }

    /// As [`State::extend`], for a new event whose action this very state has allowed.
    /// The stages that were on offer stay so, for the command to go on with.
    pub(crate) fn extend_checked(&mut self, id: EventId, event: &Event) {
        let with_offers = self.withdraw_offered_stages();
        self.take_definitions(event);
        self.take_effect(id, event);
        if let Some(route) = with_offers {
            self.offer_stages_of(&route.workflow);
        }
    }

    fn take_effect(&mut self, id: EventId, event: &Event) {
        self.track_signatures(event);
        self.apply(id, event);
        self.link(id, event);
    }
}
