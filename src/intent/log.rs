//! The audit of all writers in one order: each event after the notes that it names.

use std::collections::HashMap;

use super::inbox::Inbox;
use super::{Intent, Workspace, filed};
use crate::engine::{Event, Ignored, Prose, Time, fold};
use crate::error::Result;
use crate::names::FormatVersion;
use crate::record::{Entry, Note, NoteKind, entry};

pub struct Line {
    pub entry: Entry,
    /// Why it has no effect, or that it is still to be committed.
    pub remark: Option<String>,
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

    pub fn words(&self) -> Option<&str> {
        self.entry.prose().map(Prose::text)
    }
}

pub fn read(workspace: &Workspace, intent: &Intent) -> Result<Vec<Line>> {
    let commit = workspace.repo.commit(intent.commit)?;
    let (_, history) = workspace.load_history(&commit, &intent.record)?;
    let ignored = fold(intent.state.route.clone(), &history).ignored;
    let filed = filed::ledger(workspace.repo.snapshot(commit.tree), &intent.record)?.0.into_values().flatten();
    let mut notes: HashMap<_, _> =
        filed.filter_map(|filed| filed.entry.ok()).map(|entry| (entry.id(), entry)).collect();
    let mut lines = Vec::new();
    for (id, event) in history.into_events() {
        lines
            .extend(event.notes.iter().filter_map(|note| notes.remove(note)).map(|entry| Line { entry, remark: None }));
        let remark = ignored.get(&id).map(|why| match why {
            Ignored::Unlinked => "ignored: an event before it is missing".into(),
            Ignored::Illegal(illegal) => format!("ignored: {}", illegal.0),
            Ignored::Overruled => "void: another clone decided otherwise at the same time".into(),
        });
        lines.push(Line { entry: Entry::Event(id, Box::new(event)), remark });
    }
    for waiting in Inbox(&workspace.repo).of(intent.state.route.intent)? {
        let writer = workspace.writer(workspace.branch_name())?;
        let note = Note {
            format: FormatVersion::CURRENT,
            kind: waiting.kind,
            time: waiting.time,
            writer,
            prose: Prose::new(waiting.salt, waiting.text),
        };
        lines.push(Line { entry: note.into(), remark: Some("goes in with the next event".into()) });
    }
    Ok(lines)
}
