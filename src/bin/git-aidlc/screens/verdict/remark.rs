//! Findings, notes and waivers in one shape, for the formats that only know a list of problems.

use std::collections::HashMap;

use git_aidlc::model::digest::Digest;
use git_aidlc::model::finding::Finding;
use git_aidlc::model::names::{layout, short_id};
use git_aidlc::model::text;
use git_aidlc::ops::verify::Report;

use crate::screens::remedies;

/// A waiver breaks no rule, so this stands where a format wants the id of one.
pub const WAIVER: &str = "waiver";

/// How loudly a remark is shown. Only an error fails the job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RemarkLevel {
    Error,
    Warning,
    Note,
}

/// One finding, note or waiver.
pub struct Remark<'a> {
    pub level: RemarkLevel,
    pub rule: String,
    /// This is one line, and is safe to show.
    pub text: String,
    pub path: Option<&'a str>,
    pub line: Option<usize>,
    /// This is the same from run to run, and different for each remark of a report.
    pub fingerprint: String,
}

impl Remark<'_> {
    /// Some formats insist on a file, so a remark about the whole pull request is pinned to the policy.
    pub fn file(&self) -> &str {
        self.path.unwrap_or(layout::CONFIG)
    }

    pub fn first_line(&self) -> usize {
        self.line.unwrap_or(1).max(1)
    }
}

pub fn remarks(report: &Report) -> Vec<Remark<'_>> {
    let mut list = RemarkList::default();
    let failure = if report.report_only { RemarkLevel::Warning } else { RemarkLevel::Error };
    for finding in &report.findings {
        list.add_finding(failure, finding, &format!("To fix: {}", remedies::command(&finding.remedy)));
    }
    for waiver in &report.waivers {
        list.add(RemarkLevel::Warning, WAIVER.into(), &waiver.sentence(), None);
    }
    for note in &report.notes {
        list.add_finding(RemarkLevel::Note, note, "Covered by a proof.");
    }
    list.remarks
}

#[derive(Default)]
struct RemarkList<'a> {
    remarks: Vec<Remark<'a>>,
    /// This counts the earlier remarks of each identity, so that equal remarks get different fingerprints.
    repeats: HashMap<String, usize>,
}

impl<'a> RemarkList<'a> {
    fn add_finding(&mut self, level: RemarkLevel, finding: &'a Finding, ending: &str) {
        let commit = finding.commit.map(|id| format!(" (commit {})", short_id(id))).unwrap_or_default();
        let sentence = format!("{}{commit}. {ending}", remedies::message(finding).trim_end_matches('.'));
        self.add(level, finding.rule.to_string(), &sentence, Some(finding));
    }

    fn add(&mut self, level: RemarkLevel, rule: String, sentence: &str, finding: Option<&'a Finding>) {
        let path = finding.and_then(|finding| finding.path.as_deref());
        // Commit ids and line numbers change with a rebase, so they stay out.
        let message = match finding {
            Some(finding) => &finding.message,
            None => sentence,
        };
        let identity = format!("{rule}\0{path:?}\0{message}");
        let earlier = self.repeats.entry(identity.clone()).or_default();
        let fingerprint = Digest::of(format!("{identity}\0{earlier}")).to_string();
        *earlier += 1;
        let line = finding.and_then(|finding| finding.line);
        self.remarks.push(Remark { level, rule, text: text::printable(sentence), path, line, fingerprint });
    }
}

/// Returns words such as "src/a.rs:3, commit 0123456789", as far as the finding knows them.
pub fn location(finding: &Finding) -> Option<String> {
    let mut parts = Vec::new();
    if let Some(path) = &finding.path {
        match finding.line {
            Some(line) => parts.push(format!("{path}:{line}")),
            None => parts.push(path.clone()),
        }
    }
    if let Some(commit) = finding.commit {
        parts.push(format!("commit {}", short_id(commit)));
    }
    let location = text::listed(parts);
    if location.is_empty() { None } else { Some(location) }
}
