//! One line of `doctor`.

use git_aidlc::error::{Error, Result};
use serde::Serialize;

use crate::screens::errors;

/// How much a diagnosis matters. Only a problem makes `doctor` fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Fine,
    /// This is worth knowing, though nothing is broken.
    Note,
    Problem,
}

/// What one check found, and what the person can do about it.
#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub health: Health,
    pub message: String,
    pub remedy: Option<String>,
}

impl Diagnosis {
    pub fn fine(message: impl Into<String>) -> Self {
        Self { health: Health::Fine, message: message.into(), remedy: None }
    }

    pub fn note(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { health: Health::Note, message: message.into(), remedy: Some(remedy.into()) }
    }

    pub fn problem(message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { health: Health::Problem, ..Self::note(message, remedy) }
    }

    /// Returns what a check found. If the check itself failed, that is the problem to report.
    pub fn of_check(check: Result<Option<Self>>) -> Option<Self> {
        check.unwrap_or_else(|error| Some(error.into()))
    }
}

impl From<Error> for Diagnosis {
    fn from(error: Error) -> Self {
        Self { health: Health::Problem, message: errors::cause(&error), remedy: errors::way_out(&error) }
    }
}
