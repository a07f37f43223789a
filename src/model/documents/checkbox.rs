//! Checkboxes: in list items, at either end of a heading, and in table cells.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;

use super::markdown::{self, Document, Line};

/// A checkbox is a pair of brackets such as `[x]`, together with the label that it belongs to.
#[derive(Debug, Clone)]
pub struct Checkbox<'a> {
    /// The mark is whatever the brackets hold.
    pub mark: &'a str,
    /// This is where the mark lies in the document.
    pub range: Range<usize>,
    /// A box that is written `[ ]*` stands for optional work.
    pub starred: bool,
    pub label: &'a str,
}

impl<'a> Checkbox<'a> {
    /// Reads the box of a list item or a heading.
    pub fn of(line: &Line<'a>) -> Option<Self> {
        match line.heading() {
            Some(heading) => Self::leading(line, heading.title).or_else(|| Self::trailing(line, heading.title)),
            None => Self::leading(line, line.item()?.text),
        }
    }

    /// Reads the box that `part` starts with. It must be a slice of `line`.
    pub fn leading(line: &Line<'a>, part: &'a str) -> Option<Self> {
        let inside = part.strip_prefix('[')?;
        // A mark is one character, though an emoji may bring a variation selector along.
        let (end, _) = inside.char_indices().take(3).find(|&(_, c)| c == ']')?;
        let mark = &inside[..end];
        let after = &inside[end + 1..];
        let is_link = after.starts_with(['(', '[', ':']);
        let is_citation = mark.contains(char::is_numeric);
        let is_word = mark.trim().trim_end_matches('\u{fe0f}').chars().count() > 1;
        if is_link || is_citation || is_word {
            return None;
        }
        let after_star = after.strip_prefix("\\*").or(after.strip_prefix('*'));
        // A star that touches the label opens emphasis.
        let after_star = after_star.filter(|rest| rest.starts_with(char::is_whitespace));
        let label = after_star.unwrap_or(after).trim();
        Some(Self { mark, range: line.range_of(mark), starred: after_star.is_some(), label })
    }

    fn trailing(line: &Line<'a>, title: &'a str) -> Option<Self> {
        let (label, boxed) = title.trim_end_matches('`').split_at(title.rfind('[')?);
        let label = label.trim_end_matches('`').strip_suffix(' ')?;
        let checkbox = Self::leading(line, boxed)?;
        // In a heading, `[P]` and `[]` are more often a tag or a type than a box.
        let has_usual_mark = matches!(checkbox.mark, " " | "x" | "X" | "-" | "~");
        let ends_the_title = checkbox.label.is_empty();
        if !has_usual_mark || !ends_the_title {
            return None;
        }
        Some(Self { label, ..checkbox })
    }

    pub fn is_ticked(&self) -> bool {
        matches!(self.mark.trim(), "x" | "X" | "ｘ" | "Ｘ")
    }

    pub fn is_empty(&self) -> bool {
        self.mark.trim().is_empty()
    }
}

/// Returns what a line says, whether or not it has a box.
pub fn text_without_box<'a>(line: &Line<'a>) -> &'a str {
    match Checkbox::of(line) {
        Some(checkbox) => checkbox.label,
        None => line.content(),
    }
}

/// A count says how many boxes there are, and how many of them are ticked.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    pub done: usize,
    pub total: usize,
}

/// Counts the boxes of list items and headings, at any depth and with any mark.
pub fn count(document: &Document) -> Count {
    let boxes: Vec<_> = document.prose.iter().filter_map(Checkbox::of).collect();
    Count { done: boxes.iter().filter(|found| found.is_ticked()).count(), total: boxes.len() }
}

/// Returns `text` with every checkbox emptied and every other byte kept. Marks such as `[~]` are emptied
/// too: otherwise ticking one of them would count as a change to an approved plan.
pub fn without_ticks(text: &str) -> Cow<'_, str> {
    let mut marks = Vec::new();
    for line in Document::parse(text).prose {
        if let Some(checkbox) = Checkbox::of(&line)
            && checkbox.mark != " "
        {
            marks.push(checkbox.range);
        }
        for cell in line.cells().unwrap_or_default() {
            if let Some(checkbox) = Checkbox::leading(&line, cell)
                && checkbox.is_ticked()
            {
                marks.push(checkbox.range);
            }
        }
    }
    if marks.is_empty() { text.into() } else { markdown::spliced(text, marks, " ").into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::documents::as_saved;

    #[test]
    fn ticks_are_removed_from_real_boxes() {
        let ticked = "- [x] a\n  * [X] b\n+ [~] c\n1. [x]* d\n> - [ｘ] e\n### 1.1 f `[x]`\n| [x] g | [x] |\n";
        let empty = "- [ ] a\n  * [ ] b\n+ [ ] c\n1. [ ]* d\n> - [ ] e\n### 1.1 f `[ ]`\n| [ ] g | [ ] |\n";
        for (ticked, empty) in as_saved(ticked).iter().zip(as_saved(empty)) {
            assert_eq!(without_ticks(ticked), empty);
        }
    }

    #[test]
    fn what_only_looks_like_a_box_is_kept() {
        for text in [
            "```\n- [x] a\n```",
            "<!--\n- [x] a\n-->",
            "Mark each step `[x]`",
            "[x] prose",
            "- see a[x]",
            "- [x](https://example.com)",
            "- [1] A citation",
            "## Reading a[x]",
        ] {
            assert_eq!(without_ticks(text), text);
        }
    }
}
