//! The part of a brief that shows code which came before its page.

use git_aidlc::Intent;
use git_aidlc::error::Result;
use git_aidlc::git::{Change, Repo};
use git_aidlc::model::text;
use git_aidlc::ops::one_page;

use super::page::Page;
use crate::screens::patch;

/// Lists the changed files, and then shows the diffs that fit in `room` bytes.
pub fn show_diff(page: &mut Page<'_>, intent: &Intent, room: usize) -> Result<()> {
    /// Past this many files the diffs are not even read, since few of them could fit.
    const MOST_FILES_READ: usize = 50;
    let workspace = page.workspace;
    let end = page.text.len() + room;
    let changes = one_page::code_so_far(workspace, intent)?;
    let target = workspace.target(Some(intent))?;
    let command = format!("`git diff {}`", text::shell_word(&format!("{target}...")));
    page.paragraph("## The code so far\n");
    page.list(changes.iter().map(patch::name), room / 3, &command);
    let mut shown = 0;
    for change in changes.iter().take(MOST_FILES_READ) {
        if let Some(diff) = indented_diff(&workspace.repo, change)?
            && page.text.len() + diff.len() < end
        {
            page.paragraph(diff.trim_end());
            shown += 1;
        }
    }
    if shown < changes.len() {
        page.paragraph(format!("Not all of it is shown here. Read the rest with {command}."));
    }
    Ok(())
}

/// The lines are indented and not fenced, so that nothing in a file can end the block and pass for an instruction.
fn indented_diff(repo: &Repo, change: &Change) -> Result<Option<String>> {
    let patch = repo.patch(change)?;
    if patch.unshown.is_some() {
        return Ok(None);
    }
    let mut diff = format!("    === {}", patch::name(change));
    let remarks = patch::remarks(change, &patch);
    if !remarks.is_empty() {
        diff += &format!(" ({})", text::listed(remarks));
    }
    diff.push('\n');
    for hunk in &patch.hunks {
        diff += &format!("    @@ line {}\n", hunk.first_line);
        for (tag, line) in &hunk.lines {
            diff += &format!("    {tag}{}\n", text::spelled_out(line));
        }
    }
    Ok(Some(diff))
}
