//! GitLab's code quality report.

use git_aidlc::ops::verify::Report;
use serde_json::{Value, json};

use super::remark::{Remark, RemarkLevel, remarks};

pub fn document(report: &Report) -> Value {
    remarks(report).iter().map(issue).collect()
}

fn issue(remark: &Remark) -> Value {
    json!({
        "description": remark.text,
        "check_name": remark.rule,
        "fingerprint": remark.fingerprint,
        "severity": match remark.level {
            RemarkLevel::Error => "blocker",
            RemarkLevel::Warning => "major",
            RemarkLevel::Note => "info",
        },
        "location": {"path": remark.file(), "lines": {"begin": remark.first_line()}},
    })
}
