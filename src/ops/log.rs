//! The audit of all writers in one order: each event after the notes that it names.

use std::collections::HashMap;

use crate::error::Result;
use crate::format::{Entry, Note, NoteKind, entry};
use crate::model::engine::{Event, Ignored, Time, fold};
use crate::model::names::FormatVersion;
use crate::store::recording::private::{Lookup, PrivateTexts};
use crate::store::waiting_prompts::Inbox;
use crate::store::{Intent, Workspace, record_files};

pub struct Line {
    pub entry: Entry,
    /// Why it has no effect, or that it is still to be committed.
    pub remark: Option<String>,
    /// Its text is known only to this clone.
    pub is_private: bool,
}

impl Line {
    pub fn event(&self) -> Option<&Event> {
        if let Entry::Event(_, event) = &self.entry { Some(event) } else { None }
    }

    pub fn time(&self) -> Time {
        match &self.entry {
            Entry::Event(_, event) => event.time,
            Entry::Note(_, note) => note.time,
        }
    }

    /// Such as `GATE_APPROVED`.
    pub fn name(&self) -> String {
        entry::claimed(&self.entry.render(), "Event").unwrap_or_default().into()
    }

    pub fn what(&self) -> String {
        match &self.entry {
            Entry::Event(_, event) => event.action.to_string(),
            Entry::Note(_, note) => match note.kind {
                NoteKind::HumanTurn => "prompt".into(),
                NoteKind::DecisionRecorded => "question".into(),
                NoteKind::SessionCompacted => "compaction".into(),
            },
        }
    }

    pub fn words(&self) -> Option<String> {
        match &self.entry {
            Entry::Event(_, event) => event.full_text(),
            Entry::Note(_, note) => Some(note.prose.text().to_owned()),
        }
    }
}

/// What is committed, and so may be shown to anyone who has the branch.
pub fn read(workspace: &Workspace, intent: &Intent) -> Result<Vec<Line>> {
    let commit = workspace.repo.commit(intent.commit)?;
    let (_, history) = workspace.load_history(&commit, &intent.record)?;
    let ignored = fold(intent.state.route.clone(), &history).ignored;
    let filed = record_files::ledger(workspace.repo.snapshot(commit.tree), &intent.record)?.0.into_values().flatten();
    let mut notes: HashMap<_, _> =
        filed.filter_map(|filed| filed.entry.ok()).map(|entry| (entry.id(), entry)).collect();
    let mut lines = Vec::new();
    for (id, event) in history.into_events() {
        lines.extend(event.notes.iter().filter_map(|note| notes.remove(note)).map(|entry| Line {
            entry,
            remark: None,
            is_private: false,
        }));
        let remark = ignored.get(&id).map(|why| match why {
            Ignored::Unlinked => "ignored: an event before it is missing".into(),
            Ignored::Illegal(illegal) => format!("ignored: {}", illegal.0),
            Ignored::Overruled => "void: another clone decided otherwise at the same time".into(),
        });
        lines.push(Line { entry: Entry::Event(id, Box::new(event)), remark, is_private: false });
    }
    Ok(lines)
}

/// The same with the texts that stay in this clone, and then what waits for the next event.
pub fn read_with_private(workspace: &Workspace, intent: &Intent) -> Result<Vec<Line>> {
    let lookup = Lookup::of(PrivateTexts(&workspace.repo).all()?);
    let mut lines = read(workspace, intent)?;
    for line in &mut lines {
        for prose in line.entry.texts_mut() {
            line.is_private |= lookup.reveal(prose);
        }
    }
    for entry in waiting(workspace, intent)? {
        lines.push(Line { entry, remark: Some("waits for the next event".into()), is_private: true });
    }
    Ok(lines)
}

/// The notes that no event has committed yet.
pub(super) fn waiting(workspace: &Workspace, intent: &Intent) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for waiting in Inbox(&workspace.repo).of(intent.state.route.intent)? {
        entries.push(Entry::from(Note {
            format: FormatVersion::CURRENT,
            kind: waiting.kind,
            time: waiting.time,
            writer: workspace.writer(workspace.branch_name())?,
            prose: waiting.body().into(),
        }));
    }
    Ok(entries)
}
