//! Workflow commands that annotate a pull request, then the report for the log.

use super::plain;
use super::remark::{Level, Remark, remarks};
use crate::text;
use crate::verify::report::Report;

pub fn render(report: &Report) -> String {
    remarks(report).iter().map(annotation).chain([plain::render(report)]).collect()
}

fn annotation(remark: &Remark) -> String {
    let command = match remark.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let file = remark.path.map(|path| format!("file={},line={},", property(path), remark.first_line()));
    format!("::{command} {}title={}::{}\n", file.unwrap_or_default(), remark.rule, data(&remark.text))
}

fn data(printable: &str) -> String {
    printable.replace('%', "%25")
}

fn property(value: &str) -> String {
    data(&text::printable(value)).replace(':', "%3A").replace(',', "%2C")
}
