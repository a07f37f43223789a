//! Events, the fold to a state, and what may happen next. Pure.

mod action;
mod apply;
mod conflicts;
pub mod cursor;
mod event;
mod fold;
mod history;
mod legality;
mod next;
mod order;
mod renaming;
mod stage_count;
mod state;
mod steering;
#[cfg(test)]
pub(crate) mod tests;
pub mod words;

pub use self::action::*;
pub use self::event::*;
pub use self::fold::{Fold, Ignored, fold, fold_showing};
pub use self::history::History;
pub use self::legality::Illegal;
pub use self::next::{GateOption, Next};
pub use self::stage_count::StageCount;
pub use self::state::{Approval, Mark, OpenGate, PlaceProgress, StageState, State, Status};
pub use self::steering::{Inclusion, LostInput, RoutePart, Wish};
