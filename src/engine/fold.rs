//! From a history to a state.

use std::collections::HashMap;
use std::sync::Arc;

use super::legality::Illegal;
use super::state::{Pause, State};
use super::{Action, Event, EventId, History};
use crate::workflow::Route;

/// Why an event has no effect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ignored {
    /// An event that it follows is missing.
    Unlinked,
    Illegal(Illegal),
    /// Nobody's fault: another clone decided at the same time, and that decision stands.
    Overruled,
}

pub struct Fold {
    pub state: State,
    pub ignored: HashMap<EventId, Ignored>,
}

pub fn fold(route: Arc<Route>, history: &History) -> Fold {
    fold_showing(route, history, |_, _| ())
}

/// Shows `visit` the state after each event that takes effect.
pub fn fold_showing(route: Arc<Route>, history: &History, mut visit: impl FnMut(EventId, &State)) -> Fold {
    let mut state = State::new(route);
    let mut ignored = HashMap::new();
    let void = history.voided();
    for (id, event) in history.iter() {
        let verdict = if !history.is_linked(event) {
            Err(Ignored::Unlinked)
        } else if void.contains(&id) {
            Err(Ignored::Overruled)
        } else {
            judge(&state, history, id, event)
        };
        state.link(id, event);
        match verdict {
            Ok(()) => {
                state.apply(id, event);
                visit(id, &state);
            }
            Err(why) => {
                if why == Ignored::Overruled {
                    state.note_overruled(&event.action);
                }
                ignored.insert(id, why);
            }
        }
    }
    Fold { state, ignored }
}

fn judge(state: &State, history: &History, id: EventId, event: &Event) -> Result<(), Ignored> {
    // A pause binds only those who had seen it.
    let is_bound =
        state.pause.is_some_and(|(Pause::Parked(pause) | Pause::Abandoned(pause))| history.follows(id, pause));
    let paused = if is_bound { state.check_pause(&event.action) } else { Ok(()) };
    let saw_everything = || state.heads.iter().all(|head| event.prev.contains(head));
    paused.and_then(|()| state.check_event(event)).map_err(|illegal| match event.prev.is_empty() || saw_everything() {
        true => Ignored::Illegal(illegal),
        false => Ignored::Overruled,
    })
}

impl State {
    fn check_event(&self, event: &Event) -> Result<(), Illegal> {
        if event.intent != self.route.intent {
            return Err(Illegal(format!("it belongs to the intent {}", event.intent)));
        }
        if event.prev.is_empty() != matches!(event.action, Action::Start { .. }) {
            return Err(Illegal("every event but the first names the one before it".into()));
        }
        self.check_running(&event.action, event.evidence)
    }

    /// Whether `event` comes after every event so far, so that [`State::extend`] may take it.
    pub fn is_extended_by(&self, event: &Event) -> bool {
        self.heads.iter().eq(&event.prev)
    }

    /// The same as folding again with one more event, for an event that extends this state.
    pub fn extend(&mut self, id: EventId, event: &Event) -> Result<(), Illegal> {
        let verdict = self.check_pause(&event.action).and_then(|()| self.check_event(event));
        self.link(id, event);
        verdict.map(|()| self.apply(id, event))
    }
}
