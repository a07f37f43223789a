//! One entry of an audit file, in AI-DLC v2's layout.

use std::collections::HashSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::decode::{Found, Malformed, decode};
use super::escape;
use super::fields::{self, Fields, TEXT};
use crate::model::digest::Digest;
use crate::model::engine::{Content, Event, EventId, Evidence, Prose, Time};
use crate::model::names::{FormatVersion, Writer};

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
    /// Gives `prose` the body that these lines hold, if they hold one.
    fn read_into(self, prose: Option<&mut Prose>, all: &Found<'_>) -> Result<(), Malformed> {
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
        fields.put("Format", self.format).put("Event", self.kind).put("Time", self.time).put("Writer", &self.writer);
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
    name.is_some_and(|name| name.parse::<NoteKind>().is_ok())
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
        self.texts_mut().into_iter().filter(|prose| texts.contains(&prose.digest)).for_each(Prose::redact);
        self
    }

    /// From the heading to the closing `---`, without a final line break.
    pub fn render(&self) -> String {
        match self {
            Self::Event(_, event) => self.render_with(&fields::encode(event)),
            Self::Note(_, note) => self.render_with(&note.fields()),
        }
    }

    fn render_with(&self, fields: &Fields) -> String {
        let value = |key| fields.0.iter().find(|(found, _)| *found == key).map_or("", |(_, value)| value);
        let mut title = value("Event").split('_').map(|word| format!("{}{}", &word[..1], word[1..].to_lowercase()));
        let mut block = format!("## {}\n", title.join(" "));
        let mut put = |key: &str, value: &str| {
            block.extend(["**", key, if value.is_empty() { "**:" } else { "**: " }, value, "\n"])
        };
        put("Timestamp", value("Time"));
        put("Event", value("Event"));
        let (first, rest): (Vec<_>, Vec<_>) = fields.0.iter().partition(|(key, _)| ["Stage", "Unit"].contains(key));
        first.iter().for_each(|(key, value)| put(key, value));
        let mut put_text = |lines: TextLines, prose: Option<&Prose>| {
            let Some(prose) = prose else { return };
            put(lines.text, &escape::to_line(prose.text()));
            if let Some(body) = prose.body() {
                put(lines.salt, &body.salt.simple().to_string());
            }
        };
        put_text(if self.is_persons() { PERSONS_LINES } else { DETAILS_LINES }, self.prose());
        if let Self::Event(_, event) = self {
            put_text(REASONS_LINES, event.reasons.as_ref());
            put_text(GATE_NOTES_LINES, event.gate_notes.as_ref());
        }
        rest.iter().filter(|(key, _)| !["Time", "Event"].contains(key)).for_each(|(key, value)| put(key, value));
        put("Id", &self.id().to_string());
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
        let fields = block.lines().filter_map(field);
        let all = Found(fields.map(|(key, value)| (if key == "Timestamp" { "Time" } else { key }, value)).collect());
        if all.text("Format").is_none() {
            return Err(Malformed::Broken("git-aidlc didn't write it".into()));
        }
        let format = all.format()?;
        let main_lines = if all.text(PERSONS_LINES.text).is_some() { PERSONS_LINES } else { DETAILS_LINES };
        let (entry, fields) = match (all.one("Event"), all.prose(TEXT)?) {
            (Ok(kind), Some(mut prose)) => {
                main_lines.read_into(Some(&mut prose), &all)?;
                let note = Note { format, kind, time: all.one("Time")?, writer: all.one("Writer")?, prose };
                let fields = note.fields();
                (Self::Note(fields.digest(), note), fields)
            }
            _ => {
                let is_text = |key: &str| ALL_LINES.iter().any(|lines| key == lines.text || key == lines.salt);
                let canonical = all.0.iter().filter(|(key, _)| *key != "Id" && !is_text(key));
                let (mut event, fields) = decode(&Found(canonical.copied().collect()))?;
                main_lines.read_into(event.prose.as_mut(), &all)?;
                REASONS_LINES.read_into(event.reasons.as_mut(), &all)?;
                GATE_NOTES_LINES.read_into(event.gate_notes.as_mut(), &all)?;
                (Self::Event(EventId(fields.digest()), Box::new(event)), fields)
            }
        };
        let is_exact = entry.render_with(&fields) == block;
        is_exact.then_some(entry).ok_or_else(|| Malformed::Broken("it was changed after it was written".into()))
    }
}
