//! Reads the Markdown that people and agents write: plans, questions, units and diagrams.
//!
//! Every function takes text as it was saved, with any line ends and perhaps a byte order mark.

pub mod checkbox;
pub mod diagrams;
pub mod ears;
pub mod excerpt;
pub mod foreign_audit;
pub mod gist;
pub mod markdown;
pub mod plan;
pub mod questions;
pub mod review;
pub mod route;
pub mod sections;
pub mod traceability;
pub mod units;

use serde::Serialize;

pub use self::checkbox::without_ticks;

/// A problem is something wrong with a document, or worth a second look.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Lines are counted from 1.
    pub line: usize,
    pub message: String,
}

impl Problem {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

/// Gives a regular expression that is compiled on first use, and only once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($source).expect("the pattern is a valid literal"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Returns `text` as it is, as Windows editors save it, and with the line ends of old Macs.
#[cfg(test)]
pub(crate) fn as_saved(text: &str) -> [String; 3] {
    [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")]
}
