//! A record's audit files, read as entries.

use std::collections::{BTreeMap, HashSet};

use derive_more::Display;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

use super::Malformed;
use super::audit::{AuditFile, Block};
use super::entry::{self, Entry};
use crate::error::{Error, Result};
use crate::model::digest::Digest;
use crate::model::engine::{Action, Content, Event, EventId, History, Prose};
use crate::model::names::ObjectId;

/// One block of an audit file, and what it turned out to be.
#[derive(Debug, Clone)]
pub struct Filed {
    pub line: usize,
    pub text: String,
    pub entry: Result<Entry, String>,
}

impl Filed {
    /// Only a newer format is an error: nothing can be said about what it holds.
    pub fn read(path: &str, block: Block<'_>) -> Result<Self> {
        Ok(Self { line: block.line, text: block.text.into(), entry: parse(path, block)? })
    }

    pub fn event(&self) -> Option<(EventId, &Event)> {
        match &self.entry {
            Ok(Entry::Event(id, event)) => Some((*id, event)),
            _ => None,
        }
    }

    /// Returns a digest that is the same for an entry and its redacted form, and for nothing else.
    pub fn identity(&self) -> Digest {
        let Ok(entry) = &self.entry else { return Digest::of(&self.text) };
        let seal = self.event().and_then(|(_, event)| event.seal.as_ref());
        let signature = seal.map_or("", |seal| &seal.signature);
        Digest::of_parts([entry.id().as_ref(), signature.as_bytes()])
    }

    fn texts(&self) -> impl Iterator<Item = &Prose> {
        self.entry.iter().flat_map(Entry::texts)
    }

    /// The digests of the texts that have been taken out of it. A private text never was in it.
    pub fn missing_texts(&self) -> HashSet<Digest> {
        self.texts().filter(|prose| prose.content == Content::Missing).map(|prose| prose.digest).collect()
    }

    pub fn has_text_among(&self, texts: &HashSet<Digest>) -> bool {
        self.texts().any(|prose| texts.contains(&prose.digest))
    }
}

/// The file of these entries, with the `texts` taken out.
pub fn file_without(entries: &[Filed], texts: &HashSet<Digest>) -> AuditFile {
    AuditFile::of_blocks(entries.iter().map(|filed| match &filed.entry {
        Ok(entry) if filed.has_text_among(texts) => entry.clone().without(texts).render(),
        _ => filed.text.clone(),
    }))
}

fn parse(path: &str, block: Block<'_>) -> Result<Result<Entry, String>> {
    match Entry::parse(block.text) {
        Err(Malformed::NewerFormat(format)) => Err(Error::newer_format(&format!("{path}:{}", block.line), format)),
        parsed => Ok(parsed.map_err(|why| why.to_string())),
    }
}

/// The ledger holds every block of a record's audit files, by the path of its file.
#[derive(Debug, Clone, Default)]
pub struct Ledger(pub BTreeMap<String, Vec<Filed>>);

impl Ledger {
    pub fn read(files: &BTreeMap<String, AuditFile>) -> Result<Self> {
        let mut ledger = Self::default();
        for (path, file) in files {
            let entries = file.blocks().into_iter().map(|block| Filed::read(path, block)).collect::<Result<_>>()?;
            ledger.0.insert(path.clone(), entries);
        }
        Ok(ledger)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Filed)> {
        self.0.iter().flat_map(|(path, entries)| entries.iter().map(move |filed| (path.as_str(), filed)))
    }

    /// Returns the entries that are well formed.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.iter().filter_map(|(_, filed)| filed.entry.as_ref().ok())
    }

    pub fn events(&self) -> impl Iterator<Item = (EventId, &Event)> {
        self.iter().filter_map(|(_, filed)| filed.event())
    }

    pub fn history(&self) -> History {
        History::new(self.events().map(|(id, event)| (id, event.clone())))
    }

    /// The digests of the texts that a decision has redacted.
    pub fn redacted(&self) -> HashSet<Digest> {
        let texts = self.events().filter_map(|(_, event)| match &event.action {
            Action::Redact { texts } if event.evidence.is_some() => Some(texts),
            _ => None,
        });
        texts.flatten().copied().collect()
    }
}

/// Something in an audit file or in trailers that can't be read, and is left out of the state.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    pub place: DamagedPlace,
    pub line: usize,
    pub why: String,
}

#[serde_as]
#[derive(Debug, Clone, PartialEq, Eq, Display, Serialize, Deserialize)]
pub enum DamagedPlace {
    File(String),
    Message(#[serde_as(as = "DisplayFromStr")] ObjectId),
}

/// Reads only the events, which is much quicker than a [`Ledger`] where prompts abound.
pub fn read_events(files: &BTreeMap<String, AuditFile>) -> Result<(History, Vec<Damage>)> {
    let mut events = Vec::new();
    let mut damage = Vec::new();
    for (path, file) in files {
        for block in file.blocks().into_iter().filter(|block| !entry::is_note(block.text)) {
            match parse(path, block)? {
                Ok(Entry::Event(id, event)) => events.push((id, *event)),
                Ok(Entry::Note(..)) => {}
                Err(why) => damage.push(Damage { place: DamagedPlace::File(path.clone()), line: block.line, why }),
            }
        }
    }
    Ok((History::new(events), damage))
}
