//! The versions of the stored format.

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// The format in which an event, an audit entry or a route was written. Each keeps its own for
/// good, since its id and its signature depend on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub enum FormatVersion {
    #[display("1")]
    One = 1,
    #[display("2")]
    Two = 2,
}

/// A version that this build has never heard of.
#[derive(Debug, Display)]
#[display("this git-aidlc doesn't know that format")]
pub struct UnknownFormat;

impl FormatVersion {
    /// Whatever is written now has this version.
    pub const CURRENT: Self = Self::Two;
}

impl TryFrom<u32> for FormatVersion {
    type Error = UnknownFormat;

    fn try_from(number: u32) -> Result<Self, UnknownFormat> {
        match number {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(UnknownFormat),
        }
    }
}

impl From<FormatVersion> for u32 {
    fn from(version: FormatVersion) -> Self {
        version as u32
    }
}

impl FromStr for FormatVersion {
    type Err = UnknownFormat;

    fn from_str(text: &str) -> Result<Self, UnknownFormat> {
        text.parse::<u32>().map_err(|_| UnknownFormat)?.try_into()
    }
}
