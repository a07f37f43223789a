//! The commit that an event becomes.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::Intent;
use super::recording::disclosure::Disclosed;
use super::recording::private::PrivateText;
use crate::error::Result;
use crate::format::audit::{AuditFile, ROLLOVER_BYTES};
use crate::format::{Entry, Note, NoteKind, fields, spec_json, trailers, view};
use crate::git::{Commit, Edit, Repo};
use crate::model::engine::{Action, Event, Prose};
use crate::model::limits::AUDIT_FILE;
use crate::model::names::{ObjectId, RecordPath};
use crate::model::text;
use crate::ops::submit::gate_notes;

/// An event with all that its commit will hold. It can still be sealed.
pub struct Prepared {
    pub event: Event,
    pub record: RecordPath,
    pub parent: Commit,
    pub(super) notes: Vec<Entry>,
    pub(super) taken: Vec<Uuid>,
    pub(super) disclosed: Vec<Disclosed>,
    /// The texts of which the commit holds only digests.
    pub(super) private: Vec<PrivateText>,
    pub(super) own_files: Vec<Edit>,
    pub(super) carried_files: Vec<Edit>,
}

/// The generated files, by path. A unit's branch leaves them alone, so that it merges cleanly.
pub fn views(intent: &Intent) -> Vec<(String, String)> {
    let spec = spec_json::path(&intent.state).map(|path| (path, spec_json::render(&intent.state)));
    [(intent.record.view(), view::render(&intent.state))]
        .into_iter()
        .chain(spec)
        .filter(|_| intent.unit.is_none())
        .collect()
}

impl Prepared {
    /// Adds what follows from the state after the event: the views, and a gate's question.
    pub(crate) fn add_views(&mut self, repo: &Repo, before: &Intent) -> Result<()> {
        let mut after = before.clone();
        after.state.extend_checked(fields::id(&self.event), &self.event);
        if let Action::Redact { .. } = self.event.action {
            after.state.description = crate::ops::redact::description_after(repo, self, &after)?;
        }
        if let (Action::Submit { .. }, Some(question)) = (&self.event.action, gate_notes::question(&after)) {
            let prose = Prose::new(Uuid::new_v4(), question);
            let note = Entry::from(Note {
                format: self.event.format,
                kind: NoteKind::DecisionRecorded,
                time: self.event.time,
                writer: self.event.writer.clone(),
                prose,
            });
            self.event.notes.push(note.id());
            self.notes.push(note);
        }
        for (path, content) in views(&after).into_iter().filter(|_| self.event.action != Action::Sign) {
            self.own_files.push((path, Some(repo.store(content)?)));
        }
        Ok(())
    }

    pub(super) fn subject(&self) -> String {
        match self.event.action {
            Action::Start { .. } => format!("start {}", self.record.label(self.event.intent)),
            _ => self.event.action.to_string(),
        }
    }

    /// The writer's audit files, with the notes and the event appended.
    fn audit_edits(&self, repo: &Repo, tree: ObjectId) -> Result<Vec<Edit>> {
        let (snapshot, writer) = (repo.snapshot(tree), &self.event.writer);
        let own = snapshot
            .files_under(&self.record.audit_folder())?
            .into_keys()
            .filter_map(|path| self.record.audit_owner(&path));
        let mut number = own.filter(|(owner, _)| owner == writer).map(|(_, number)| number).max().unwrap_or(1);
        let latest =
            snapshot.read(&self.record.audit_file(writer, number), AUDIT_FILE)?.map(|bytes| AuditFile::new(&bytes));
        let mut files = BTreeMap::new();
        if let Some(latest) = latest {
            match latest.as_str().len() < ROLLOVER_BYTES {
                true => drop(files.insert(number, latest)),
                false => number += 1,
            }
        }
        for entry in self.notes.iter().chain([&Entry::from(self.event.clone())]) {
            let file = files.entry(number).or_default();
            file.push(&entry.render());
            number += usize::from(file.as_str().len() >= ROLLOVER_BYTES);
        }
        let edit = |(number, file): (usize, AuditFile)| {
            Ok((self.record.audit_file(writer, number), Some(repo.store(file.as_str())?)))
        };
        files.into_iter().map(edit).collect()
    }

    fn edits(&self, repo: &Repo) -> Result<Vec<Edit>> {
        // A redaction has already edited the files that are appended to.
        let tree = match self.event.action {
            Action::Redact { .. } => repo.imagine_tree(self.parent.tree, &self.own_files)?,
            _ => self.parent.tree,
        };
        Ok([self.own_files.clone(), self.audit_edits(repo, tree)?].concat())
    }

    /// The tree that the branch will have.
    pub fn tree(&self, repo: &Repo) -> Result<ObjectId> {
        repo.imagine_tree(self.parent.tree, &[self.carried_files.clone(), self.edits(repo)?].concat())
    }

    /// The commit, on no branch yet, and the paths that it changes.
    pub(super) fn write(&self, repo: &Repo) -> Result<(ObjectId, Vec<String>)> {
        let (mut parent, mut tree) = (self.parent.id, self.parent.tree);
        let carried = if self.carried_files.is_empty() { tree } else { repo.write_tree(tree, &self.carried_files)? };
        if carried != tree {
            let subject = text::shortened(&self.subject(), 60).into_owned();
            (parent, tree) = (repo.write_commit(carried, parent, &format!("docs(aidlc): {subject}\n"))?, carried);
        }
        let edits = self.edits(repo)?;
        let message = trailers::message(&self.event, &self.subject());
        let commit = repo.write_commit(repo.write_tree(tree, &edits)?, parent, &message)?;
        Ok((commit, edits.into_iter().chain(self.carried_files.iter().cloned()).map(|(path, _)| path).collect()))
    }
}
