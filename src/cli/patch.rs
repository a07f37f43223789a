//! Shows changes straight from objects, so that no attribute, driver or escape can hide a line.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::out;
use crate::error::Result;
use crate::limits::TEXT_ARTIFACT;
use crate::repo::{Change, File, Mode, Repo};
use crate::text;

/// None for what isn't text.
fn lines_of(repo: &Repo, file: Option<File>) -> Result<Option<String>> {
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

pub fn show(repo: &Repo, change: &Change) -> Result<()> {
    let mode = |file: File| file.mode.as_octal_str().to_string();
    let remark = match (change.old, change.new) {
        (None, Some(new)) if new.mode == Mode::Blob => " (new)".into(),
        (None, Some(new)) => format!(" (new, mode {})", mode(new)),
        (_, None) => " (removed)".into(),
        (Some(old), Some(new)) if old.mode != new.mode => format!(" (mode {} to {})", mode(old), mode(new)),
        _ => String::new(),
    };
    let mut page = out::styled(out::BOLD, format!("\n=== {}{remark}\n", text::printable(&change.path)));
    let (Some(old), Some(new)) = (lines_of(repo, change.old)?, lines_of(repo, change.new)?) else {
        let size = change
            .new
            .map(|file| repo.size(file.id).map(|size| format!("{size} bytes, blob {}", file.id)))
            .transpose()?;
        out::raw(
            &(page
                + &out::styled(
                    out::NOTICE,
                    format!("not shown, as it is binary or very large: {}\n", size.unwrap_or_default()),
                )),
        );
        return Ok(());
    };
    let (old, new): (Vec<_>, Vec<_>) = (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
    let diff = TextDiff::configure().timeout(Duration::from_secs(2)).diff_slices(&old, &new);
    for hunk in diff.grouped_ops(3) {
        page += &out::styled(
            out::COMMAND,
            format!("@@ line {}\n", hunk.first().map_or(0, |first| first.new_range().start) + 1),
        );
        for line in hunk.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let style = match line.tag() {
                ChangeTag::Delete => out::BAD,
                ChangeTag::Insert => out::GOOD,
                ChangeTag::Equal => out::PLAIN,
            };
            page += &(out::styled(style, format!("{}{}", line.tag(), line.value().trim_end_matches('\n'))) + "\n");
        }
    }
    out::raw(&page);
    Ok(())
}
