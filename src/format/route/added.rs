//! The definitions of stages, as the value of a field in the event that adds them to a route.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::workflow::{StoredStage, converted};
use crate::model::workflow::Stage;

/// A backslash marks a fold in a trailer, and a forge makes links of `#` and `@` and markup of `<`.
const ENCODED: &AsciiSet = &CONTROLS.add(b'%').add(b'\\').add(b'#').add(b'@').add(b'<');

/// Writes a JSON list with the keys of `route.yaml`, as ASCII words with single spaces between them.
pub fn encode(stages: &[Stage]) -> String {
    let stored: Vec<StoredStage> = converted(stages.to_vec());
    let json = serde_json::to_string(&stored).expect("a stage holds only text, flags and lists");
    utf8_percent_encode(&json, ENCODED).to_string().replace("  ", " %20")
}

pub fn decode(value: &str) -> Option<Vec<Stage>> {
    let json = percent_decode_str(value).decode_utf8().ok()?;
    let stored: Vec<StoredStage> = serde_json::from_str(&json).ok()?;
    Some(converted(stored))
}
