//! A stage, for one unit.

use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use super::{Slug, UnitName};

/// One run of a stage: a per-unit stage has a place for each unit.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Place {
    pub stage: Slug,
    pub unit: Option<UnitName>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.unit {
            Some(unit) => write!(f, "{}@{unit}", self.stage),
            None => self.stage.fmt(f),
        }
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('@') {
            Some((stage, unit)) => Ok(Self { unit: Some(unit.parse()?), stage: stage.parse()? }),
            None => Ok(Self { stage: text.parse()?, unit: None }),
        }
    }
}
