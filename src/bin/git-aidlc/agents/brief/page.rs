//! A page of Markdown that stays under its size however large the project is.

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::model::names::layout;
use itertools::Itertools;

/// A brief stays under 12 KB, with room for a warning above it.
const BUDGET: usize = 11_700;
/// A longer file of rules, which only a team can have written, is named instead of quoted.
const LONGEST_RULE: usize = 3_600;

/// A page holds a brief while it is being written.
pub struct Page<'a> {
    pub workspace: &'a Workspace,
    pub text: String,
}

impl<'a> Page<'a> {
    pub fn titled(workspace: &'a Workspace, title: impl AsRef<str>) -> Self {
        Self { workspace, text: format!("# {}\n", title.as_ref()) }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.push_str(line.as_ref());
        self.text.push('\n');
    }

    pub fn paragraph(&mut self, paragraph: impl AsRef<str>) {
        self.text.push('\n');
        self.line(paragraph);
    }

    /// Returns how many bytes are left once `reserved` more are written.
    pub fn room(&self, reserved: usize) -> usize {
        BUDGET.saturating_sub(self.text.len() + reserved)
    }

    /// Reads a file of `rules/`, or the team's own in its place.
    pub fn rule_text(&self, path: &str) -> Result<Option<String>> {
        let Some(rule) = self.workspace.rule_text(path)? else { return Ok(None) };
        if rule.len() > LONGEST_RULE {
            return Ok(Some(format!("Read and follow {}/{path}.", layout::RULES)));
        }
        Ok(Some(rule))
    }

    /// Adds a file of `rules/`, if there is one.
    pub fn rule(&mut self, path: &str) -> Result<()> {
        if let Some(rule) = self.rule_text(path)? {
            self.paragraph(rule);
        }
        Ok(())
    }

    /// Adds a role's description. Its own title follows `duty`, as in "Reviewer: Product Reviewer".
    pub fn role(&mut self, duty: &str, role: &str) -> Result<()> {
        // A team's workflow may name a role that nobody has described.
        let text = self.rule_text(&format!("roles/{role}.md"))?.unwrap_or_default();
        let titled = match text.strip_prefix("# ") {
            Some(titled) => titled.to_owned(),
            None => format!("{role}\n\n{text}"),
        };
        self.paragraph(format!("## {duty}: {}", titled.trim_end()));
        Ok(())
    }

    /// Adds as many items as fit in `room` bytes, then how many are left and where they are.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>, room: usize, whereabouts: &str) {
        let end = self.text.len() + room;
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next_if(|item| self.text.len() + item.len() < end) {
            self.line(format!("- {item}"));
        }
        let left = items.count();
        if left > 0 {
            self.line(format!("- and {left} more: {whereabouts}"));
        }
    }

    /// Adds someone's words, marked off from the instructions.
    pub fn quote(&mut self, words: &str, most_bytes: usize) {
        self.quote_start(words, most_bytes, "`git aidlc log`");
    }

    /// Adds the text of a file that the brief has named, marked off from the instructions.
    pub fn quote_file(&mut self, text: &str, most_bytes: usize) {
        self.quote_start(text, most_bytes, "the file");
    }

    fn quote_start(&mut self, words: &str, most_bytes: usize, whereabouts: &str) {
        let mut quoted = words.lines().map(|line| format!("> {line}")).join("\n");
        if quoted.len() > most_bytes {
            quoted.truncate(quoted.floor_char_boundary(most_bytes));
            quoted += &format!("… ({whereabouts} has the rest)");
        }
        self.paragraph(quoted);
    }
}
