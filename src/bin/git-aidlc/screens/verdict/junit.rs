//! JUnit XML. Each rule is one test, so that names are unique and a test's history means something.

use git_aidlc::model::finding::Rule;
use git_aidlc::model::text;
use git_aidlc::ops::verify::Report;
use maud::{Markup, html};
use strum::IntoEnumIterator;

use super::remark::{Remark, RemarkLevel, WAIVER, remarks};

/// One rule, with the remarks that were made under it. With none, the test passes.
struct TestCase<'a> {
    name: String,
    remarks: Vec<&'a Remark<'a>>,
}

pub fn render(report: &Report) -> String {
    let remarks = remarks(report);
    let mut cases: Vec<TestCase> = Rule::iter().map(|rule| TestCase::of(rule.to_string(), &remarks)).collect();
    cases.push(TestCase::of(WAIVER.into(), &remarks));
    let count = |level| cases.iter().filter(|case| case.first(level).is_some()).count();
    let document = html! {
        testsuites {
            testsuite name="git-aidlc" tests=(cases.len()) failures=(count(RemarkLevel::Error)) errors="0"
                skipped=(count(RemarkLevel::Warning)) time="0" {
                "\n"
                @for case in &cases { (case.markup()) "\n" }
            }
        }
    };
    // XML has no way to write these two characters.
    let document = document.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{document}\n")
}

impl<'a> TestCase<'a> {
    fn of(rule: String, all: &'a [Remark<'a>]) -> Self {
        let remarks = all.iter().filter(|remark| remark.rule == rule).collect();
        Self { name: rule, remarks }
    }

    fn first(&self, level: RemarkLevel) -> Option<&Remark<'_>> {
        self.remarks.iter().copied().find(|remark| remark.level == level)
    }

    fn markup(&self) -> Markup {
        let details = html! {
            @for remark in &self.remarks {
                "- " @if let Some(path) = remark.path { (text::printable(path)) ": " } (remark.text) "\n"
            }
        };
        html! {
            testcase classname="git-aidlc" name=(self.name) time="0" {
                @if let Some(first) = self.first(RemarkLevel::Error) {
                    failure type=(self.name) message=(first.text) { (details) }
                } @else if !self.remarks.is_empty() {
                    @if let Some(first) = self.first(RemarkLevel::Warning) { skipped message=(first.text) {} }
                    system-out { (details) }
                }
            }
        }
    }
}
