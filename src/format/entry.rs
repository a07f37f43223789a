//! One entry of an audit file, in AI-DLC v2's layout.

use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::decode::{Malformed, RawFields, decode};
use super::escape;
use super::fields::{self, Fields, TEXT};
use super::words::HasWord;
use crate::model::digest::Digest;
use crate::model::engine::{Content, Event, EventId, Evidence, Prose, Time};
use crate::model::names::{FormatVersion, Writer};
use crate::model::text;

/// The names of the two lines that spell out one of an entry's texts.
#[derive(Clone, Copy)]
struct TextLines {
    text: &'static str,
    salt: &'static str,
}

const PERSONS_LINES: TextLines = TextLines { text: "User Input", salt: "Salt" };
const DETAILS_LINES: TextLines = TextLines { text: "Details", salt: "Salt" };
const REASONS_LINES: TextLines = TextLines { text: "Reason", salt: "Reason Salt" };
const GATE_NOTES_LINES: TextLines = TextLines { text: "Notes", salt: "Notes Salt" };
const ALL_LINES: [TextLines; 4] = [PERSONS_LINES, DETAILS_LINES, REASONS_LINES, GATE_NOTES_LINES];

impl TextLines {
    /// Returns the lines in which this entry has its first text.
    fn main_in(found: &RawFields<'_>) -> Self {
        if found.text(PERSONS_LINES.text).is_some() { PERSONS_LINES } else { DETAILS_LINES }
    }

    fn write(self, prose: Option<&Prose>, block: &mut String) {
        let Some(prose) = prose else { return };
        push_field(block, self.text, &escape::to_line(prose.text()));
        if let Some(body) = prose.body() {
            push_field(block, self.salt, &body.salt.simple().to_string());
        }
    }

    /// Gives `prose` the body that these lines hold, if they hold one.
    fn read_into(self, prose: Option<&mut Prose>, all: &RawFields<'_>) -> Result<(), Malformed> {
        let Some(prose) = prose else { return Ok(()) };
        let Some(salt) = all.maybe(self.salt)? else { return Ok(()) };
        let written = Prose::new(salt, escape::from_line(all.text(self.text).unwrap_or_default()));
        if written.digest != prose.digest || prose.content == Content::Private {
            return Err(Malformed::Broken("its text was changed".into()));
        }
        *prose = written;
        Ok(())
    }
}

/// What an audit file is made of. Each entry comes with its id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    Event(EventId, Box<Event>),
    Note(Digest, Note),
}

/// An entry that changes no state. The next event names it by its id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    pub format: FormatVersion,
    pub kind: NoteKind,
    pub time: Time,
    pub writer: Writer,
    pub prose: Prose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum NoteKind {
    HumanTurn,
    /// A gate's question as it was put.
    DecisionRecorded,
    SessionCompacted,
}

impl Note {
    fn fields(&self) -> Fields {
        let mut fields = Fields::default();
        fields
            .put("Format", self.format)
            .put("Event", self.kind.word())
            .put("Time", self.time)
            .put("Writer", &self.writer);
        fields.put_prose(TEXT, Some(&self.prose));
        fields
    }
}

impl From<Note> for Entry {
    fn from(note: Note) -> Self {
        Self::Note(note.fields().digest(), note)
    }
}

impl From<Event> for Entry {
    fn from(event: Event) -> Self {
        Self::Event(fields::id(&event), Box::new(event))
    }
}

/// Whether the block is a note, going by its `Event` line alone. Notes are most of a long audit,
/// and the state needs none of them.
pub fn is_note(block: &str) -> bool {
    let name = block.lines().nth(2).and_then(|line| line.strip_prefix("**Event**: "));
    name.and_then(NoteKind::from_word).is_some()
}

/// The value of a field, from a block that may be malformed.
pub fn claimed<'a>(block: &'a str, key: &str) -> Option<&'a str> {
    block.lines().filter_map(field).find(|(found, _)| *found == key).map(|(_, value)| value)
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.strip_prefix("**")?.split_once("**:")?;
    Some((key, value.strip_prefix(' ').unwrap_or(value)))
}

impl Entry {
    pub fn id(&self) -> Digest {
        match self {
            Self::Event(id, _) => id.0,
            Self::Note(id, _) => *id,
        }
    }

    pub fn writer(&self) -> &Writer {
        match self {
            Self::Event(_, event) => &event.writer,
            Self::Note(_, note) => &note.writer,
        }
    }

    pub fn prose(&self) -> Option<&Prose> {
        match self {
            Self::Event(_, event) => event.prose.as_ref(),
            Self::Note(_, note) => Some(&note.prose),
        }
    }

