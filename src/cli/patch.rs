//! Shows changes straight from objects, so that no attribute, driver or escape can hide a line.

use super::out;
use crate::error::Result;
use crate::repo::{Change, ChangeTag, File, Mode, Repo};
use crate::text;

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
    let Some(hunks) = repo.hunks(change)? else {
        let size = |file: File| repo.size(file.id).map(|size| format!("{size} bytes, blob {}", file.id));
        let size = change.new.map(size).transpose()?.unwrap_or_default();
        page += &out::styled(out::NOTICE, format!("not shown, as it is binary or very large: {size}\n"));
        out::raw(&page);
        return Ok(());
    };
    for hunk in hunks {
        page += &out::styled(out::COMMAND, format!("@@ line {}\n", hunk.first_line));
        for (tag, line) in hunk.lines {
            let style = match tag {
                ChangeTag::Delete => out::BAD,
                ChangeTag::Insert => out::GOOD,
                ChangeTag::Equal => out::PLAIN,
            };
            page += &(out::styled(style, format!("{tag}{line}")) + "\n");
        }
    }
    out::raw(&page);
    Ok(())
}
