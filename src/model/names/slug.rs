//! Lower-case names that are safe in a path, a branch and a trailer. They are read in any letter case.

use std::sync::Arc;

use derive_more::{Display, FromStr};
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::model::text;

/// The name of a workflow, scope, phase, stage, role or artifact.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, SerializeDisplay, DeserializeFromStr)]
pub struct Slug(Arc<str>);

impl Slug {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// For a name that is written in this program.
    pub fn built_in(name: &'static str) -> Self {
        name.parse().expect("a built-in name is well formed")
    }
}

impl std::str::FromStr for Slug {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let allowed = |b: u8| b.is_ascii_alphanumeric() || b == b'-';
        if text.len() <= 64 && text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.bytes().all(allowed) {
            return Ok(Self(text.to_ascii_lowercase().into()));
        }
        let text = text::printable(&text::shortened(text, 70));
        Err(format!(
            "`{text}` is not a name: use up to 64 letters from a to z, digits and hyphens, starting with a letter"
        ))
    }
}

/// A unit's name has a type of its own, so that it can't be taken for a stage's.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display, FromStr, Serialize, Deserialize)]
pub struct UnitName(Slug);

impl UnitName {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}
