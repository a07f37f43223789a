//! A file's change as lines, straight from objects, so that no attribute or driver can hide one.

use std::time::{Duration, Instant};

use bstr::ByteSlice;
use similar::Algorithm;
pub use similar::ChangeTag;

use super::{Change, File, Mode, Repo};
use crate::error::Result;
use crate::limits::TEXT_ARTIFACT;

pub struct Hunk {
    /// Of the new file, from 1.
    pub first_line: usize,
    pub lines: Vec<(ChangeTag, String)>,
}

impl Repo {
    /// None where either side is binary or very large.
    pub fn hunks(&self, change: &Change) -> Result<Option<Vec<Hunk>>> {
        let (Some(old), Some(new)) = (text_of(self, change.old)?, text_of(self, change.new)?) else { return Ok(None) };
        let [old, new] = [&old, &new].map(|text| text.lines_with_terminator().collect::<Vec<_>>());
        let deadline = Instant::now() + Duration::from_secs(2);
        let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
        let hunks = similar::group_diff_ops(operations, 3).into_iter().map(|operations| {
            let lines = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new));
            Hunk {
                first_line: operations.first().map_or(0, |first| first.new_range().start) + 1,
                lines: lines.map(|line| (line.tag(), shown(line.value()))).collect(),
            }
        });
        Ok(Some(hunks.collect()))
    }
}

/// None for what isn't text.
fn text_of(repo: &Repo, file: Option<File>) -> Result<Option<Vec<u8>>> {
    match file {
        None => Ok(Some(Vec::new())),
        Some(file) if file.mode == Mode::Commit => Ok(Some(format!("submodule at {}\n", file.id).into())),
        Some(file) if !TEXT_ARTIFACT.allows(repo.size(file.id)?) => Ok(None),
        Some(file) => {
            // Neither one NUL in a comment nor a legacy encoding must hide a source file.
            let content = repo.blob(file.id)?;
            let odd = content.chars().filter(|c| matches!(*c, '\0' | char::REPLACEMENT_CHARACTER)).count();
            Ok((!content.contains(&0) || odd * 10 <= content.len()).then_some(content))
        }
    }
}

/// Bytes that aren't UTF-8 are spelled out, so that two lines which differ never look alike.
fn shown(line: &[u8]) -> String {
    let chunks = line.strip_suffix(b"\n").unwrap_or(line).utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
