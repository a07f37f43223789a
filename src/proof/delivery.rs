//! How far a complete intent has come towards its target. Only `verify` knows what a signature proves,
//! so that module works it out.

use serde::{Deserialize, Serialize};

use crate::model::finding::Finding;
use crate::model::remedy::Remedy;
use crate::store::Intent;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    Unsigned,
    /// `verify` passes.
    Signed,
    /// No signature covers the branch as it stands.
    Stale(Finding),
    /// A signature covers the branch, and `verify` asks for more.
    Insufficient(Finding),
    /// `verify` reaches no verdict.
    Unchecked {
        cause: String,
    },
    /// The trunk has its record as it stands.
    Merged,
}

impl Delivery {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unsigned => "unsigned",
            Self::Signed => "signed",
            Self::Stale(_) => "stale",
            Self::Insufficient(_) => "insufficient",
            Self::Unchecked { .. } => "unchecked",
            Self::Merged => "merged",
        }
    }

    /// What moves the intent on, given how far it has come.
    pub fn next_move(delivery: Option<&Self>, intent: &Intent) -> Remedy {
        match delivery {
            Some(Self::Stale(finding) | Self::Insufficient(finding)) => finding.remedy.clone(),
            // The verifier itself gives the way out of an error, which is seldom a single step.
            Some(Self::Unchecked { .. }) => Remedy::Verify,
            _ => intent.next_move(),
        }
    }
}
