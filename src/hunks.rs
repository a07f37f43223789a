//! A file's change as lines, straight from objects, so that no attribute or driver can hide one.

use std::time::Duration;

pub use similar::ChangeTag;
use similar::TextDiff;

use crate::error::Result;
use crate::limits::TEXT_ARTIFACT;
use crate::repo::{Change, File, Mode, Repo};

pub struct Hunk {
    /// Of the new file, from 1.
    pub first_line: usize,
    pub lines: Vec<(ChangeTag, String)>,
}

/// None for what isn't text.
fn text_of(repo: &Repo, file: Option<File>) -> Result<Option<String>> {
    match file {
        None => Ok(Some(String::new())),
        Some(file) if file.mode == Mode::Commit => Ok(Some(format!("submodule at {}\n", file.id))),
        Some(file) if !TEXT_ARTIFACT.allows(repo.size(file.id)?) => Ok(None),
        Some(file) => {
            // One NUL in a comment must not hide a source file.
            let content = String::from_utf8_lossy(&repo.blob(file.id)?).into_owned();
            Ok((content.matches(['\0', '\u{fffd}']).count() * 10 <= content.len()).then_some(content))
        }
    }
}

/// None where either side is binary or very large.
pub fn of(repo: &Repo, change: &Change) -> Result<Option<Vec<Hunk>>> {
    let (Some(old), Some(new)) = (text_of(repo, change.old)?, text_of(repo, change.new)?) else { return Ok(None) };
    let (old, new): (Vec<_>, Vec<_>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_slices(&old, &new);
    let hunks = diff.grouped_ops(3).into_iter().map(|operations| {
        let lines = operations.iter().flat_map(|operation| diff.iter_changes(operation));
        Hunk {
            first_line: operations.first().map_or(0, |first| first.new_range().start) + 1,
            lines: lines.map(|line| (line.tag(), line.value().trim_end_matches('\n').to_owned())).collect(),
        }
    });
    Ok(Some(hunks.collect()))
}
