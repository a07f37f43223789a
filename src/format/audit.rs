//! An audit file: a heading, then entries.

use crate::model::text;

const HEADING: &str = "# AI-DLC Audit Log";
/// Every event rewrites its writer's current file, so files are kept small.
pub const ROLLOVER_BYTES: usize = 64 << 10;

/// An audit file's text, with plain line ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AuditFile(String);

/// What should be one entry. It may be anything that someone typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block<'a> {
    pub line: usize,
    pub text: &'a str,
}

impl Default for AuditFile {
    fn default() -> Self {
        Self(format!("{HEADING}\n"))
    }
}

impl AuditFile {
    pub fn new(bytes: &[u8]) -> Self {
        let text = text::decode(bytes);
        let has_carriage_return = memchr::memchr(b'\r', text.as_bytes()).is_some();
        if has_carriage_return { Self(text.replace("\r\n", "\n")) } else { Self(text.into_owned()) }
    }

    pub fn of_blocks<B: AsRef<str>>(blocks: impl IntoIterator<Item = B>) -> Self {
        let mut file = Self::default();
        for block in blocks {
            file.push(block.as_ref());
        }
        file
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn push(&mut self, block: &str) {
        if !self.0.ends_with('\n') {
            self.0.push('\n');
        }
        self.0.extend(["\n", block, "\n"]);
    }

    /// Everything but the heading and the blank lines between entries is in some block.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        split(&self.0, 0)
    }

    /// The blocks after those of `earlier`, where this file only adds to its end.
    pub fn blocks_after(&self, earlier: &Self) -> Option<Vec<Block<'_>>> {
        // What follows an entry that was left open would become part of it.
        if !earlier.0.ends_with("\n---\n") {
            return None;
        }
        let tail = self.0.strip_prefix(&earlier.0)?;
        let lines_before = memchr::memchr_iter(b'\n', earlier.0.as_bytes()).count();
        Some(split(tail, lines_before))
    }
}

/// Where a block begins whose end has not been seen yet.
struct BlockStart {
    line: usize,
    offset: usize,
}

impl BlockStart {
    fn up_to(self, end: usize, text: &str) -> Block<'_> {
        Block { line: self.line, text: text[self.offset..end].trim_end_matches('\n') }
    }
}

/// A block ends with its `---`, or else before the next heading.
fn split(text: &str, lines_before: usize) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut open: Option<BlockStart> = None;
    let mut offset = 0;
    for (number, line) in (lines_before + 1..).zip(text.split('\n')) {
        if line.starts_with("## ")
            && let Some(start) = open.take()
        {
            blocks.push(start.up_to(offset, text));
        }
        let is_files_heading = number == 1 && line == HEADING;
        if open.is_none() && !line.is_empty() && !is_files_heading {
            open = Some(BlockStart { line: number, offset });
        }
        if line == "---"
            && let Some(start) = open.take()
        {
            blocks.push(start.up_to(offset + line.len(), text));
        }
        offset += line.len() + 1;
    }
    if let Some(start) = open {
        blocks.push(start.up_to(text.len(), text));
    }
    blocks
}
