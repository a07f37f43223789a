//! Workflow commands that annotate a pull request, then the report for the log.

use git_aidlc::model::text;
use git_aidlc::ops::verify::Report;

use super::plain;
use super::remark::{Remark, RemarkLevel, remarks};

pub fn render(report: &Report) -> String {
    let annotations: String = remarks(report).iter().map(annotation).collect();
    annotations + &plain::render(report)
}

fn annotation(remark: &Remark) -> String {
    let command = match remark.level {
        RemarkLevel::Error => "error",
        RemarkLevel::Warning => "warning",
        RemarkLevel::Note => "notice",
    };
    let file = match remark.path {
        Some(path) => format!("file={},line={},", escape_property(path), remark.first_line()),
        None => String::new(),
    };
    format!("::{command} {file}title={}::{}\n", remark.rule, escape_message(&remark.text))
}

/// The text is already printable, so it has no line break to encode.
fn escape_message(printable: &str) -> String {
    printable.replace('%', "%25")
}

/// A colon or a comma would end the property.
fn escape_property(value: &str) -> String {
    escape_message(&text::printable(value)).replace(':', "%3A").replace(',', "%2C")
}
