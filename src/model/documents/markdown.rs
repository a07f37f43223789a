//! The one Markdown reader. CommonMark decides what is fenced or commented out; the rest is read
//! by line, because CommonMark would take `[Answer]: B` for a link definition and drop it.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Either;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

/// A line knows where it lies, so that a document can be edited without touching its other bytes.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// Lines are counted from 1.
    pub number: usize,
    /// This is the offset of `text` in the document, in bytes.
    pub start: usize,
    /// The text doesn't include the line end.
    pub text: &'a str,
}

/// A heading is a line such as `## Goals`, whose level is 2.
#[derive(Debug, Clone, Copy)]
pub struct Heading<'a> {
    pub level: usize,
    pub title: &'a str,
}

/// A list item is a marker, such as `-` or `2.`, and the text that follows it on its line.
#[derive(Debug, Clone, Copy)]
pub struct ListItem<'a> {
    pub marker: &'a str,
    pub text: &'a str,
}

/// A fence is a block of code between lines of backticks or tildes.
#[derive(Debug)]
pub struct Fence {
    /// The language is the first word after the opening fence, in lower case.
    pub language: String,
    /// This is the number of the line that opens the block.
    pub line: usize,
    pub content: String,
}

/// A document keeps prose apart from code, so that an example of a checkbox is never taken for one.
#[derive(Debug)]
pub struct Document<'a> {
    /// The prose is every line outside fences and comments.
    pub prose: Vec<Line<'a>>,
    pub fences: Vec<Fence>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut prose: Vec<Line> = lines(text).collect();
        if !may_have_fences(text) && !text.contains("<!--") {
            return Self { prose, fences: Vec::new() };
        }
        // The parser doesn't end a fence's line at a lone CR. Both ends are one byte, so offsets hold.
        let for_parser = if text.contains('\n') { Cow::Borrowed(text) } else { Cow::Owned(text.replace('\r', "\n")) };
        let NonProse { fences, ranges } = NonProse::find(&for_parser, &prose);
        prose.retain(|line| !line.ends_within(&ranges));
        Self { prose, fences }
    }

    /// Returns the level and the title of each heading.
    pub fn headings(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.prose.iter().filter_map(Line::heading).map(|heading| (heading.level, heading.title))
    }
}

/// Most documents have no fences, and those aren't parsed at all.
pub fn fences(text: &str) -> Vec<Fence> {
    if may_have_fences(text) { Document::parse(text).fences } else { Vec::new() }
}

fn may_have_fences(text: &str) -> bool {
    text.contains("```") || text.contains("~~~")
}

/// These are the parts of a document that CommonMark takes for code or comments.
#[derive(Default)]
struct NonProse {
    fences: Vec<Fence>,
    /// The ranges cover both fences and comments, in the order of the document.
    ranges: Vec<Range<usize>>,
}

impl NonProse {
    fn find(text: &str, lines: &[Line]) -> Self {
        // The first line starts after any byte order mark, which the parser would take for text.
        let offset = lines.first().map_or(0, |line| line.start);
        let mut found = Self::default();
        let mut open_fence = None;
        for (event, range) in Parser::new(&text[offset..]).into_offset_iter() {
            let range = range.start + offset..range.end + offset;
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    let language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
                    let line = lines.partition_point(|line| line.start <= range.start);
                    open_fence = Some(Fence { language, line, content: String::new() });
                    found.ranges.push(range);
                }
                Event::Text(content) => {
                    if let Some(fence) = &mut open_fence {
                        fence.content.push_str(&content);
                    }
                }
                Event::End(TagEnd::CodeBlock) => {
                    if let Some(fence) = open_fence.take() {
                        found.fences.push(fence);
                    }
                }
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => found.ranges.extend(commented_out(text, range)),
                _ => {}
            }
        }
        found
    }
}

/// Finds the comments in some HTML. A line that has text before its comment stays prose, so it is left out.
fn commented_out(text: &str, html: Range<usize>) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut searched_to = html.start;
    while let Some(opening) = text[searched_to..html.end].find("<!--") {
        let start = searched_to + opening;
        let end = match text[start..html.end].find("-->") {
            Some(closing) => start + closing + "-->".len(),
            None => html.end,
        };
        let before = text[..start].trim_end_matches([' ', '\t', '\u{feff}']);
        let starts_its_line = before.is_empty() || before.ends_with(['\n', '\r']);
        if starts_its_line {
            comments.push(start..end);
        } else if let Some(line_end) = text[start..end].find('\n') {
            comments.push(start + line_end + 1..end);
        }
        searched_to = end;
    }
    comments
}

