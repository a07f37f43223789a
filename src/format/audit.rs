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
        Self(if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            text.replace("\r\n", "\n")
        } else {
            text.into_owned()
        })
    }

    pub fn of_blocks<B: AsRef<str>>(blocks: impl IntoIterator<Item = B>) -> Self {
        let mut file = Self::default();
        blocks.into_iter().for_each(|block| file.push(block.as_ref()));
        file
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn push(&mut self, block: &str) {
        self.0.extend([if self.0.ends_with('\n') { "\n" } else { "\n\n" }, block, "\n"]);
    }

    /// Everything but the heading and the blank lines between entries is in some block.
    pub fn blocks(&self) -> Vec<Block<'_>> {
        split(&self.0, 0)
    }

    /// The blocks after those of `earlier`, where this file only adds to its end.
    pub fn blocks_after(&self, earlier: &Self) -> Option<Vec<Block<'_>>> {
        let is_closed = earlier.0.ends_with("\n---\n");
        let tail = self.0.strip_prefix(&earlier.0).filter(|_| is_closed)?;
        Some(split(tail, memchr::memchr_iter(b'\n', earlier.0.as_bytes()).count()))
    }
}

fn split(text: &str, lines_before: usize) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    let mut open: Option<(usize, usize)> = None;
    let mut close = |open: &mut Option<(usize, usize)>, end: usize| {
        blocks.extend(open.take().map(|(line, start)| Block { line, text: text[start..end].trim_end_matches('\n') }));
    };
    let mut offset = 0;
    for (index, line) in (lines_before..).zip(text.split('\n')) {
        if line.starts_with("## ") {
            close(&mut open, offset);
        }
        if open.is_none() && !line.is_empty() && (index, line) != (0, HEADING) {
            open = Some((index + 1, offset));
        }
        if line == "---" {
            close(&mut open, offset + line.len());
        }
        offset += line.len() + 1;
    }
    close(&mut open, text.len());
    blocks
}
