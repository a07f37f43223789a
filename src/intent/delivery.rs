//! How far a complete intent has come towards its target. Only `verify` knows what a signature proves,
//! so that module works it out.

use serde::{Deserialize, Serialize};

use super::Intent;
use crate::checks::Finding;
use crate::error::Error;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    Unsigned,
    /// `verify` passes.
    Signed,
    /// No signature covers the branch as it stands.
    Stale(Obstacle),
    /// A signature covers the branch, and `verify` asks for more.
    Insufficient(Obstacle),
    /// `verify` reaches no verdict.
    Unchecked(Obstacle),
    /// The trunk has its record as it stands.
    Merged,
}

/// The first thing that keeps a signed branch from merging.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Obstacle {
    pub cause: String,
    pub remedy: String,
}

impl From<&Finding> for Obstacle {
    fn from(finding: &Finding) -> Self {
        Self { cause: finding.message.clone(), remedy: finding.remedy.clone() }
    }
}

/// `verify` itself gives the way out of an error, which is seldom a single command.
impl From<Error> for Obstacle {
    fn from(error: Error) -> Self {
        Self { cause: error.to_string(), remedy: "git aidlc verify".into() }
    }
}

impl Delivery {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unsigned => "unsigned",
            Self::Signed => "signed",
            Self::Stale(_) => "stale",
            Self::Insufficient(_) => "insufficient",
            Self::Unchecked(_) => "unchecked",
            Self::Merged => "merged",
        }
    }

    pub fn obstacle(&self) -> Option<&Obstacle> {
        match self {
            Self::Stale(obstacle) | Self::Insufficient(obstacle) | Self::Unchecked(obstacle) => Some(obstacle),
            Self::Unsigned | Self::Signed | Self::Merged => None,
        }
    }

    /// The command that moves the intent on, given how far it has come.
    pub fn next_command(delivery: Option<&Self>, intent: &Intent) -> String {
        match delivery.and_then(Self::obstacle) {
            Some(obstacle) => obstacle.remedy.clone(),
            None => intent.next_command(),
        }
    }
}
