//! GitLab's code quality report.

use serde_json::{Value, json};

use super::remark::{Level, Remark, remarks};
use crate::verify::report::Report;

pub fn document(report: &Report) -> Value {
    remarks(report).iter().map(issue).collect()
}

fn issue(remark: &Remark) -> Value {
    json!({
        "description": remark.text,
        "check_name": remark.rule,
        "fingerprint": remark.fingerprint,
        "severity": match remark.level {
            Level::Error => "blocker",
            Level::Warning => "major",
            Level::Note => "info",
        },
        "location": {"path": remark.file(), "lines": {"begin": remark.first_line()}},
    })
}
