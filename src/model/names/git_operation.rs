//! What git can stop in the middle of.

use serde::{Deserialize, Serialize};

/// A git command that has stopped halfway, and waits to be continued or given up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case")]
pub enum GitOperation {
    Merge,
    Rebase,
    Am,
    CherryPick,
}

impl GitOperation {
    /// As a sentence names it, after "a".
    pub fn noun(self) -> String {
        if self == Self::Am { "`git am`".into() } else { self.to_string() }
    }
}
