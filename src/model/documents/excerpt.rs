//! Reads a document as plain blocks of text, so that parts of it can be quoted elsewhere without its markup.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// A piece of a line.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Span {
    Text(String),
    Code(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockKind {
    Heading {
        level: usize,
    },
    Paragraph,
    /// An item of a list, or a row of a table. The outermost list has the depth 0.
    Item {
        depth: usize,
    },
    /// Lines of code, which are all in one span.
    Listing,
}

/// A heading, a paragraph, an item or a listing. Links are reduced to their words, and HTML is text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Block {
    pub kind: BlockKind,
    pub spans: Vec<Span>,
}

impl Block {
    /// Takes `words` as they were typed, on one line. Only a pair of backticks means anything.
    pub fn typed(kind: BlockKind, words: &str) -> Self {
        let mut block = Self { kind, spans: Vec::new() };
        let line = words.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut rest = line.as_str();
        while let Some((before, after)) = rest.split_once('`')
            && let Some((code, after)) = after.split_once('`')
            && !code.is_empty()
        {
            block.push_text(before);
            block.spans.push(Span::Code(code.to_owned()));
            rest = after;
        }
        block.push_text(rest);
        block
    }

    /// An item of an outermost list, as [`Self::typed`] reads it.
    pub fn item(words: &str) -> Self {
        Self::typed(BlockKind::Item { depth: 0 }, words)
    }

    pub fn with_kind(&self, kind: BlockKind) -> Self {
        Self { kind, spans: self.spans.clone() }
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|(Span::Text(text) | Span::Code(text))| text.as_str()).collect()
    }

    pub fn heading_level(&self) -> Option<usize> {
        match self.kind {
            BlockKind::Heading { level } => Some(level),
            _ => None,
        }
    }

    fn push_text(&mut self, more: &str) {
        match self.spans.last_mut() {
            _ if more.is_empty() => {}
            Some(Span::Text(text)) => text.push_str(more),
            _ => self.spans.push(Span::Text(more.to_owned())),
        }
    }
}

/// Reads a Markdown document. Comments, diagrams, front matter and the headers of tables are left out.
pub fn blocks(text: &str) -> Vec<Block> {
    let text = text.trim_start_matches('\u{feff}');
    let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = BlockReader::default();
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        reader.take(event, &text[range]);
    }
    reader.close();
    reader.blocks
}

/// Returns the blocks under each heading that `is_wanted`, up to the next heading of its level.
pub fn under(blocks: &[Block], is_wanted: impl Fn(&Block) -> bool) -> Vec<Block> {
    let mut found = Vec::new();
    let mut open_level = None;
    for block in blocks {
        let Some(level) = block.heading_level() else {
            if open_level.is_some() {
                found.push(block.clone());
            }
            continue;
        };
        if open_level.is_some_and(|open| level > open) {
            found.push(block.clone());
        } else if is_wanted(block) {
            open_level = Some(level);
        } else {
            open_level = None;
        }
    }
    found
}

#[derive(Default)]
struct BlockReader {
    blocks: Vec<Block>,
    open: Option<Block>,
    open_lists: usize,
    /// The reader is inside something that is left out, until this ends.
    skips_to: Option<TagEnd>,
}

