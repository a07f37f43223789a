//! The form that scripts rely on.

use git_aidlc::model::finding::Finding;
use git_aidlc::ops::verify::Report;
use serde_json::{Value, json};

use crate::screens::remedies;

pub fn document(report: &Report) -> Value {
    let mut document = json!({
        "ok": report.ok,
        "report_only": report.report_only,
        "base": report.base.to_string(),
        "head": report.head.to_string(),
        "findings": report.findings.iter().map(finding).collect::<Vec<_>>(),
        "notes": report.notes.iter().map(finding).collect::<Vec<_>>(),
        "decisions": report.decisions,
        "proofs": report.proofs,
        "waivers": report.waivers,
    });
    if !report.landings.is_empty() {
        document["landings"] = json!(report.landings);
    }
    document
}

fn finding(finding: &Finding) -> Value {
    json!({
        "rule": finding.rule,
        "message": remedies::message(finding),
        "commit": finding.commit.map(|commit| commit.to_string()),
        "path": finding.path,
        "line": finding.line,
        "remedy": remedies::command(&finding.remedy),
    })
}
