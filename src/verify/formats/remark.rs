//! Findings, notes and waivers in one shape, for the formats that only know a list of problems.

use std::collections::HashMap;

use crate::checks::Finding;
use crate::digest::Digest;
use crate::names::{layout, short_id};
use crate::text;
use crate::verify::report::Report;

pub const WAIVER: &str = "waiver";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

pub struct Remark<'a> {
    pub level: Level,
    pub rule: String,
    /// One line that is safe to show.
    pub text: String,
    pub path: Option<&'a str>,
    pub line: Option<usize>,
    /// The same from run to run, and different for each remark of a report.
    pub fingerprint: String,
}

impl Remark<'_> {
    /// Some formats insist on one, so a remark about the whole pull request is pinned to the policy.
    pub fn file(&self) -> &str {
        self.path.unwrap_or(layout::CONFIG)
    }

    pub fn first_line(&self) -> usize {
        self.line.unwrap_or(1).max(1)
    }
}

pub fn remarks(report: &Report) -> Vec<Remark<'_>> {
    let mut list = List::default();
    let failure = if report.report_only { Level::Warning } else { Level::Error };
    for finding in &report.findings {
        list.add_finding(failure, finding, &format!("To fix: {}", finding.remedy));
    }
    for waiver in &report.waivers {
        list.add(Level::Warning, WAIVER.into(), &waiver.sentence(), None);
    }
    for note in &report.notes {
        list.add_finding(Level::Note, note, "Covered by a proof.");
    }
    list.remarks
}

#[derive(Default)]
struct List<'a> {
    remarks: Vec<Remark<'a>>,
    repeats: HashMap<String, usize>,
}

impl<'a> List<'a> {
    fn add_finding(&mut self, level: Level, finding: &'a Finding, ending: &str) {
        let commit = finding.commit.map(|id| format!(" (commit {})", short_id(id))).unwrap_or_default();
        let sentence = format!("{}{commit}. {ending}", finding.message.trim_end_matches('.'));
        self.add(level, finding.rule.to_string(), &sentence, Some(finding));
    }

    fn add(&mut self, level: Level, rule: String, sentence: &str, finding: Option<&'a Finding>) {
        let path = finding.and_then(|finding| finding.path.as_deref());
        // Commit ids and line numbers change with a rebase, so they stay out.
        let identity = format!("{rule}\0{path:?}\0{}", finding.map_or(sentence, |finding| &finding.message));
        let repeat = self.repeats.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        let fingerprint = Digest::of(format!("{identity}\0{repeat}")).to_string();
        let line = finding.and_then(|finding| finding.line);
        self.remarks.push(Remark { level, rule, text: text::printable(sentence), path, line, fingerprint });
    }
}

/// "src/a.rs:3, commit 0123456789", as far as the finding knows.
pub fn place(finding: &Finding) -> Option<String> {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    let file = finding.path.as_ref().map(|path| format!("{path}{line}"));
    let commit = finding.commit.map(|id| format!("commit {}", short_id(id)));
    Some(text::listed(file.into_iter().chain(commit))).filter(|place| !place.is_empty())
}
