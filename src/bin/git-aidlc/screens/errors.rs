//! Shows an error with its cause, its place in a file and its way out.

use std::fmt;
use std::io::IsTerminal;

use git_aidlc::error::{Error, Excerpt, Fault};
use git_aidlc::model::text;
use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, NamedSource, SourceCode};

use super::{out, remedies};

const MOST_FAULTS_SHOWN: usize = 20;

/// The error's cause, with each of its faults on a line of its own.
pub fn cause(error: &Error) -> String {
    let faults = error.faults();
    if faults.is_empty() {
        return error.to_string();
    }
    let mut lines = vec![format!("{error}:")];
    lines.extend(faults.iter().take(MOST_FAULTS_SHOWN).map(word_fault));
    if faults.len() > MOST_FAULTS_SHOWN {
        lines.push(format!("and {} more", faults.len() - MOST_FAULTS_SHOWN));
    }
    text::printable_block(&lines.join("\n"))
}

fn word_fault(fault: &Fault) -> String {
    match fault {
        Fault::Plain(fault) => fault.clone(),
        Fault::Found(finding) => remedies::located_message(finding),
        Fault::NeedsRemedy(finding) => {
            format!("{}: `{}`", remedies::located_message(finding), remedies::command(&finding.remedy))
        }
    }
}

pub fn way_out(error: &Error) -> Option<String> {
    error.way_out().map(|help| text::printable_block(&remedies::help(help)))
}

/// Prints the error on standard error.
pub fn show(error: &Error) {
    let theme =
        if std::io::stderr().is_terminal() { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let worded = Worded { cause: cause(error), way_out: way_out(error), excerpt: error.excerpt().map(marked) };
    let mut report = String::new();
    // A wrapped command can't be copied. Writing to a string can't fail.
    let _ = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut report, &worded);
    out::aside(&format!("{}\n", report.trim_end()));
}

/// An error in the form that miette draws.
#[derive(Debug)]
struct Worded {
    cause: String,
    way_out: Option<String>,
    excerpt: Option<MarkedFile>,
}

#[derive(Debug)]
struct MarkedFile {
    file: NamedSource<String>,
    line: LabeledSpan,
}

fn marked(excerpt: &Excerpt) -> MarkedFile {
    let content = excerpt.lines.join("\n");
    let length = excerpt.lines.last().map_or(0, String::len);
    MarkedFile {
        line: LabeledSpan::new_primary_with_span(None, (content.len() - length, length)),
        file: NamedSource::new(&excerpt.file, content),
    }
}

impl fmt::Display for Worded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Worded {}

impl Diagnostic for Worded {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.way_out.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt.as_ref()?.file)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.excerpt.as_ref()?.line.clone())))
    }
}
