//! The sizes past which input is refused.

use crate::error::{Error, Result};

/// A size limit bounds one kind of file, so that no input can exhaust the memory of a hook or of CI.
#[derive(Debug, Clone, Copy)]
pub struct SizeLimit {
    mebibytes: u64,
    /// A refusal names the kind of file in these words.
    kind_of_file: &'static str,
}

pub const AUDIT_FILE: SizeLimit = SizeLimit { mebibytes: 64, kind_of_file: "an audit file" };
pub const TEXT_ARTIFACT: SizeLimit = SizeLimit { mebibytes: 16, kind_of_file: "a text artifact" };
pub const CONFIGURATION: SizeLimit = SizeLimit { mebibytes: 1, kind_of_file: "a configuration file" };
/// A longer prompt is recorded by size and digest.
pub const PROMPT_BYTES: usize = 1 << 20;
/// One plan may have this many steps.
pub const STEPS: usize = 10_000;
/// One intent may have this many units.
pub const UNITS: usize = 1_000;

impl SizeLimit {
    pub fn allows(self, size: u64) -> bool {
        size <= self.mebibytes << 20
    }

    pub fn check(self, path: &str, size: u64) -> Result<()> {
        if self.allows(size) {
            return Ok(());
        }
        let Self { mebibytes, kind_of_file } = self;
        Err(Error::refused(format!("{path} holds {size} bytes, past the limit of {mebibytes} MiB for {kind_of_file}"))
            .help("shorten the file or split it"))
    }
}
