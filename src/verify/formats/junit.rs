//! JUnit XML. Each rule is one test, so that names are unique and a test's history means something.

use maud::{Markup, html};
use strum::IntoEnumIterator;

use super::remark::{Level, Remark, WAIVER, remarks};
use crate::checks::Rule;
use crate::text;
use crate::verify::report::Report;

struct Case<'a> {
    name: String,
    remarks: Vec<&'a Remark<'a>>,
}

pub fn render(report: &Report) -> String {
    let remarks = remarks(report);
    let cases: Vec<Case> = Rule::iter()
        .map(|rule| rule.to_string())
        .chain([WAIVER.into()])
        .map(|name| Case { remarks: remarks.iter().filter(|remark| remark.rule == name).collect(), name })
        .collect();
    let count = |level| cases.iter().filter(|case| case.first(level).is_some()).count();
    let document = html! {
        testsuites {
            testsuite name="git-aidlc" tests=(cases.len()) failures=(count(Level::Error)) errors="0"
                skipped=(count(Level::Warning)) time="0" {
                "\n"
                @for case in &cases { (case.markup()) "\n" }
            }
        }
    };
    // XML has no way to write these two characters.
    let document = document.into_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{document}\n")
}

impl Case<'_> {
    fn first(&self, level: Level) -> Option<&Remark<'_>> {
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
                @if let Some(first) = self.first(Level::Error) {
                    failure type=(self.name) message=(first.text) { (details) }
                } @else if !self.remarks.is_empty() {
                    @if let Some(first) = self.first(Level::Warning) { skipped message=(first.text) {} }
                    system-out { (details) }
                }
            }
        }
    }
}
