//! Takes text out of the audit without breaking a link or a signature.

use std::collections::BTreeSet;

use super::prepared::Prepared;
use super::{Draft, Intent, Workspace, load};
use crate::digest::Digest;
use crate::engine::Action;
use crate::error::{Error, Result};
use crate::record::audit::AuditFile;
use crate::record::ledger::Ledger;
use crate::record::{Entry, RecordPath};
use crate::repo::{File, Repo};

/// Which entries lose their text.
pub enum Target {
    /// By the start of their ids, as `log` shows them.
    Entries(Vec<String>),
    Containing(String),
}

/// The draft, and the entries that it affects.
pub fn prepare(workspace: &Workspace, record: &RecordPath, target: &Target) -> Result<(Draft, Vec<Entry>)> {
    let ledger = load::ledger(workspace.committed(), record)?;
    let chosen = choose(&ledger, target)?;
    let entries = || ledger.iter().filter_map(|(_, filed)| filed.entry.as_ref().ok());
    // A rejection repeats the turn that it came from.
    let words: Vec<_> = entries()
        .filter(|entry| chosen.contains(&entry.id()))
        .filter_map(|entry| entry.prose()?.body.as_ref())
        .collect();
    let repeats = |entry: &Entry| {
        entry
            .prose()
            .is_some_and(|prose| words.iter().any(|body| body.text.len() >= 16 && prose.text().contains(&body.text)))
    };
    let affected: Vec<_> = entries()
        .filter(|entry| entry.prose().is_some() && (chosen.contains(&entry.id()) || repeats(entry)))
        .cloned()
        .collect();
    let lost = chosen.iter().filter(|id| entries().all(|entry| entry.id() != **id)).copied();
    let texts: BTreeSet<_> = affected.iter().filter_map(|entry| Some(entry.prose()?.digest)).chain(lost).collect();
    if texts.is_empty() {
        return Err(Error::refused("no entry with such text is in the audit")
            .help("`git aidlc log` shows the entries and their ids"));
    }
    let mut draft = Draft::new(Action::Redact { texts: texts.iter().copied().collect() });
    for (path, file) in &ledger.0 {
        let redacted = |entry: &Entry| {
            entry.prose().is_some_and(|prose| texts.contains(&prose.digest)).then(|| entry.clone().redacted().render())
        };
        let blocks: Vec<_> =
            file.iter().map(|filed| (filed.entry.as_ref().ok().and_then(redacted), &filed.text)).collect();
        if blocks.iter().any(|(redacted, _)| redacted.is_some()) {
            let file = AuditFile::of_blocks(blocks.iter().map(|(redacted, text)| redacted.as_ref().unwrap_or(text)));
            draft
                .own_files
                .push((path.clone(), Some(File::plain(workspace.repo.write_blob(file.as_str().as_bytes())?))));
        }
    }
    Ok((draft, affected))
}

fn choose(ledger: &Ledger, target: &Target) -> Result<BTreeSet<Digest>> {
    let entries = || ledger.iter().filter_map(|(_, filed)| filed.entry.as_ref().ok());
    match target {
        Target::Containing(secret) => {
            let holds = |entry: &&Entry| {
                entry.prose().and_then(|prose| prose.body.as_ref()).is_some_and(|body| body.text.contains(secret))
            };
            Ok(entries().filter(holds).map(Entry::id).filter(|_| !secret.is_empty()).collect())
        }
        Target::Entries(names) => {
            let known: BTreeSet<_> = entries()
                .map(Entry::id)
                .chain(ledger.events().flat_map(|(_, event)| event.notes.iter().copied()))
                .collect();
            let find = |name: &String| match known
                .iter()
                .filter(|id| id.to_string().starts_with(name))
                .collect::<Vec<_>>()[..]
            {
                [id] => Ok(*id),
                _ => Err(Error::refused(format!("`{name}` is not the id of exactly one entry"))
                    .help("`git aidlc log` shows the ids")),
            };
            names.iter().map(find).collect()
        }
    }
}

/// The view quotes the description, which may be among what goes.
pub(super) fn description_after(repo: &Repo, prepared: &Prepared, intent: &Intent) -> Result<String> {
    let ledger = load::ledger(repo.snapshot(prepared.tree(repo)?), &intent.record)?;
    Ok(crate::engine::fold(intent.state.route.clone(), &ledger.history()).state.description)
}
