//! The digest by which an artifact is approved.

use crate::model::digest::Digest;
use crate::model::documents::without_ticks;

/// Ignores line ends and checkbox ticks, and nothing else.
pub fn digest(bytes: &[u8]) -> Digest {
    match str::from_utf8(bytes) {
        Ok(text) => Digest::of(without_ticks(&text.replace("\r\n", "\n")).as_bytes()),
        Err(_) => Digest::of(bytes),
    }
}
