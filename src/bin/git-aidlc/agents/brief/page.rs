//! A page of Markdown that stays under its size however large the project is.

use git_aidlc::error::Result;
use git_aidlc::model::names::layout;
use git_aidlc::store::Workspace;
use itertools::Itertools;

/// A brief stays under 12 KB, with room for a warning above it.
const BUDGET: usize = 11_700;
/// A longer file of rules, which only a team can have written, is named instead of quoted.
const LONGEST_RULE: usize = 3_600;

pub struct Page<'a> {
    pub workspace: &'a Workspace,
    pub text: String,
}

impl<'a> Page<'a> {
    pub fn titled(workspace: &'a Workspace, title: impl AsRef<str>) -> Self {
        Self { workspace, text: format!("# {}\n", title.as_ref()) }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    pub fn paragraph(&mut self, paragraph: impl AsRef<str>) {
        self.text.extend(["\n", paragraph.as_ref(), "\n"]);
    }

    /// The bytes left once `reserved` more are written.
    pub fn room(&self, reserved: usize) -> usize {
        BUDGET.saturating_sub(self.text.len() + reserved)
    }

    /// A file of `rules/`, or the team's own in its place.
    pub fn rule_text(&self, path: &str) -> Result<Option<String>> {
        let fitted = |rule: String| {
            if rule.len() > LONGEST_RULE { format!("Read and follow {}/{path}.", layout::RULES) } else { rule }
        };
        Ok(self.workspace.rule_text(path)?.map(fitted))
    }

    pub fn rule(&mut self, path: &str) -> Result<()> {
        self.rule_text(path).map(|rule| rule.iter().for_each(|rule| self.paragraph(rule)))
    }

    /// The role's own title follows `part`, as in "Reviewer: Product Reviewer".
    pub fn role(&mut self, part: &str, role: &str) -> Result<()> {
        let text = self.rule_text(&format!("roles/{role}.md"))?.unwrap_or_default();
        let titled = text.strip_prefix("# ").map_or_else(|| format!("{role}\n\n{text}"), str::to_owned);
        self.paragraph(format!("## {part}: {}", titled.trim_end()));
        Ok(())
    }

    /// As many items as fit in `room` bytes, then how many are left and where they are.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>, room: usize, rest: &str) {
        let (mut items, end) = (items.into_iter().peekable(), self.text.len() + room);
        while let Some(item) = items.next_if(|item| self.text.len() + item.len() < end) {
            self.line(format!("- {item}"));
        }
        if items.peek().is_some() {
            self.line(format!("- and {} more: {rest}", items.count()));
        }
    }

    /// Someone's words, marked off from the instructions.
    pub fn quote(&mut self, words: &str, most_bytes: usize) {
        let quoted = words.lines().map(|line| format!("> {line}")).join("\n");
        let cut = quoted.floor_char_boundary(most_bytes);
        let rest = if cut < quoted.len() { "… (`git aidlc log` has the rest)" } else { "" };
        self.paragraph(format!("{}{rest}", &quoted[..cut]));
    }
}
