//! Takes text out of the audit, the learned rules and this clone, without breaking a link or a signature.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::decide::{self, Grounds, PendingEvent, Presence, Response};
use super::{log, memory};
use crate::error::{Error, Result};
use crate::format::Entry;
use crate::format::ledger::{self, Ledger};
use crate::model::digest::Digest;
use crate::model::engine::{Action, Body, Content, Prose, words};
use crate::model::finding::Rule;
use crate::model::names::RecordPath;
use crate::model::remedy::Help;
use crate::store::recording::private::PrivateTexts;
use crate::store::waiting_prompts::Inbox;
use crate::store::{Draft, Intent, Workspace, record_files, registry};

/// Which texts go.
pub enum Selection {
    /// Those of these entries, by the start of their ids as the log shows them.
    Entries(Vec<String>),
    /// Every text that holds this one.
    Containing(String),
}

/// All that is left to do to be rid of a text: decide each of the records, and then [`Redaction::finish`].
pub struct Redaction {
    /// Each record that holds any of the texts takes a decision of its own.
    pub records: Vec<RecordRedaction>,
    /// The texts that only this clone has. Nothing that is committed changes, so they take no decision.
    private: HashSet<Digest>,
}

/// The redaction of one intent's or waiver's audit.
pub struct RecordRedaction {
    /// The ids of the entries that lose a text.
    pub entries: Vec<Digest>,
    record: RecordPath,
    draft: Draft,
}

/// Finds the texts in `intent`, in every waiver that the branch holds, and in this clone. The prompts that wait lose
/// theirs at once, since the commit of a decision would otherwise take them along.
pub fn redact(workspace: &Workspace, intent: Option<&Intent>, selection: &Selection) -> Result<Redaction> {
    let sources = Sources::read(workspace, intent)?;
    let texts = sources.with_repeats(sources.choose(selection)?);
    let private: HashSet<_> = sources.local.iter().map(Body::digest).filter(|digest| texts.contains(digest)).collect();
    let mut records = Vec::new();
    for (record, ledger) in &sources.ledgers {
        records.extend(in_record(workspace, record, ledger, &texts)?);
    }
    if private.is_empty() && records.is_empty() {
        return Err(Error::refused("no entry with such text is in the audit").help(Help::ListEntriesOfAnyIntent));
    }
    Inbox(&workspace.repo).redact(&private)?;
    Ok(Redaction { records, private })
}

impl Redaction {
    /// Removes the texts that only this clone has, and says how many there were. It comes last, so that a redaction
    /// which was refused finds the same texts when it is tried again.
    pub fn finish(&self, workspace: &Workspace) -> Result<usize> {
        PrivateTexts(&workspace.repo).forget(&self.private)?;
        Ok(self.private.len())
    }
}

impl RecordRedaction {
    /// Takes the texts out of this record. `intent` is the one that [`redact`] was given.
    pub fn decide<'a>(
        &self,
        workspace: &'a mut Workspace,
        intent: Option<&'a mut Intent>,
        presence: &Presence,
    ) -> Result<Response<'a, ()>> {
        let draft = self.draft.clone();
        if let Some(intent) = intent
            && intent.record == self.record
        {
            return decide::decide(workspace, intent, draft, presence, ());
        }
        // The record is a waiver's. A turn in chat belongs to an intent, so none can decide this.
        let grounds = match presence {
            Presence::Signer(options) => Grounds::Signature(options.clone()),
            Presence::Person => Grounds::Confirmation,
            Presence::Nobody => {
                let error = Error::refused(format!("only a person can {} in a waiver", draft.action));
                return Err(error.by_rule(Rule::Unproven).help(Help::ConfirmOrSign));
            }
        };
        PendingEvent::in_waiver(workspace, Some(self.record.clone()), draft, ()).proceed(grounds)
    }
}

/// Every place where a text may stand.
struct Sources {
    ledgers: Vec<(RecordPath, Ledger)>,
    /// The prompts that wait, under the ids that `log` gives them.
    waiting: Vec<Entry>,
    local: Vec<Body>,
}