impl BlockReader {
    /// `source` is the part of the document that `event` stands for.
    fn take(&mut self, event: Event<'_>, source: &str) {
        if let Some(end) = self.skips_to {
            if event == Event::End(end) {
                self.skips_to = None;
            }
            return;
        }
        match event {
            Event::Start(tag) => self.start(tag, source),
            Event::End(end) => self.end(end, source),
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) if html.starts_with("<br") => self.push(" "),
            Event::Text(text) | Event::InlineHtml(text) => self.push(&text),
            Event::Html(line) => self.push(&line.replace(['\r', '\n'], " ")),
            Event::Code(code) => self.block().spans.push(Span::Code(code.into_string())),
            Event::SoftBreak if self.block().text().ends_with(is_unspaced) => {}
            Event::SoftBreak | Event::HardBreak => self.push(" "),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, source: &str) {
        match tag {
            Tag::TableHead | Tag::MetadataBlock(_) | Tag::Image { .. } => self.skips_to = Some(tag.to_end()),
            Tag::HtmlBlock if source.trim_start().starts_with("<!--") => self.skips_to = Some(TagEnd::HtmlBlock),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) if info.starts_with("mermaid") => {
                self.skips_to = Some(TagEnd::CodeBlock);
            }
            Tag::CodeBlock(_) => self.begin(BlockKind::Listing),
            Tag::Heading { level, .. } => self.begin(BlockKind::Heading { level: level as usize }),
            Tag::List(_) => self.open_lists += 1,
            Tag::Item => self.begin(BlockKind::Item { depth: self.open_lists.saturating_sub(1) }),
            Tag::TableRow => self.begin(BlockKind::Item { depth: self.open_lists }),
            Tag::TableCell if !self.block().spans.is_empty() => self.push(" — "),
            Tag::Emphasis | Tag::Strong => self.push(kept_mark(tag.to_end(), source)),
            _ => {}
        }
    }

    fn end(&mut self, end: TagEnd, source: &str) {
        match end {
            TagEnd::Emphasis | TagEnd::Strong => self.push(kept_mark(end, source)),
            TagEnd::List(_) => self.open_lists -= 1,
            TagEnd::TableCell | TagEnd::Link => {}
            _ => self.close(),
        }
    }

    fn begin(&mut self, kind: BlockKind) {
        self.close();
        self.open = Some(Block { kind, spans: Vec::new() });
    }

    /// Text that nothing has opened a block for is a paragraph, or within a list an item below the last.
    fn block(&mut self) -> &mut Block {
        let kind = match self.open_lists {
            0 => BlockKind::Paragraph,
            depth => BlockKind::Item { depth },
        };
        self.open.get_or_insert(Block { kind, spans: Vec::new() })
    }

    fn push(&mut self, text: &str) {
        self.block().push_text(text);
    }

    fn close(&mut self) {
        if let Some(block) = self.open.take()
            && !block.text().trim().is_empty()
        {
            self.blocks.push(block);
        }
    }
}

/// Japanese and Chinese have no spaces, so a line may be wrapped anywhere.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

/// Only `**` is sure to be markup. The other marks may belong to the text, as in `__init__` and `2*3*4`.
fn kept_mark(emphasis: TagEnd, source: &str) -> &'static str {
    let is_underscore = source.starts_with('_');
    match emphasis {
        TagEnd::Strong if is_underscore => "__",
        TagEnd::Strong => "",
        _ if is_underscore => "_",
        _ => "*",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(blocks: &[Block]) -> Vec<String> {
        blocks.iter().map(Block::text).collect()
    }

    #[test]
    fn markup_goes_and_text_stays() {
        let document = "<!-- hidden -->\n**Bold** __init__ of `a`\nis a Vec<u8>, see [this](a.md).\n\n\
                        | Key | Why |\n|---|---|\n| k | v |\n\n```mermaid\ngraph TD\n```\n- [x] one\n  - two\n";
        let read = blocks(document);
        assert_eq!(texts(&read), ["Bold __init__ of a is a Vec<u8>, see this.", "k — v", "one", "two"]);
        assert_eq!(read[3].kind, BlockKind::Item { depth: 1 });
    }

    #[test]
    fn a_section_takes_its_subsections_and_ends_at_its_own_level() {
        let read = blocks("# T\n## A\none\n### B\ntwo\n## C\nthree\n```\n## A\n```\n");
        assert_eq!(texts(&under(&read, |heading| heading.text() == "A")), ["one", "B", "two"]);
    }

    #[test]
    fn typed_words_have_code_only_between_a_pair_of_backticks() {
        let spans = Block::item("fix `a`\n*b* `c").spans;
        assert_eq!(spans, [Span::Text("fix ".into()), Span::Code("a".into()), Span::Text(" *b* `c".into())]);
    }
}