/// Splits `text` at LF, CRLF or a lone CR, and skips any byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let start = text.len() - rest.len();
        let length = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
        let (line, after) = rest.split_at(length);
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        Some(Line { number, start, text: line })
    })
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub fn heading(&self) -> Option<Heading<'a>> {
        let marked = self.text.trim_start();
        let title = marked.trim_start_matches('#');
        let level = marked.len() - title.len();
        if !(1..=6).contains(&level) || !title.starts_with(char::is_whitespace) {
            return None;
        }
        Some(Heading { level, title: title.trim() })
    }

    /// Tells whether this is a horizontal rule, such as `---`.
    pub fn is_rule(&self) -> bool {
        let text = self.text.trim();
        text.len() >= 3 && ['-', '*', '='].iter().any(|&mark| text.chars().all(|c| c == mark || c == ' '))
    }

    /// A tab counts as four columns.
    pub fn indent(&self) -> usize {
        self.text.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
    }

    pub fn item(&self) -> Option<ListItem<'a>> {
        let (marker, text) = self.unquoted().split_once(char::is_whitespace)?;
        let is_number = |digits: &str| (1..=9).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
        let is_marker = matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(is_number);
        if !is_marker {
            return None;
        }
        Some(ListItem { marker, text: text.trim() })
    }

    /// Returns the text after any indentation, quote mark, list marker or heading mark.
    pub fn content(&self) -> &'a str {
        if let Some(heading) = self.heading() {
            heading.title
        } else if let Some(item) = self.item() {
            item.text
        } else {
            self.unquoted().trim_end()
        }
    }

    /// Returns the cells, if this is a row of a table.
    pub fn cells(&self) -> Option<Vec<&'a str>> {
        let row = self.unquoted().trim_end().strip_prefix('|')?;
        Some(row.split_terminator('|').map(str::trim).collect())
    }

    /// Returns where `part` lies in the document. It must be a slice of this line, not a copy.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = self.start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        start..start + part.len()
    }

    /// Tells whether the last visible byte lies in one of the `ranges`, which must be in order.
    fn ends_within(&self, ranges: &[Range<usize>]) -> bool {
        let last_byte = self.start + self.text.trim_end().len().saturating_sub(1);
        let nearest = ranges.partition_point(|range| range.end <= last_byte);
        ranges.get(nearest).is_some_and(|range| range.start <= last_byte)
    }

    fn unquoted(&self) -> &'a str {
        self.text.trim_start_matches(|c: char| c.is_whitespace() || c == '>')
    }
}

/// Returns `text` with full-width forms narrowed, and without the marks for bold and code.
pub fn plain(text: &str) -> String {
    let mut unmarked = String::with_capacity(text.len());
    let mut in_code = false;
    for c in text.chars().flat_map(narrowed) {
        if c == '`' {
            in_code = !in_code;
        } else if in_code || c != '*' {
            unmarked.push(c);
        }
    }
    if !text.is_ascii() {
        // Narrowing leaves a kana and its voicing mark as two characters.
        unmarked = unmarked.nfc().collect();
    }
    unmarked.trim_matches(|c: char| c.is_whitespace() || c == '_').to_owned()
}

/// Only widths and spaces are normalized, because other compatibility forms, such as `²`, mean something.
fn narrowed(c: char) -> impl Iterator<Item = char> {
    match c {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' | '\u{ff00}'..='\u{ffef}' => {
            Either::Left(c.nfkd())
        }
        _ => Either::Right(std::iter::once(c)),
    }
}

/// Returns the words of `text` in lower case, with `&` spelled out, for comparing names.
pub fn words(text: &str) -> Vec<String> {
    let text = plain(text).to_lowercase().replace('&', " and ");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Returns `text` with each range replaced. The ranges must be in order and must not overlap.
pub fn spliced(text: &str, ranges: impl IntoIterator<Item = Range<usize>>, replacement: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut copied_to = 0;
    for range in ranges {
        result.push_str(&text[copied_to..range.start]);
        result.push_str(replacement);
        copied_to = range.end;
    }
    result.push_str(&text[copied_to..]);
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::documents::as_saved;

    #[test]
    fn fences_and_comments_are_not_prose() {
        for (text, expected) in [
            ("a\n```\nb\n```\nc", "a c"),
            ("~~~\n```\nb\n~~~\nc", "c"),
            ("- a\n  ```\n  b\n  ```\n- c", "-a -c"),
            ("a\n```\nnever closed", "a"),
            ("<!--\nb\n\nb\n-->\nc", "c"),
            ("a <!-- b -->\nc", "a<!--b--> c"),
            ("a <!-- b\nb -->\nc", "a<!--b c"),
            ("`<!--`\nb\n`-->`", "`<!--` b `-->`"),
            ("<details>\nb\n</details>", "<details> b </details>"),
        ] {
            for text in as_saved(text) {
                let prose: Vec<_> = Document::parse(&text).prose.iter().map(|l| l.text.replace(' ', "")).collect();
                assert_eq!(prose.join(" "), expected, "{text:?}");
            }
        }
    }
}
