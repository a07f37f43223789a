//! The name of a branch.

use derive_more::{Deref, Display, FromStr};
use serde::{Deserialize, Serialize};

/// A branch is named without `refs/heads/`.
#[derive(Debug, Clone, PartialEq, Eq, Display, FromStr, Deref, Serialize, Deserialize)]
#[deref(forward)]
#[serde(transparent)]
pub struct Branch(String);

impl Branch {
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The branch that a ref such as `refs/heads/main` is.
    pub fn of_ref(full_name: &str) -> Option<Self> {
        full_name.strip_prefix("refs/heads/").map(Self::new)
    }

    pub fn full_name(&self) -> String {
        format!("refs/heads/{self}")
    }
}
