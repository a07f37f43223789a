//! Takes text out of the audit without breaking a link or a signature.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::prepared::Prepared;
use super::{Draft, Intent, Workspace, filed};
use crate::digest::Digest;
use crate::engine;
use crate::engine::Action;
use crate::error::{Error, Result};
use crate::names::RecordPath;
use crate::record::ledger::Ledger;
use crate::record::{Entry, ledger};
use crate::repo::Repo;

/// Which entries lose their text.
pub enum Target {
    /// By the start of their ids, as `log` shows them.
    Entries(Vec<String>),
    Containing(String),
}

/// The draft, and the entries that it affects.
pub fn prepare(workspace: &Workspace, record: &RecordPath, target: &Target) -> Result<(Draft, Vec<Entry>)> {
    let ledger = filed::ledger(workspace.committed(), record)?;
    let chosen = choose(&ledger, target)?;
    let affected = with_repeats(&ledger, &chosen);
    // An entry that is gone altogether is named by its own id.
    let lost = chosen.iter().filter(|id| ledger.entries().all(|entry| entry.id() != **id)).copied();
    let texts: HashSet<_> = affected.iter().filter_map(|entry| Some(entry.prose()?.digest)).chain(lost).collect();
    if texts.is_empty() {
        let error = Error::refused("no entry with such text is in the audit");
        return Err(error.help("`git aidlc log` shows the entries and their ids"));
    }
    let mut draft = Draft::new(Action::Redact { texts: texts.iter().copied().sorted().collect() });
    for (path, entries) in
        ledger.0.iter().filter(|(_, entries)| entries.iter().any(|filed| filed.has_text_among(&texts)))
    {
        let file = workspace.repo.store(ledger::file_without(entries, &texts).as_str())?;
        draft.own_files.push((path.clone(), Some(file)));
    }
    Ok((draft, affected))
}

/// A rejection repeats the turn that it came from.
fn with_repeats(ledger: &Ledger, chosen: &BTreeSet<Digest>) -> Vec<Entry> {
    // Anything shorter, such as "approve", recurs by chance.
    const SHORTEST: usize = 16;
    let is_chosen = |entry: &&Entry| chosen.contains(&entry.id());
    let words: Vec<_> =
        ledger.entries().filter(is_chosen).filter_map(text_of).filter(|words| words.len() >= SHORTEST).collect();
    let repeats = |entry: &Entry| text_of(entry).is_some_and(|text| words.iter().any(|words| text.contains(words)));
    ledger.entries().filter(|entry| entry.prose().is_some() && (is_chosen(entry) || repeats(entry))).cloned().collect()
}

fn text_of(entry: &Entry) -> Option<&str> {
    Some(&entry.prose()?.body.as_ref()?.text)
}

fn choose(ledger: &Ledger, target: &Target) -> Result<BTreeSet<Digest>> {
    match target {
        Target::Containing(secret) => {
            let holds = |entry: &&Entry| !secret.is_empty() && text_of(entry).is_some_and(|text| text.contains(secret));
            Ok(ledger.entries().filter(holds).map(Entry::id).collect())
        }
        Target::Entries(names) => {
            let named = ledger.events().flat_map(|(_, event)| event.notes.iter().copied());
            let known: BTreeSet<_> = ledger.entries().map(Entry::id).chain(named).collect();
            let find = |name: &String| {
                let found = known.iter().copied().filter(|id| id.to_string().starts_with(name)).exactly_one();
                let unclear = |_| Error::refused(format!("`{name}` is not the id of exactly one entry"));
                found.map_err(unclear).map_err(|error| error.help("`git aidlc log` shows the ids"))
            };
            names.iter().map(find).collect()
        }
    }
}

/// The view quotes the description, which may be among what goes.
pub(super) fn description_after(repo: &Repo, prepared: &Prepared, intent: &Intent) -> Result<String> {
    let ledger = filed::ledger(repo.snapshot(prepared.tree(repo)?), &intent.record)?;
    Ok(engine::fold(intent.state.route.clone(), &ledger.history()).state.description)
}