impl Sources {
    fn read(workspace: &Workspace, intent: Option<&Intent>) -> Result<Self> {
        let repo = &workspace.repo;
        let held = registry::records(repo, workspace.head.tree)?.into_iter().map(|(record, _)| record);
        let mut ledgers = Vec::new();
        for record in held.filter(RecordPath::is_waiver) {
            let ledger = record_files::ledger(workspace.committed(), &record)?;
            ledgers.push((record, ledger));
        }
        let mut waiting = Vec::new();
        if let Some(intent) = intent {
            ledgers
                .push((intent.record.clone(), record_files::ledger(repo.snapshot_at(intent.commit)?, &intent.record)?));
            waiting = log::waiting(workspace, intent)?;
        }
        let mut local: Vec<_> = PrivateTexts(repo).all()?.into_iter().map(|text| text.body).collect();
        local.extend(Inbox(repo).all()?.iter().map(|waiting| waiting.body()));
        Ok(Self { ledgers, waiting, local })
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.ledgers.iter().flat_map(|(_, ledger)| ledger.entries()).chain(&self.waiting)
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.entries().flat_map(Entry::texts).filter_map(Prose::body).chain(&self.local)
    }

    /// The digests of the texts. An entry that is gone altogether is named by its own id.
    fn choose(&self, selection: &Selection) -> Result<HashSet<Digest>> {
        let names = match selection {
            Selection::Containing(secret) if secret.is_empty() => return Ok(HashSet::new()),
            Selection::Containing(secret) => {
                return Ok(self.bodies().filter(|body| body.text.contains(secret)).map(Body::digest).collect());
            }
            Selection::Entries(names) => names,
        };
        let named = self.ledgers.iter().flat_map(|(_, ledger)| named_notes(ledger));
        let known: BTreeSet<_> = self.entries().map(Entry::id).chain(named).collect();
        let mut chosen = HashSet::new();
        for name in names {
            let Ok(id) = known.iter().filter(|id| id.to_string().starts_with(name)).exactly_one() else {
                let error = Error::refused(format!("`{name}` is not the id of exactly one entry"));
                return Err(error.help(Help::ListEntries));
            };
            match self.entries().find(|entry| entry.id() == *id) {
                Some(entry) => chosen.extend(entry.texts().iter().map(|prose| prose.digest)),
                None => {
                    chosen.insert(*id);
                }
            }
        }
        Ok(chosen)
    }

    /// A rejection repeats the turn that it came from, and a learned rule the rejection.
    fn with_repeats(&self, mut chosen: HashSet<Digest>) -> HashSet<Digest> {
        let originals: BTreeSet<_> =
            self.bodies().filter(|body| chosen.contains(&body.digest())).map(|body| &body.text).collect();
        let repeats = self.bodies().filter(|body| originals.iter().any(|original| is_repeat(&body.text, original)));
        chosen.extend(repeats.map(Body::digest));
        chosen
    }
}

fn is_repeat(text: &str, original: &str) -> bool {
    // Anything shorter turns up inside other texts by chance.
    const SHORTEST_QUOTE: usize = 16;
    if words::only_agrees(original) {
        return false;
    }
    text == original || (original.len() >= SHORTEST_QUOTE && text.contains(original))
}

fn named_notes(ledger: &Ledger) -> impl Iterator<Item = Digest> {
    ledger.events().flat_map(|(_, event)| event.notes.iter().copied())
}

/// There is nothing to decide if the record has committed none of the `texts`.
fn in_record(
    workspace: &Workspace,
    record: &RecordPath,
    ledger: &Ledger,
    texts: &HashSet<Digest>,
) -> Result<Option<RecordRedaction>> {
    let is_removed = |prose: &&Prose| prose.content != Content::Private && texts.contains(&prose.digest);
    let mut entries: Vec<_> = named_notes(ledger).filter(|id| texts.contains(id)).collect();
    let mut removed: HashSet<_> = entries.iter().copied().collect();
    for entry in ledger.entries().filter(|entry| entry.texts().iter().any(is_removed)) {
        entries.push(entry.id());
        removed.extend(entry.texts().into_iter().filter(is_removed).map(|prose| prose.digest));
    }
    if removed.is_empty() {
        return Ok(None);
    }
    let mut draft = Draft::new(Action::Redact { texts: removed.iter().copied().sorted().collect() });
    for (path, file) in ledger.0.iter().filter(|(_, file)| file.iter().any(|filed| filed.has_text_among(&removed))) {
        let rewritten = workspace.repo.store(ledger::file_without(file, &removed).as_str())?;
        draft.own_files.push((path.clone(), Some(rewritten)));
    }
    let lessons = ledger.events().filter(|(_, event)| event.action == Action::Learn);
    let rules: Vec<_> = lessons.flat_map(|(_, event)| event.texts()).filter(is_removed).map(Prose::text).collect();
    draft.own_files.extend(memory::without_rules(workspace, record, &rules)?);
    Ok(Some(RecordRedaction { record: record.clone(), draft, entries }))
}
