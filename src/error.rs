//! The one error type: what went wrong, where, and the way out.

use std::fmt;

use miette::{Diagnostic, LabeledSpan, NamedSource, SourceCode};

use crate::names::FormatVersion;
use crate::text;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command understood the request and said no: exit status 1.
    Refused,
    /// The command could not do its work or reach a verdict: exit status 2.
    CannotRun,
}

#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    excerpt: Option<Excerpt>,
}

#[derive(Debug)]
struct Excerpt {
    file: NamedSource<String>,
    line: LabeledSpan,
}

impl Error {
    pub fn refused(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn cannot_run(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::CannotRun, message)
    }

    pub fn newer_format(place: &str, format: impl fmt::Display) -> Self {
        Self::cannot_run(format!(
            "{place} has AIDLC-Format {format}, and this git-aidlc reads up to format {}",
            FormatVersion::CURRENT
        ))
        .help("upgrade git-aidlc")
    }

    fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = text::printable_block(&message.to_string());
        Self(Box::new(Details { kind, message, help: None, excerpt: None }))
    }

    /// Names the way out, as a command where there is one.
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(text::printable_block(&help.to_string()));
        self
    }

    /// Points at `line` (from 1) of the file that `name` and `content` describe.
    pub fn at(mut self, name: &str, content: &str, line: usize) -> Self {
        const WIDEST: usize = 200;
        let shown = |line| text::printable(&text::shortened(line, WIDEST));
        let lines: Vec<String> = content.lines().take(line.max(1)).map(shown).collect();
        let Some((last, before)) = lines.split_last() else { return self };
        let offset: usize = before.iter().map(|line| line.len() + 1).sum();
        self.0.excerpt = Some(Excerpt {
            line: LabeledSpan::new_primary_with_span(None, (offset, last.len())),
            file: NamedSource::new(text::printable(name), lines.join("\n")),
        });
        self
    }

    /// For a mistake on `line` of a file that a person wrote.
    pub fn in_file(name: &str, content: &str, line: usize, mistake: impl fmt::Display) -> Self {
        Self::cannot_run(format!("{name}: {mistake}"))
            .at(name, content, line)
            .help(format!("correct line {line} of {name}"))
    }

    /// For `verify`, whose exit status 1 must always come with findings.
    pub fn without_verdict(mut self) -> Self {
        self.0.kind = ErrorKind::CannotRun;
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn way_out(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl Diagnostic for Error {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.way_out()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.0.excerpt.as_ref()?.file)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.0.excerpt.as_ref()?.line.clone())))
    }
}

/// Turns a library's error into ours, saying what was being attempted.
pub trait Context<T> {
    /// `action` completes "could not ...".
    fn could_not(self, action: impl fmt::Display) -> Result<T>;
}

impl<T, E: std::error::Error> Context<T> for std::result::Result<T, E> {
    fn could_not(self, action: impl fmt::Display) -> Result<T> {
        self.map_err(|error| {
            let mut message = format!("could not {action}: {error}");
            for cause in std::iter::successors(error.source(), |cause| cause.source()) {
                // Some errors already quote their cause.
                if !message.contains(&cause.to_string()) {
                    message.push_str(&format!(": {cause}"));
                }
            }
            Error::cannot_run(message)
        })
    }
}
