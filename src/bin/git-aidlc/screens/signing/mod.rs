//! What a person sees before they sign: the work, then the record, and last a summary that fits on
//! one screen with the question.

mod record;
mod summary;

use git_aidlc::Workspace;
use git_aidlc::error::Result;
use git_aidlc::model::text;
use git_aidlc::ops::sign::{EarlierSignature, FileKind, SignedFile, Signing};

use self::summary::Row;
use super::{out, patch};

pub struct Screen<'a> {
    workspace: &'a Workspace,
    signing: &'a Signing<'a>,
    rows: Vec<Row>,
}

impl<'a> Screen<'a> {
    pub fn show(workspace: &'a Workspace, signing: &'a Signing<'a>) -> Result<Self> {
        let repo = &workspace.repo;
        let mut rows = Vec::new();
        for file in &signing.files {
            match file.kind {
                FileKind::Source | FileKind::Other | FileKind::Policy => {
                    let patch = repo.patch(&file.change)?;
                    patch::print(repo, &file.change, &patch)?;
                    rows.push(Row::of_shown(repo, file, &patch)?);
                }
                FileKind::PassedDocument => rows.push(Row::of_named(file, "unchanged since its gate")),
                FileKind::BuiltInRoute => rows.push(Row::of_named(file, "the route above")),
                FileKind::OfRemovedRecord => {}
            }
        }
        let screen = Self { workspace, signing, rows };
        screen.show_conflicts()?;
        summary::show_whole_list(&screen.rows);
        record::show(signing);
        screen.show_summary()?;
        Ok(screen)
    }

    /// The patches above say what these files do to the target. That alone wouldn't show where a
    /// resolution departs from what was signed.
    fn show_conflicts(&self) -> Result<()> {
        let EarlierSignature::Signed(since) = &self.signing.earlier else { return Ok(()) };
        if !since.resolutions.is_empty() {
            let target = &self.signing.target;
            let heading = format!("\nAfter a conflict with {target}: from what you signed to what you sign now");
            out::row(&[(out::NOTICE, &heading)]);
        }
        since.resolutions.iter().try_for_each(|change| patch::show(&self.workspace.repo, change))
    }

    fn show_summary(&self) -> Result<()> {
        summary::show(self.workspace, self.signing, &self.rows)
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
        wanted.iter().try_for_each(|file| patch::show(&self.workspace.repo, &file.change))?;
        self.show_summary()
    }
}
