//! The commit that an event becomes.

pub(crate) mod generated;

use std::collections::BTreeMap;

use uuid::Uuid;

use super::Intent;
use super::journal::Journal;
use super::reader::FoldedRecord;
use super::recording::private::PrivateText;
use crate::error::Result;
use crate::format::audit::{AuditFile, ROLLOVER_BYTES};
use crate::format::{Entry, Note, NoteKind, fields, spec_json, trailers, view};
use crate::git::{Commit, Edit, Repo};
use crate::model::engine::{Action, Event, Next, Prose};
use crate::model::limits::AUDIT_FILE;
use crate::model::names::{ObjectId, Place, RecordPath};
use crate::model::text;
use crate::model::workflow::{Part, Stage};
use crate::notice::Notice;

/// An event with all that its commit will hold. It can still be sealed.
pub struct Prepared {
    pub event: Event,
    pub record: RecordPath,
    pub parent: Commit,
    pub(super) notes: Vec<Entry>,
    /// These are the salts of the waiting notes that it commits.
    pub(super) taken: Vec<Uuid>,
    /// These tell of the words that it holds in the clear.
    pub(super) disclosed: Vec<Notice>,
    /// The texts of which the commit holds only digests.
    pub(super) private: Vec<PrivateText>,
    pub(super) own_files: Vec<Edit>,
    pub(super) carried_files: Vec<Edit>,
}

/// The generated files, by path. A unit's branch leaves them alone, so that it merges cleanly.
pub fn views(intent: &Intent) -> Vec<(String, String)> {
    if intent.unit.is_some() {
        return Vec::new();
    }
    let mut views = vec![(intent.record.view(), view::render(&intent.state))];
    if let Some(path) = spec_json::path(&intent.state) {
        views.push((path, spec_json::render(&intent.state)));
    }
    views
}

/// Such as "the plan of Code Generation for api".
pub fn gate_title(stage: &Stage, at: &Place, part: Part) -> String {
    let mut title = stage.name.clone();
    if part == Part::Plan {
        title = format!("the plan of {title}");
    }
    if let Some(unit) = &at.unit {
        title = format!("{title} for {unit}");
    }
    title
}

/// The question of an open gate as it is put and recorded, with its numbered options.
fn gate_question(intent: &Intent) -> Option<String> {
    let next = intent.next();
    let Next::Gate { stage, at, gate } = &next else { return None };
    let mut question = format!("Approve {}?", gate_title(stage, at, gate.part));
    for (number, option) in (1..).zip(intent.state.options(&next)) {
        question += &format!(" {number}. {}", intent.state.option_label(&next, &option));
    }
    Some(question)
}

impl Prepared {
    /// Adds what follows from the state after the event: the views, and a gate's question.
    pub(crate) fn add_views(&mut self, repo: &Repo, before: &Intent) -> Result<()> {
        let mut after = before.clone();
        after.state.extend_checked(fields::id(&self.event), &self.event);
        if let Action::Start { .. } = self.event.action {
            self.own_files.extend(generated::for_new_record(repo.snapshot(self.parent.tree), &self.record)?);
        }
        if let Action::Redact { .. } = self.event.action {
            // The request may be among what is removed, and the views quote it.
            let redacted = FoldedRecord::of_files(repo.snapshot(self.tree(repo)?), &self.record)?;
            after.state.description = redacted.state.map(|state| state.description).unwrap_or_default();
        }
        if let Action::Submit { .. } = self.event.action
            && let Some(question) = gate_question(&after)
        {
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
        if self.event.action == Action::Sign {
            return Ok(());
        }
        for (path, content) in views(&after) {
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
        let snapshot = repo.snapshot(tree);
        let writer = &self.event.writer;
        let mut number = 1;
        for path in snapshot.files_under(&self.record.audit_folder())?.keys() {
            if let Some((owner, its_number)) = self.record.audit_owner(path)
                && owner == *writer
            {
                number = number.max(its_number);
            }
        }
        let mut files = BTreeMap::new();
        if let Some(bytes) = snapshot.read(&self.record.audit_file(writer, number), AUDIT_FILE)? {
            let latest = AuditFile::new(&bytes);
            if is_full(&latest) {
                number += 1;
            } else {
                files.insert(number, latest);
            }
        }
        for entry in self.notes.iter().chain([&Entry::from(self.event.clone())]) {
            let file = files.entry(number).or_default();
            file.push(&entry.render());
            if is_full(file) {
                number += 1;
            }
        }
        let mut edits = Vec::new();
        for (number, file) in files {
            edits.push((self.record.audit_file(writer, number), Some(repo.store(file.as_str())?)));
        }
        Ok(edits)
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

    /// Writes the commit, after one for any carried files. It is on no branch yet.
    pub(super) fn write(&self, repo: &Repo) -> Result<Journal> {
        let mut parent = self.parent.id;
        let mut tree = self.parent.tree;
        if !self.carried_files.is_empty() {
            tree = repo.write_tree(tree, &self.carried_files)?;
        }
        if tree != self.parent.tree {
            let subject = text::shortened(&self.subject(), 60).into_owned();
            parent = repo.write_commit(tree, parent, &format!("docs(aidlc): {subject}\n"))?;
        }
        let edits = self.edits(repo)?;
        let message = trailers::message(&self.event, &self.subject());
        let commit = repo.write_commit(repo.write_tree(tree, &edits)?, parent, &message)?;
        let paths = edits.iter().chain(&self.carried_files).map(|(path, _)| path.clone()).collect();
        Ok(Journal { commit, paths, notes: self.taken.clone() })
    }

    /// Tells the person of the words that the commit holds in the clear.
    pub(super) fn announce(&self) {
        self.disclosed.iter().for_each(Notice::tell);
    }
}

fn is_full(file: &AuditFile) -> bool {
    file.as_str().len() >= ROLLOVER_BYTES
}
