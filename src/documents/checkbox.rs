//! Checkboxes: in list items, at either end of a heading, and in table cells.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;

use super::markdown::{self, Document, Line};

#[derive(Debug, Clone)]
pub struct Checkbox<'a> {
    /// What the brackets hold.
    pub mark: &'a str,
    /// Where the mark lies in the document.
    pub range: Range<usize>,
    /// Written `[ ]*`.
    pub starred: bool,
    pub label: &'a str,
}

impl<'a> Checkbox<'a> {
    /// The box of a list item or a heading.
    pub fn of(line: &Line<'a>) -> Option<Self> {
        match line.heading() {
            Some((_, title)) => Self::leading(line, title).or_else(|| Self::trailing(line, title)),
            None => Self::leading(line, line.item()?.1),
        }
    }

    /// The box that `part`, a slice of `line`, starts with.
    pub fn leading(line: &Line<'a>, part: &'a str) -> Option<Self> {
        let inside = part.strip_prefix('[')?;
        let (end, _) = inside.char_indices().take(3).find(|&(_, c)| c == ']')?;
        let (mark, after) = (&inside[..end], &inside[end + 1..]);
        let (is_link, is_citation) = (after.starts_with(['(', '[', ':']), mark.contains(|c: char| c.is_numeric()));
        if is_link || is_citation || mark.trim().trim_end_matches('\u{fe0f}').chars().count() > 1 {
            return None;
        }
        let unstarred = after.strip_prefix("\\*").or(after.strip_prefix('*'));
        let unstarred = unstarred.filter(|rest| rest.starts_with(char::is_whitespace));
        let label = unstarred.unwrap_or(after).trim();
        Some(Self { mark, range: line.range_of(mark), starred: unstarred.is_some(), label })
    }

    fn trailing(line: &Line<'a>, title: &'a str) -> Option<Self> {
        let (label, boxed) = title.trim_end_matches('`').split_at(title.rfind('[')?);
        let label = label.trim_end_matches('`').strip_suffix(' ')?;
        // In a heading, `[P]` and `[]` are more often a tag or a type than a box.
        let found = Self::leading(line, boxed).filter(|found| matches!(found.mark, " " | "x" | "X" | "-" | "~"))?;
        found.label.is_empty().then_some(Self { label, ..found })
    }

    pub fn is_ticked(&self) -> bool {
        matches!(self.mark.trim(), "x" | "X" | "ｘ" | "Ｘ")
    }

    pub fn is_empty(&self) -> bool {
        self.mark.trim().is_empty()
    }
}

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

/// `text` with every checkbox emptied and every other byte kept. Marks such as `[~]` are emptied
/// too: otherwise ticking one of them would count as a change to an approved plan.
pub fn without_ticks(text: &str) -> Cow<'_, str> {
    let mut marks = Vec::new();
    for line in Document::parse(text).prose {
        let in_cells = line.cells().into_iter().flatten().filter_map(|cell| Checkbox::leading(&line, cell));
        let in_cells = in_cells.filter(Checkbox::is_ticked);
        marks.extend(Checkbox::of(&line).into_iter().chain(in_cells).filter(|b| b.mark != " ").map(|b| b.range));
    }
    if marks.is_empty() { text.into() } else { markdown::spliced(text, marks, " ").into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::as_saved;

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
