//! One entry of an audit file, in AI-DLC v2's layout.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::decode::{Found, Malformed, decode};
use super::escape;
use super::fields::{self, Fields};
use crate::digest::Digest;
use crate::engine::{Event, EventId, Evidence, Prose, Time};
use crate::names::{FormatVersion, Writer};

const REDACTED: &str = "[redacted]";
const PERSONS_TEXT: &str = "User Input";
const OTHER_TEXT: &str = "Details";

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
        fields.put("Text", self.prose.digest);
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

    /// The same entry, with the same id, without its text.
    pub fn redacted(mut self) -> Self {
        let prose = match &mut self {
            Self::Event(_, event) => event.prose.as_mut(),
            Self::Note(_, note) => Some(&mut note.prose),
        };
        prose.into_iter().for_each(|prose| prose.body = None);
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
        if let Some(prose) = self.prose() {
            let key = if self.is_persons() { PERSONS_TEXT } else { OTHER_TEXT };
            put(key, &prose.body.as_ref().map_or(REDACTED.into(), |body| escape::to_line(&body.text)));
            prose.body.iter().for_each(|body| put("Salt", &body.salt.simple().to_string()));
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
        let text = all.text(PERSONS_TEXT).or(all.text(OTHER_TEXT)).unwrap_or_default();
        let written = all.maybe("Salt")?.map(|salt| Prose::new(salt, escape::from_line(text)));
        let prose = match (all.maybe("Text")?, written) {
            (Some(digest), Some(prose)) if prose.digest != digest => {
                return Err(Malformed::Broken("its text was changed".into()));
            }
            (digest, written) => digest.map(|digest| written.unwrap_or(Prose { digest, body: None })),
        };
        let (entry, fields) = match (all.one("Event"), prose) {
            (Ok(kind), Some(prose)) => {
                let note = Note { format, kind, time: all.one("Time")?, writer: all.one("Writer")?, prose };
                let fields = note.fields();
                (Self::Note(fields.digest(), note), fields)
            }
            (_, prose) => {
                let canonical = all.0.iter().filter(|(key, _)| ![PERSONS_TEXT, OTHER_TEXT, "Salt", "Id"].contains(key));
                let (event, fields) = decode(&Found(canonical.copied().collect()))?;
                (Self::Event(EventId(fields.digest()), Box::new(Event { prose, ..event })), fields)
            }
        };
        let is_exact = entry.render_with(&fields) == block;
        is_exact.then_some(entry).ok_or_else(|| Malformed::Broken("it was changed after it was written".into()))
    }
}
