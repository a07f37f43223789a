//! What things are called, and where they live. Pure.

mod branch;
mod choice;
mod format_version;
mod git_operation;
pub mod label;
pub mod layout;
pub mod paths;
mod place;
mod record;
mod slug;
mod writer;

use derive_more::{Display, FromStr};
pub use gix::ObjectId;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

pub use self::branch::Branch;
pub(crate) use self::choice::{choice, not_a_choice};
pub use self::format_version::FormatVersion;
pub use self::git_operation::GitOperation;
pub use self::label::Label;
pub use self::place::Place;
pub use self::record::RecordPath;
pub use self::slug::{Slug, UnitName};
pub use self::writer::Writer;

/// The id of an intent or a waiver is a UUIDv7, so it is unique without any registry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Display, FromStr, Serialize, Deserialize)]
pub struct IntentId(pub Uuid);

impl IntentId {
    pub const TAG_LENGTH: usize = 6;

    /// The end of the id, which is random. It keeps apart the names that two clones pick on one day.
    pub fn tag(self) -> String {
        let digits = self.0.simple().to_string();
        digits[digits.len() - Self::TAG_LENGTH..].to_owned()
    }
}

/// A commit's id, as it is shown to people.
pub fn short_id(commit: ObjectId) -> String {
    commit.to_hex_with_len(10).to_string()
}
