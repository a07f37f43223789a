//! A file's change as lines, straight from objects, so that no attribute or driver can hide one.

use std::time::{Duration, Instant};

use similar::Algorithm;
pub use similar::ChangeTag;

use super::{Change, File, Mode, Repo};
use crate::error::Result;
use crate::model::limits::TEXT_ARTIFACT;
use crate::model::text::lines::{self, Encoding, Lines};

const CONTEXT_LINES: usize = 3;
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/v1\n";

/// A run of changed lines, with a few unchanged ones around it.
pub struct Hunk {
    /// Lines are counted in the new file, from 1.
    pub first_line: usize,
    pub lines: Vec<(ChangeTag, String)>,
    /// Its last line is the new file's last, and has no line end.
    pub ends_open: bool,
}

/// All that can be shown of one change.
#[derive(Default)]
pub struct Patch {
    pub hunks: Vec<Hunk>,
    /// A side has no encoding where there is no such file, or it isn't text.
    pub old_encoding: Option<Encoding>,
    pub new_encoding: Option<Encoding>,
    /// Why the hunks don't show the new content, if they don't.
    pub unshown: Option<Unshown>,
}

/// The reason why a file's content can't be shown as lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Unshown {
    #[strum(serialize = "binary")]
    Binary,
    #[strum(serialize = "too large")]
    TooLarge,
    #[strum(serialize = "a submodule")]
    Submodule,
    #[strum(serialize = "kept in Git LFS")]
    InLfs,
}

impl Patch {
    pub fn lines(&self, tag: ChangeTag) -> impl Iterator<Item = &str> {
        let all = self.hunks.iter().flat_map(|hunk| &hunk.lines);
        all.filter(move |(found, _)| *found == tag).map(|(_, line)| line.as_str())
    }
}

impl Repo {
    pub fn patch(&self, change: &Change) -> Result<Patch> {
        if change.old.map(|file| file.id) == change.new.map(|file| file.id) {
            return Ok(Patch::default());
        }
        let mut new = None;
        if let Some(file) = change.new {
            match self.lines_of(file)? {
                Ok(lines) => new = Some(lines),
                Err(why) => return Ok(Patch { unshown: Some(why), ..Patch::default() }),
            }
        }
        // An old file that has no lines counts as absent, so text that takes its place is shown whole.
        let old = match change.old {
            Some(file) => self.lines_of(file)?.ok(),
            None => None,
        };
        let old_lines = old.as_ref().map(Lines::split).unwrap_or_default();
        let new_lines = new.as_ref().map(Lines::split).unwrap_or_default();
        let unshown = if change.new.is_some_and(|file| file.mode == Mode::Commit) {
            Some(Unshown::Submodule)
        } else if new_lines.first() == Some(&LFS_POINTER) {
            Some(Unshown::InLfs)
        } else {
            None
        };
        Ok(Patch {
            hunks: compare(&old_lines, &new_lines),
            old_encoding: old.as_ref().map(|lines| lines.encoding),
            new_encoding: new.as_ref().map(|lines| lines.encoding),
            unshown,
        })
    }

    /// Returns `None` where the new file is binary or very large.
    pub fn hunks(&self, change: &Change) -> Result<Option<Vec<Hunk>>> {
        let patch = self.patch(change)?;
        match patch.unshown {
            Some(Unshown::Binary | Unshown::TooLarge) => Ok(None),
            _ => Ok(Some(patch.hunks)),
        }
    }

    fn lines_of(&self, file: File) -> Result<Result<Lines, Unshown>> {
        let content = if file.mode == Mode::Commit {
            format!("submodule at {}\n", file.id).into_bytes()
        } else if TEXT_ARTIFACT.allows(self.size(file.id)?) {
            self.blob(file.id)?
        } else {
            return Ok(Err(Unshown::TooLarge));
        };
        Ok(Lines::read(content).ok_or(Unshown::Binary))
    }
}

fn compare(old: &[&[u8]], new: &[&[u8]]) -> Vec<Hunk> {
    // Past the deadline the difference is still right, but no longer the shortest.
    let deadline = Instant::now() + Duration::from_secs(2);
    let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    let lacks_last_line_end = new.last().is_some_and(|line| !line.ends_with(b"\n"));
    let mut hunks = Vec::new();
    for group in similar::group_diff_ops(operations, CONTEXT_LINES) {
        let [first, ..] = group.as_slice() else { continue };
        let reaches_the_end = group.last().is_some_and(|last| last.new_range().end == new.len());
        let changed = group.iter().flat_map(|operation| operation.iter_changes(old, new));
        hunks.push(Hunk {
            first_line: first.new_range().start + 1,
            lines: changed.map(|line| (line.tag(), lines::shown(line.value()))).collect(),
            ends_open: lacks_last_line_end && reaches_the_end,
        });
    }
    hunks
}