    /// Every free text that it holds.
    pub fn texts(&self) -> Vec<&Prose> {
        match self {
            Self::Event(_, event) => event.texts().collect(),
            Self::Note(_, note) => vec![&note.prose],
        }
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Prose> {
        match self {
            Self::Event(_, event) => event.texts_mut().collect(),
            Self::Note(_, note) => vec![&mut note.prose],
        }
    }

    /// The same entry, with the same id, without those of its texts that are among `texts`.
    pub fn without(mut self, texts: &HashSet<Digest>) -> Self {
        for prose in self.texts_mut() {
            if texts.contains(&prose.digest) {
                prose.redact();
            }
        }
        self
    }

    /// Writes the entry from its heading to the closing `---`, without a final line break.
    pub fn render(&self) -> String {
        match self {
            Self::Event(_, event) => self.render_with(&fields::encode(event)),
            Self::Note(_, note) => self.render_with(&note.fields()),
        }
    }

    fn render_with(&self, fields: &Fields) -> String {
        let name = fields.value("Event");
        let mut block = format!("## {}\n", title(name));
        push_field(&mut block, "Timestamp", fields.value("Time"));
        push_field(&mut block, "Event", name);
        // What a reader looks for comes first: the place, and then the texts.
        for (key, value) in &fields.0 {
            if matches!(*key, "Stage" | "Unit") {
                push_field(&mut block, key, value);
            }
        }
        let main_lines = if self.is_persons() { PERSONS_LINES } else { DETAILS_LINES };
        main_lines.write(self.prose(), &mut block);
        if let Self::Event(_, event) = self {
            REASONS_LINES.write(event.reasons.as_ref(), &mut block);
            GATE_NOTES_LINES.write(event.gate_notes.as_ref(), &mut block);
        }
        for (key, value) in &fields.0 {
            if !matches!(*key, "Time" | "Event" | "Stage" | "Unit") {
                push_field(&mut block, key, value);
            }
        }
        push_field(&mut block, "Id", &self.id().to_string());
        block + "\n---"
    }

    /// Whether its text is what a person said.
    pub fn is_persons(&self) -> bool {
        match self {
            Self::Event(_, event) => event.evidence.is_some_and(Evidence::is_persons),
            Self::Note(_, note) => note.kind == NoteKind::HumanTurn,
        }
    }

    /// Accepts only what [`Entry::render`] writes.
    pub fn parse(block: &str) -> Result<Self, Malformed> {
        let mut found = RawFields(Vec::new());
        for (key, value) in block.lines().filter_map(field) {
            let canonical_key = if key == "Timestamp" { "Time" } else { key };
            found.0.push((canonical_key, value));
        }
        if found.text("Format").is_none() {
            return Err(Malformed::Broken("git-aidlc didn't write it".into()));
        }
        let format = found.format()?;
        let note_kind = found.text("Event").and_then(NoteKind::from_word);
        let (entry, fields) = match (note_kind, found.prose(TEXT)?) {
            (Some(kind), Some(mut prose)) => {
                TextLines::main_in(&found).read_into(Some(&mut prose), &found)?;
                let note = Note { format, kind, time: found.one("Time")?, writer: found.one("Writer")?, prose };
                let fields = note.fields();
                (Self::Note(fields.digest(), note), fields)
            }
            _ => {
                let (event, fields) = read_event(&found)?;
                (Self::Event(EventId(fields.digest()), Box::new(event)), fields)
            }
        };
        if entry.render_with(&fields) != block {
            return Err(Malformed::Broken("it was changed after it was written".into()));
        }
        Ok(entry)
    }
}

/// Decodes the canonical fields, and then gives the event the texts that the entry spells out.
fn read_event(found: &RawFields<'_>) -> Result<(Event, Fields), Malformed> {
    let is_text = |key: &str| ALL_LINES.iter().any(|lines| key == lines.text || key == lines.salt);
    let canonical = found.0.iter().filter(|(key, _)| *key != "Id" && !is_text(key));
    let (mut event, fields) = decode(&RawFields(canonical.copied().collect()))?;
    TextLines::main_in(found).read_into(event.prose.as_mut(), found)?;
    REASONS_LINES.read_into(event.reasons.as_mut(), found)?;
    GATE_NOTES_LINES.read_into(event.gate_notes.as_mut(), found)?;
    Ok((event, fields))
}

/// Turns `GATE_APPROVED` into "Gate Approved".
fn title(event_name: &str) -> String {
    event_name.split('_').map(|word| text::capitalized(word.to_lowercase())).join(" ")
}

fn push_field(block: &mut String, key: &str, value: &str) {
    let separator = if value.is_empty() { "**:" } else { "**: " };
    block.extend(["**", key, separator, value, "\n"]);
}
