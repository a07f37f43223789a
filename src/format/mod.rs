//! The stored forms: an event as trailers and as an audit entry, the views, and where they live.
//! Pure.

pub mod audit;
pub mod content;
pub mod decode;
pub mod entry;
pub mod escape;
pub mod fields;
pub mod ledger;
pub mod route;
pub mod spec_json;
#[cfg(test)]
mod tests;
pub mod trailers;
pub mod view;
mod words;

pub use self::decode::Malformed;
pub use self::entry::{Entry, Note, NoteKind};
