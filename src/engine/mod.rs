//! Events, the fold to a state, and what may happen next. Pure.

mod action;
mod apply;
mod course;
mod event;
mod fold;
mod history;
mod legality;
mod next;
mod state;
mod steering;
#[cfg(test)]
pub(crate) mod tests;
pub mod words;

pub use action::*;
pub use event::*;
pub use fold::{Fold, Ignored, fold, fold_showing};
pub use history::History;
pub use legality::Illegal;
pub use next::{GateOption, Next};
pub use state::{Approval, Mark, OpenGate, Progress, StageState, State, Status};
