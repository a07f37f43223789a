//! Who wrote an audit entry.

use std::str::FromStr;

use derive_more::Display;
use itertools::Itertools;

use crate::model::digest::Digest;

/// A writer is one branch of one working tree, and is called `<host>-<clone>`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
pub struct Writer(String);

impl Writer {
    pub fn new(host: &str, clone: Digest) -> Self {
        let host = host.to_lowercase();
        let mut words = host.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let host: String = words.join("-").chars().take(48).collect();
        Self(format!("{}-{}", if host.is_empty() { "host" } else { &host }, clone.short()))
    }

    /// For a team that commits no host name, since those often name a person.
    pub fn anonymous(clone: Digest) -> Self {
        Self::new("clone", clone)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Writer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_name =
            (1..=64).contains(&text.len()) && text.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        if is_name { Ok(Self(text.into())) } else { Err(format!("`{text}` is not a writer")) }
    }
}
