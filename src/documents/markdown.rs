//! The one Markdown reader. CommonMark decides what is fenced or commented out; the rest is read
//! by line, because CommonMark would take `[Answer]: B` for a link definition and drop it.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Either;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// The offset of `text` in the document.
    pub start: usize,
    /// Without its line end.
    pub text: &'a str,
}

/// A fenced code block.
#[derive(Debug)]
pub struct Fence {
    /// The first word after the opening fence, in lower case.
    pub language: String,
    /// The line of the opening fence.
    pub line: usize,
    pub content: String,
}

#[derive(Debug)]
pub struct Document<'a> {
    /// The lines outside fences and comments.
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
        let ended = if text.contains('\n') { Cow::Borrowed(text) } else { text.replace('\r', "\n").into() };
        let (fences, hidden) = fences_and_hidden_ranges(&ended, &prose);
        prose.retain(|line| {
            let last = line.start + line.text.trim_end().len().saturating_sub(1);
            let covering = hidden.get(hidden.partition_point(|range| range.end <= last));
            covering.is_none_or(|range| range.start > last)
        });
        Self { prose, fences }
    }

    pub fn headings(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.prose.iter().filter_map(Line::heading)
    }
}

/// Quick where there are none, as in most documents.
pub fn fences(text: &str) -> Vec<Fence> {
    if may_have_fences(text) { Document::parse(text).fences } else { Vec::new() }
}

fn may_have_fences(text: &str) -> bool {
    text.contains("```") || text.contains("~~~")
}

fn fences_and_hidden_ranges(text: &str, lines: &[Line]) -> (Vec<Fence>, Vec<Range<usize>>) {
    let skipped = lines.first().map_or(0, |line| line.start);
    let (mut fences, mut hidden, mut open) = (Vec::new(), Vec::new(), None);
    for (event, range) in Parser::new(&text[skipped..]).into_offset_iter() {
        let range = range.start + skipped..range.end + skipped;
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
                let line = lines.partition_point(|line| line.start <= range.start);
                open = Some(Fence { language, line, content: String::new() });
                hidden.push(range);
            }
            Event::Text(content) => open.iter_mut().for_each(|fence| fence.content.push_str(&content)),
            Event::End(TagEnd::CodeBlock) => fences.extend(open.take()),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => hidden.extend(commented_out(text, range)),
            _ => {}
        }
    }
    (fences, hidden)
}

/// The comments in some HTML, less the rest of any line that has text before the comment.
fn commented_out(text: &str, html: Range<usize>) -> Vec<Range<usize>> {
    let (mut comments, mut from) = (Vec::new(), html.start);
    while let Some(found) = text[from..html.end].find("<!--") {
        let start = from + found;
        from = text[start..html.end].find("-->").map_or(html.end, |end| start + end + "-->".len());
        let before = text[..start].trim_end_matches([' ', '\t', '\u{feff}']);
        if before.is_empty() || before.ends_with(['\n', '\r']) {
            comments.push(start..from);
        } else if let Some(line_end) = text[start..from].find('\n') {
            comments.push(start + line_end + 1..from);
        }
    }
    comments
}

/// Every line, whatever ends it, after any byte order mark.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let start = text.len() - rest.len();
        let (line, after) = rest.split_at(rest.bytes().position(|b| b == b'\n' || b == b'\r').unwrap_or(rest.len()));
        rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or_default();
        Some(Line { number, start, text: line })
    })
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// The level and the title.
    pub fn heading(&self) -> Option<(usize, &'a str)> {
        let marked = self.text.trim_start();
        let title = marked.trim_start_matches('#');
        let level = marked.len() - title.len();
        ((1..=6).contains(&level) && title.starts_with(char::is_whitespace)).then(|| (level, title.trim()))
    }

    /// A horizontal rule, such as `---`.
    pub fn is_rule(&self) -> bool {
        let text = self.text.trim();
        text.len() >= 3 && ['-', '*', '='].iter().any(|&mark| text.chars().all(|c| c == mark || c == ' '))
    }

    pub fn indent(&self) -> usize {
        self.text.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
    }

    /// The list marker, such as `-` or `2.`, and what follows it.
    pub fn item(&self) -> Option<(&'a str, &'a str)> {
        let (marker, rest) = self.unquoted().split_once(char::is_whitespace)?;
        let is_number = |digits: &str| (1..=9).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit());
        let is_marker = matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(is_number);
        is_marker.then(|| (marker, rest.trim()))
    }

    /// The text after any indentation, quote mark, list marker or heading mark.
    pub fn content(&self) -> &'a str {
        let after_mark = self.heading().map(|(_, title)| title).or_else(|| Some(self.item()?.1));
        after_mark.unwrap_or_else(|| self.unquoted().trim_end())
    }

    /// The cells, where this is a row of a table.
    pub fn cells(&self) -> Option<Vec<&'a str>> {
        let row = self.unquoted().trim_end().strip_prefix('|')?;
        Some(row.split_terminator('|').map(str::trim).collect())
    }

    /// Where `part`, a slice of this line, lies in the document.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = self.start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        start..start + part.len()
    }

    fn unquoted(&self) -> &'a str {
        self.text.trim_start_matches(|c: char| c.is_whitespace() || c == '>')
    }
}

/// `text` with full-width forms narrowed, and without the marks for bold and code.
pub fn plain(text: &str) -> String {
    let mut in_code = false;
    let unmarked = text.chars().flat_map(narrowed).filter(|c| {
        in_code ^= *c == '`';
        *c != '`' && (in_code || *c != '*')
    });
    let plain: String = if text.is_ascii() { unmarked.collect() } else { unmarked.nfc().collect() };
    plain.trim_matches(|c: char| c.is_whitespace() || c == '_').to_owned()
}

/// Only widths and spaces: other compatibility forms, such as `²`, mean something.
fn narrowed(c: char) -> impl Iterator<Item = char> {
    match c {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' | '\u{ff00}'..='\u{ffef}' => {
            Either::Left(c.nfkd())
        }
        _ => Either::Right(std::iter::once(c)),
    }
}

/// The words of `text` in lower case, with `&` spelled out, for comparing names.
pub fn words(text: &str) -> Vec<String> {
    let text = plain(text).to_lowercase().replace('&', " and ");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// `text` with each range replaced. The ranges are in order and don't overlap.
pub fn spliced(text: &str, ranges: impl IntoIterator<Item = Range<usize>>, replacement: &str) -> String {
    let (mut result, mut from) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        result.extend([&text[from..range.start], replacement]);
        from = range.end;
    }
    result + &text[from..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::as_saved;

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
