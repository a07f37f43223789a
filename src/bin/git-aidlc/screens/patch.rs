//! Shows changes straight from objects, so that no attribute, driver or escape can hide a line.

use bstr::ByteSlice;
use git_aidlc::error::Result;
use git_aidlc::git::{Change, ChangeTag, File, Mode, Patch, Repo};
use git_aidlc::model::text;
use git_aidlc::model::text::lines::Encoding;

use super::out::{self, Page};

pub fn show(repo: &Repo, change: &Change) -> Result<()> {
    let mut page = Page::default();
    add_change(&mut page, repo, change)?;
    page.print();
    Ok(())
}

pub fn add_change(page: &mut Page, repo: &Repo, change: &Change) -> Result<()> {
    add_patch(page, repo, change, &repo.patch(change)?)
}

pub fn add_patch(page: &mut Page, repo: &Repo, change: &Change, patch: &Patch) -> Result<()> {
    let remarks = remarks(change, patch);
    let remarks = if remarks.is_empty() { String::new() } else { format!(" ({})", text::listed(remarks)) };
    page.raw(&out::styled(out::BOLD, format!("\n=== {}{remarks}\n", name(change))));
    if let Some(why) = why_unshown(repo, change, patch)? {
        page.raw(&out::styled(out::NOTICE, format!("its content is not shown: {why}\n")));
    }
    for hunk in &patch.hunks {
        page.raw(&out::styled(out::COMMAND, format!("@@ line {}\n", hunk.first_line)));
        for (tag, line) in &hunk.lines {
            let style = match tag {
                ChangeTag::Delete => out::BAD,
                ChangeTag::Insert => out::GOOD,
                ChangeTag::Equal => out::PLAIN,
            };
            page.raw(&format!("{style}{tag}{}{style:#}\n", text::spelled_out(line)));
        }
        if hunk.ends_open {
            page.raw(&out::styled(out::DIM, "\\ no line end\n"));
        }
    }
    Ok(())
}

/// The path on one line, and unlike any other path.
pub fn name(change: &Change) -> String {
    let mut name = String::new();
    for chunk in change.raw_path.as_bytes().utf8_chunks() {
        name += &format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii());
    }
    text::spelled_out(&name)
}

/// What the lines don't say: that the file is new or gone, its mode and its encoding.
pub fn remarks(change: &Change, patch: &Patch) -> Vec<String> {
    let mode = |file: File| file.mode.as_octal_str().to_string();
    let mut remarks = Vec::new();
    match (change.old, change.new) {
        (_, None) => remarks.push("removed".into()),
        (None, Some(new)) if new.mode == Mode::Blob => remarks.push("new".into()),
        (None, Some(new)) => remarks.push(format!("new, mode {}", mode(new))),
        (Some(old), Some(new)) if old.mode != new.mode => remarks.push(format!("mode {} to {}", mode(old), mode(new))),
        (Some(_), Some(_)) => {}
    }
    if change.new.is_some_and(|file| file.mode == Mode::Link) {
        remarks.push("a link".into());
    }
    match (patch.old_encoding, patch.new_encoding) {
        (Some(old), Some(new)) if old != new => remarks.push(format!("{old} to {new}")),
        (_, Some(new)) if new != Encoding::Utf8 => remarks.push(new.to_string()),
        _ => {}
    }
    if change.old.is_some() && patch.old_encoding.is_none() && patch.new_encoding.is_some() {
        remarks.push("was binary or very large".into());
    }
    remarks
}

pub fn why_unshown(repo: &Repo, change: &Change, patch: &Patch) -> Result<Option<String>> {
    let Some(why) = patch.unshown else { return Ok(None) };
    let Some(file) = change.new else { return Ok(None) };
    if !patch.hunks.is_empty() {
        return Ok(Some(why.to_string()));
    }
    Ok(Some(format!("{why}, {} bytes", repo.size(file.id)?)))
}
