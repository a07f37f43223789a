//! Printing. Everything is escaped unless it says otherwise; colour appears only at a terminal;
//! and a closed pipe never stops a command halfway.

use std::fmt::Display;
use std::io::{IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use miette::{GraphicalReportHandler, GraphicalTheme};
use serde::Serialize;

use crate::checks::Finding;
use crate::error::{Context, Error, Result};
use crate::intent::{Intent, Workspace};
use crate::limits::AUDIT_FILE;
use crate::text;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

/// For text that is already safe, and may hold styles.
pub fn raw(text: &str) {
    let _ = anstream::stdout().write_all(text.as_bytes());
}

/// Keeps any styles, even in a pipe.
pub fn verbatim(text: &str) {
    let _ = std::io::stdout().write_all(text.as_bytes());
}

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable_block(&text.to_string()))
}

pub fn line(text: impl Display) {
    row(&[(PLAIN, &text)]);
}

pub fn row(pieces: &[(Style, &dyn Display)]) {
    raw(&(pieces.iter().map(|(style, text)| styled(*style, text)).collect::<String>() + "\n"));
}

/// A label, and a value on the same line.
pub fn field(label: &str, value: impl Display) {
    row(&[(DIM, &format!("{label:<10}")), (PLAIN, &text::printable(&value.to_string()))]);
}

pub fn next_command(command: impl Display) {
    row(&[(DIM, &format!("{:<10}", "Next")), (COMMAND, &command)]);
}

pub fn json(value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).could_not("write JSON")?;
    verbatim(&text::printable_json(&json));
    Ok(())
}

pub fn aside(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn warn(text: impl Display) {
    aside(&format!("{} {}\n", styled(NOTICE, "warning:"), styled(PLAIN, text)));
}

pub fn finding(style: Style, finding: &Finding) -> String {
    let commit = finding.commit.as_ref().map(|commit| format!(" (commit {commit:.10})")).unwrap_or_default();
    format!("{}{commit}\n", styled(style, text::printable(&finding.to_string())))
}

pub fn remedy(finding: &Finding) -> String {
    format!("  {} {}\n", styled(DIM, "run:"), styled(COMMAND, text::printable(&finding.remedy)))
}

pub fn diagnostic(error: &Error) {
    let theme =
        if std::io::stderr().is_terminal() { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut report = String::new();
    // A wrapped command can't be copied.
    let _ = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut report, error);
    aside(&(report.trim_end().to_owned() + "\n"));
}

/// Points at whatever of the record could not be read. The command goes on without it.
pub fn damage(workspace: &Workspace, intent: &Intent) {
    for damage in intent.damage.iter().take(3) {
        let (content, help) = match damage.place.parse() {
            Ok(commit) => (
                workspace.repo.commit(commit).ok().map(|commit| commit.message),
                "`git aidlc sign` shows this slip, and signs it off",
            ),
            Err(_) => {
                let bytes = workspace.committed().read(&damage.place, AUDIT_FILE).ok().flatten();
                (bytes.map(|bytes| text::decode(&bytes).into_owned()), "run `git aidlc repair`")
            }
        };
        let error = Error::refused(format!(
            "[event] {}:{} is left out of the state: {}",
            damage.place, damage.line, damage.why
        ));
        diagnostic(&error.at(&damage.place, &content.unwrap_or_default(), damage.line).help(help));
    }
    if intent.needs_repair {
        warn(format!("{} has lost part of its audit or its route; run `git aidlc repair`", intent.record));
    }
}
