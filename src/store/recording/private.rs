//! The texts that stay in this clone, while the record has at most their digests.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::{Context, Result};
use crate::git::{Repo, disk};
use crate::model::digest::Digest;
use crate::model::engine::{Body, Content, History, Prose, fold};
use crate::model::names::RecordPath;
use crate::store::{Intent, Workspace};

/// Prompts far outnumber the rest and only `log` needs them, so they have a file of their own.
const PROMPTS: &str = "private-prompts.jsonl";
pub const WORDS: &str = "private-words.jsonl";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Prompt,
    /// A request, feedback, a reason or the words of a decision.
    Words,
    Rule,
    Answer {
        question: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PrivateText {
    pub record: RecordPath,
    pub kind: Kind,
    pub body: Body,
}

/// One store serves all the working trees of a clone, and outlives each of them.
pub struct PrivateTexts<'a>(pub &'a Repo);

impl PrivateTexts<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.0.common_dir().join("aidlc").join(name)
    }

    fn lock(&self) -> Result<fs_err::File> {
        disk::lock(&self.path("private.lock"))
    }

    /// The oldest comes first. A line that a crash cut short is passed over.
    fn read(&self, name: &str) -> Result<Vec<PrivateText>> {
        let content = disk::read(&self.path(name))?.unwrap_or_default();
        Ok(content.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    /// All but the prompts. There are none unless policy has said `prompts: digest`.
    pub fn words(&self) -> Result<Vec<PrivateText>> {
        self.read(WORDS)
    }

    pub fn all(&self) -> Result<Vec<PrivateText>> {
        Ok([self.read(PROMPTS)?, self.words()?].concat())
    }

    pub fn keep(&self, texts: &[PrivateText]) -> Result<()> {
        if texts.is_empty() {
            return Ok(());
        }
        let _lock = self.lock()?;
        for text in texts {
            let name = if text.kind == Kind::Prompt { PROMPTS } else { WORDS };
            disk::append(&self.path(name), line(text)?.as_bytes())?;
        }
        Ok(())
    }

    pub fn forget(&self, digests: &HashSet<Digest>) -> Result<()> {
        let _lock = self.lock()?;
        for name in [PROMPTS, WORDS] {
            let mut texts = self.read(name)?;
            let before = texts.len();
            texts.retain(|text| !digests.contains(&text.body.digest()));
            if texts.len() < before {
                disk::replace(&self.path(name), texts.iter().map(line).collect::<Result<String>>()?.as_bytes())?;
            }
        }
        Ok(())
    }
}

fn line(text: &PrivateText) -> Result<String> {
    Ok(format!("\n{}", serde_json::to_string(text).could_not("keep a private text")?))
}

/// Private texts by their digests.
pub struct Lookup(HashMap<Digest, Body>);

impl Lookup {
    pub fn of(texts: impl IntoIterator<Item = PrivateText>) -> Self {
        Self(texts.into_iter().map(|text| (text.body.digest(), text.body)).collect())
    }

    /// Puts the text in place if it is private and this clone has it, and says whether it did.
    pub fn reveal(&self, prose: &mut Prose) -> bool {
        match self.0.get(&prose.digest) {
            Some(body) if prose.content == Content::Private => {
                prose.content = Content::Written(body.clone());
                true
            }
            _ => false,
        }
    }
}

impl Workspace {
    /// The intent with the request and the feedback that policy has kept in this clone. It is for
    /// briefing the agent here: an event recorded on it would put those words into the views.
    pub fn with_private_words(&self, intent: &Intent) -> Result<Intent> {
        let mut texts = PrivateTexts(&self.repo).words()?;
        texts.retain(|text| text.record == intent.record);
        if texts.is_empty() {
            return Ok(intent.clone());
        }
        let lookup = Lookup::of(texts);
        let history = self.read_history(&self.repo.commit(intent.commit)?, &intent.record)?.history;
        let mut events = history.into_events();
        for prose in events.iter_mut().flat_map(|(_, event)| event.texts_mut()) {
            lookup.reveal(prose);
        }
        let state = fold(intent.state.route.clone(), &History::new(events)).state;
        Ok(Intent { state, ..intent.clone() })
    }
}
