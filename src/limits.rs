//! The sizes past which input is refused.

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct SizeLimit {
    mebibytes: u64,
    of: &'static str,
}

pub const AUDIT_FILE: SizeLimit = SizeLimit { mebibytes: 64, of: "an audit file" };
pub const TEXT_ARTIFACT: SizeLimit = SizeLimit { mebibytes: 16, of: "a text artifact" };
pub const CONFIGURATION: SizeLimit = SizeLimit { mebibytes: 1, of: "a configuration file" };
/// A longer prompt is recorded by size and digest.
pub const PROMPT_BYTES: usize = 1 << 20;
pub const STEPS: usize = 10_000;
pub const UNITS: usize = 1_000;

impl SizeLimit {
    pub fn allows(self, size: u64) -> bool {
        size <= self.mebibytes << 20
    }

    pub fn check(self, path: &str, size: u64) -> Result<()> {
        if self.allows(size) {
            return Ok(());
        }
        let Self { mebibytes, of } = self;
        Err(Error::refused(format!("{path} holds {size} bytes, past the limit of {mebibytes} MiB for {of}"))
            .help("shorten the file or split it"))
    }
}
