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
        let (stage, unit) = text.split_once('@').map_or((text, None), |(stage, unit)| (stage, Some(unit)));
        let unit = unit.map(UnitName::from_str).transpose()?;
        Ok(Self { stage: stage.parse()?, unit })
    }
}
