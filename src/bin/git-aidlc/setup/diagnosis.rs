//! One line of `doctor`.

use git_aidlc::error::Error;
use serde::Serialize;

use crate::screens::errors;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Fine,
    /// Worth knowing, though nothing is broken.
    Note,
    Problem,
}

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
}

impl From<Error> for Diagnosis {
    fn from(error: Error) -> Self {
        Self { health: Health::Problem, message: errors::cause(&error), remedy: errors::way_out(&error) }
    }
}
