//! Printing. Everything is escaped unless it says otherwise; colour appears only at a terminal;
//! and a closed pipe never stops a command halfway.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use git_aidlc::error::{Context, Result};
use git_aidlc::model::remedy::Remedy;
use git_aidlc::model::text;
use serde::Serialize;

use super::remedies;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const NOTICE: Style = AnsiColor::Yellow.on_default();
pub const COMMAND: Style = AnsiColor::Cyan.on_default();

/// Prints text that is already safe, and may hold styles.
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
    let mut page = Page::default();
    page.row(pieces);
    page.print();
}

/// Prints a label, and a value on the same line.
pub fn field(label: &str, value: impl Display) {
    let mut page = Page::default();
    page.field(label, value);
    page.print();
}

/// Text that is put together before it is shown, so that it can go to a pager. Its methods escape what they
/// add, as the functions of the same names do.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn raw(&mut self, text: &str) {
        self.0.push_str(text);
    }

    pub fn line(&mut self, text: impl Display) {
        self.row(&[(PLAIN, &text)]);
    }

    pub fn row(&mut self, pieces: &[(Style, &dyn Display)]) {
        for (style, text) in pieces {
            self.raw(&styled(*style, text));
        }
        self.raw("\n");
    }

    pub fn field(&mut self, label: &str, value: impl Display) {
        self.row(&[(DIM, &format!("{label:<10}")), (PLAIN, &text::printable(&value.to_string()))]);
    }

    /// The whole of it, with its styles.
    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn print(&self) {
        raw(&self.0);
    }
}

pub fn next_command(command: impl Display) {
    row(&[(DIM, &format!("{:<10}", "Next")), (COMMAND, &command)]);
}

pub fn next_move(remedy: &Remedy) {
    next_command(remedies::command(remedy));
}

/// Names the next command, for work that may go on in another working tree.
pub fn next_command_in(folder: Option<&Path>, command: impl Display) {
    let enter = folder.map(|folder| format!("cd {} && ", text::shell_word(&folder.to_string_lossy())));
    next_command(format_args!("{}{command}", enter.unwrap_or_default()));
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
