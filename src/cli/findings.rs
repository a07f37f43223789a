//! Findings, as hooks and `sign` show them.

use anstyle::Style;

use super::out::{self, COMMAND, DIM, styled};
use crate::checks::Finding;
use crate::names::short_id;
use crate::text;

const MOST_SHOWN: usize = 20;

pub fn line(style: Style, finding: &Finding) -> String {
    let commit = finding.commit.map(|commit| format!(" (commit {})", short_id(commit))).unwrap_or_default();
    format!("{}{commit}\n", styled(style, text::printable(&finding.to_string())))
}

/// On standard error, each with its remedy.
pub fn list(style: Style, findings: &[Finding]) {
    for finding in findings.iter().take(MOST_SHOWN) {
        let remedy = styled(COMMAND, text::printable(&finding.remedy));
        out::aside(&format!("{}  {} {remedy}\n", line(style, finding), styled(DIM, "run:")));
    }
    if findings.len() > MOST_SHOWN {
        out::aside(&format!("and {} more\n", findings.len() - MOST_SHOWN));
    }
}
