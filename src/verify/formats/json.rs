//! JSON that reads back exactly, and does nothing when it is printed to a terminal or a CI log.

use serde_json::Value;

use crate::text;

pub fn render(document: &Value) -> String {
    let mut safe = String::new();
    // Each character that is escaped here can only stand inside a string.
    for c in format!("{document:#}\n").chars() {
        if (text::is_deceptive(c) && c != '\n') || (c == '#' && safe.ends_with('#')) {
            safe.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            safe.push(c);
        }
    }
    safe
}
