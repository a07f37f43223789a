//! Findings, as hooks and `sign` show them.

use anstyle::Style;
use git_aidlc::model::finding::Finding;
use git_aidlc::model::names::short_id;
use git_aidlc::model::text;

use super::out::{self, COMMAND, DIM, styled};
use super::remedies;

const MOST_SHOWN: usize = 20;

pub fn line(style: Style, finding: &Finding) -> String {
    let commit = finding.commit.map(|commit| format!(" (commit {})", short_id(commit))).unwrap_or_default();
    format!("{}{commit}\n", styled(style, text::printable(&remedies::located_message(finding))))
}

/// Prints the findings on standard error, each with its remedy.
pub fn list(style: Style, findings: &[Finding]) {
    for finding in findings.iter().take(MOST_SHOWN) {
        let remedy = styled(COMMAND, text::printable(&remedies::command(&finding.remedy)));
        out::aside(&format!("{}  {} {remedy}\n", line(style, finding), styled(DIM, "run:")));
    }
    if findings.len() > MOST_SHOWN {
        out::aside(&format!("and {} more\n", findings.len() - MOST_SHOWN));
    }
}
