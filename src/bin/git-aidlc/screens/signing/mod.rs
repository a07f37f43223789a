//! What a person sees before they sign: the work, then the record, and last a summary that fits on
//! one screen with the question. The summary never goes to the pager, so it is seen however that is left.

mod record;
mod summary;

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::git::Repo;
use git_aidlc::model::text;
use git_aidlc::ops::sign::{EarlierSignature, FileKind, SignedFile, Signing};

use self::summary::Row;
use super::out::{self, Page};
use super::pager::Pager;
use super::patch;

/// A signing screen that has been shown, and can open the documents that it only named.
pub struct Screen<'a> {
    workspace: &'a Workspace,
    signing: &'a Signing<'a>,
    pager: Pager,
    summary: Page,
}

impl<'a> Screen<'a> {
    pub fn show(workspace: &'a Workspace, signing: &'a Signing<'a>, pager: Pager) -> Result<Self> {
        let mut details = Page::default();
        let rows = add_work(&mut details, &workspace.repo, signing)?;
        add_conflicts(&mut details, &workspace.repo, signing)?;
        summary::add_whole_list(&mut details, &rows);
        record::add(&mut details, signing);
        let mut summary = Page::default();
        summary::add(&mut summary, workspace, signing, &rows)?;

        pager.show(&details);
        summary.print();
        Ok(Self { workspace, signing, pager, summary })
    }

    fn documents(&self) -> impl Iterator<Item = &SignedFile> {
        self.signing.files.iter().filter(|file| file.kind == FileKind::PassedDocument)
    }

    pub fn has_documents_to_open(&self) -> bool {
        self.documents().next().is_some()
    }

    /// Shows the documents that were only named, as far as their paths hold `part`, and the summary again.
    pub fn open_documents(&self, part: &str) -> Result<()> {
        let wanted: Vec<_> = self.documents().filter(|file| file.change.path.contains(part)).collect();
        if wanted.is_empty() {
            out::warn(format!("no document that is only named has \"{}\" in its path", text::printable(part)));
            return Ok(());
        }
        let mut page = Page::default();
        for file in wanted {
            patch::add_change(&mut page, &self.workspace.repo, &file.change)?;
        }
        self.pager.show(&page);
        self.summary.print();
        Ok(())
    }
}

/// Adds each file that is to be read line by line, and gives the summary's rows for those and the named ones.
fn add_work(page: &mut Page, repo: &Repo, signing: &Signing<'_>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for file in &signing.files {
        match file.kind {
            FileKind::Source | FileKind::Other | FileKind::Policy => {
                let patch = repo.patch(&file.change)?;
                patch::add_patch(page, repo, &file.change, &patch)?;
                rows.push(Row::of_shown(repo, file, &patch)?);
            }
            FileKind::PassedDocument => rows.push(Row::of_named(file, "unchanged since its gate")),
            FileKind::BuiltInRoute => rows.push(Row::of_named(file, "the route above")),
            FileKind::OfRemovedRecord => {}
        }
    }
    Ok(rows)
}

/// The work says what these files do to the target. That alone wouldn't show where a resolution departs
/// from what was signed.
fn add_conflicts(page: &mut Page, repo: &Repo, signing: &Signing<'_>) -> Result<()> {
    let EarlierSignature::Signed(before) = &signing.earlier else { return Ok(()) };
    if !before.resolutions.is_empty() {
        let target = &signing.target;
        let heading = format!("\nAfter a conflict with {target}: from what you signed to what you sign now");
        page.row(&[(out::NOTICE, &heading)]);
    }
    for change in &before.resolutions {
        patch::add_change(page, repo, change)?;
    }
    Ok(())
}
