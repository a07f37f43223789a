//! All that a front end can do or ask.

pub mod amend;
pub mod compose;
pub mod decide;
pub mod diff;
pub mod gate;
pub mod import;
pub mod inputs;
pub mod inspect;
pub mod keys;
pub mod log;
pub mod memory;
pub mod pause;
pub mod questions;
pub mod redact;
pub mod rename;
pub mod repair;
pub mod report;
pub mod session;
pub mod sign;
pub mod start;
pub mod steer;
pub mod submit;
pub mod switch;
pub mod tick;
pub mod unit;
pub mod waiting;
