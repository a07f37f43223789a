//! What things are called, and where they live. Pure.

mod branch;
pub mod layout;
pub mod paths;
mod place;
mod record;
mod slug;
mod writer;

pub use branch::Branch;
use derive_more::{Display, FromStr};
pub use gix::ObjectId;
pub use place::Place;
pub use record::RecordPath;
use serde::{Deserialize, Serialize};
pub use slug::{Slug, UnitName};
use uuid::Uuid;
pub use writer::Writer;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, FromStr, Serialize, Deserialize)]
pub struct IntentId(pub Uuid);

/// A commit's id, as it is shown to people.
pub fn short_id(commit: ObjectId) -> String {
    commit.to_hex_with_len(10).to_string()
}
