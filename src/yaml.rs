//! Reads the YAML files that people write.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::{limits, text};

/// Errors point at the line of the file called `name`.
pub fn parse<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    limits::CONFIGURATION.check(name, bytes.len() as u64)?;
    let content = text::decode(bytes);
    serde_yaml::from_str(&content).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        Error::cannot_run(format!("{name}: {error}"))
            .at(name, &content, line)
            .help(format!("correct line {line} of {name}"))
    })
}
