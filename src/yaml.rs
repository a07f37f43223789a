//! Reads the YAML files that people write.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::{limits, text};

/// Errors point at the line of the file called `name`.
pub fn parse<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    limits::CONFIGURATION.check(name, bytes.len() as u64)?;
    let content = text::decode(bytes);
    if !is_cheap_to_read(&content) {
        let error = Error::cannot_run(format!("{name} has too many aliases or brackets to be read safely"));
        return Err(error.help("write its lists out, one item to a line"));
    }
    serde_yaml::from_str(&content).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        Error::in_file(name, &content, line, error)
    })
}

/// Each alias can repeat the whole text, and the scanner is quadratic in the depth of brackets. Only a parser knows
/// which of them are quoted, so they all count.
pub fn is_cheap_to_read(yaml: &str) -> bool {
    const MOST_BRACKETS: usize = 5_000;
    const MOST_EXPANDED_BYTES: usize = 4 << 20;
    let named = |sign| {
        yaml.split(sign)
            .skip(1)
            .filter(|rest: &&str| rest.starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-')))
    };
    let aliases = if named('&').next().is_some() { named('*').count() } else { 0 };
    yaml.len().saturating_mul(1 + aliases) <= MOST_EXPANDED_BYTES && yaml.matches(['[', '{']).count() < MOST_BRACKETS
}
