//! The rules, one file each. Hooks and `verify` call the same functions.

mod finding;

pub use finding::{Finding, Rule};
