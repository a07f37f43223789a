//! The one error type: what went wrong, where, and the way out.

use std::fmt;

use crate::model::finding::{Finding, Rule};
use crate::model::names::FormatVersion;
use crate::model::remedy::Help;
use crate::model::text;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The command understood the request and said no: exit status 1.
    Refused,
    /// The command could not do its work or reach a verdict: exit status 2.
    CannotRun,
}

/// A refusal, or a failure to do the work.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    rule: Option<Rule>,
    message: String,
    faults: Vec<Fault>,
    help: Option<Help>,
    excerpt: Option<Excerpt>,
}

/// One of several reasons that a refusal gives at once.
#[derive(Debug)]
pub enum Fault {
    Plain(String),
    /// The refusal's own way out mends it.
    Found(Finding),
    /// Only its own remedy mends it.
    NeedsRemedy(Finding),
}

/// The start of a file, as far as the line that an error is about. All of it is safe to print.
#[derive(Debug)]
pub struct Excerpt {
    pub file: String,
    pub lines: Vec<String>,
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
        Self(Box::new(Details { kind, rule: None, message, faults: Vec::new(), help: None, excerpt: None }))
    }

    /// Names the rule that refuses.
    pub fn by_rule(mut self, rule: Rule) -> Self {
        self.0.rule = Some(rule);
        self
    }

    /// Lists every reason for a refusal, so that they can be mended in one go.
    pub fn with_faults(mut self, faults: Vec<Fault>) -> Self {
        self.0.faults = faults;
        self
    }

    /// Names the way out.
    pub fn help(mut self, help: impl Into<Help>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points at `line` (from 1) of the file that `name` and `content` describe.
    pub fn at(mut self, name: &str, content: &str, line: usize) -> Self {
        const WIDEST: usize = 200;
        let shown = |line| text::printable(&text::shortened(line, WIDEST));
        let lines: Vec<String> = content.lines().take(line.max(1)).map(shown).collect();
        if !lines.is_empty() {
            self.0.excerpt = Some(Excerpt { file: text::printable(name), lines });
        }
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

    pub fn rule(&self) -> Option<Rule> {
        self.0.rule
    }

    pub fn faults(&self) -> &[Fault] {
        &self.0.faults
    }

    pub fn way_out(&self) -> Option<&Help> {
        self.0.help.as_ref()
    }

    pub fn excerpt(&self) -> Option<&Excerpt> {
        self.0.excerpt.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rule) = self.0.rule {
            write!(f, "[{rule}] ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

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
