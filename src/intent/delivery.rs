//! How far a complete intent has come towards its target. Only `verify` knows what a signature proves.

use super::{Intent, Workspace};
use crate::error::Result;
use crate::record::trailers;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Unsigned,
    Signed,
    /// Signed, but not by its latest commit.
    CommittedSince,
    /// The trunk has its record as it stands.
    Merged,
}

impl Workspace {
    pub fn delivery(&self, intent: &Intent) -> Result<Delivery> {
        let record_at = |commit| self.repo.snapshot_at(commit)?.folder(intent.record.as_str());
        let own = record_at(intent.commit)?;
        for tip in self.trunk_tips()? {
            if record_at(*tip)? == own {
                return Ok(Delivery::Merged);
            }
        }
        Ok(match trailers::event(&self.repo.commit(intent.commit)?.message) {
            _ if !intent.state.ends_signed => Delivery::Unsigned,
            Some(Ok((_, event))) if event.seal.is_some() => Delivery::Signed,
            _ => Delivery::CommittedSince,
        })
    }
}
