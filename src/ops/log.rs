//! The audit of all writers in one order: each event after the notes that it names.

use std::collections::HashMap;

use crate::error::Result;
use crate::format::{Entry, Note, NoteKind, entry};
use crate::model::digest::Digest;
use crate::model::engine::{Event, Ignored, Time};
use crate::model::names::{FormatVersion, Writer};
use crate::store::recording::private::{Lookup, PrivateTexts};
use crate::store::waiting_prompts::Inbox;
use crate::store::{Intent, Workspace, record_files};

/// One event or note of the audit.
pub struct LogLine {
    entry: Entry,
    /// This says whether it counts.
    pub standing: Standing,
    /// Its text is known only to this clone.
    pub is_private: bool,
}

/// Whether a line of the audit counts.
#[derive(PartialEq, Eq)]
pub enum Standing {
    /// It is committed, and has its effect.
    Stands,
    /// It is committed, and has no effect for this reason.
    Void(Ignored),
    /// It is a note that the next event will commit.
    Waiting,
}

impl LogLine {
    fn committed(entry: Entry, standing: Standing) -> Self {
        Self { entry, standing, is_private: false }
    }

    /// The entry's id, by which others name it.
    pub fn id(&self) -> Digest {
        self.entry.id()
    }

    /// The clone that wrote it.
    pub fn writer(&self) -> &Writer {
        self.entry.writer()
    }

    /// The event, unless this is a note.
    pub fn event(&self) -> Option<&Event> {
        match &self.entry {
            Entry::Event(_, event) => Some(event),
            Entry::Note(..) => None,
        }
    }

    /// The time that its writer claimed.
    pub fn time(&self) -> Time {
        match &self.entry {
            Entry::Event(_, event) => event.time,
            Entry::Note(_, note) => note.time,
        }
    }

    /// The entry as an audit file holds it.
    pub fn as_filed(&self) -> String {
        self.entry.render()
    }

    /// Its name in an audit file, such as `GATE_APPROVED`.
    pub fn name(&self) -> String {
        entry::claimed(&self.as_filed(), "Event").unwrap_or_default().into()
    }

    /// What happened, in a few words.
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

    /// All the text that it holds.
    pub fn words(&self) -> Option<String> {
        match &self.entry {
            Entry::Event(_, event) => event.full_text(),
            Entry::Note(_, note) => Some(note.prose.text().to_owned()),
        }
    }

    /// Whether its words are a person's, and not the agent's or the tool's.
    pub fn is_persons(&self) -> bool {
        self.entry.is_persons()
    }
}

/// Reads what is committed, and so may be shown to anyone who has the branch.
pub fn read(workspace: &Workspace, intent: &Intent) -> Result<Vec<LogLine>> {
    let commit = workspace.repo.commit(intent.commit)?;
    let mut read = workspace.read_history(&commit, &intent.record)?;
    let ledger = record_files::ledger(workspace.repo.snapshot(commit.tree), &intent.record)?;
    // What can't be read is reported as the intent's damage.
    let readable = ledger.0.into_values().flatten().filter_map(|filed| filed.entry.ok());
    let mut filed: HashMap<_, _> = readable.map(|entry| (entry.id(), entry)).collect();
    let mut lines = Vec::new();
    for (id, event) in read.history.into_events() {
        for note in event.notes.iter().filter_map(|note| filed.remove(note)) {
            lines.push(LogLine::committed(note, Standing::Stands));
        }
        let standing = read.void.remove(&id).map_or(Standing::Stands, Standing::Void);
        lines.push(LogLine::committed(Entry::Event(id, Box::new(event)), standing));
    }
    Ok(lines)
}

/// Reads the same with the texts that stay in this clone, and then what waits for the next event.
pub fn read_with_private(workspace: &Workspace, intent: &Intent) -> Result<Vec<LogLine>> {
    let lookup = Lookup::of(PrivateTexts(&workspace.repo).all()?);
    let mut lines = read(workspace, intent)?;
    for line in &mut lines {
        for prose in line.entry.texts_mut() {
            line.is_private |= lookup.reveal(prose);
        }
    }
    for entry in waiting(workspace, intent)? {
        lines.push(LogLine { entry, standing: Standing::Waiting, is_private: true });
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
