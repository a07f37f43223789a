//! The audit entries that a signature comes to cover, read from the tree that will be committed.

use std::collections::{HashMap, HashSet};

use chrono::Utc;

use super::EarlierSignature;
use crate::format::{Entry, Note};
use crate::model::approvers::{Approvers, Person};
use crate::model::digest::Digest;
use crate::model::engine::Event;
use crate::proof::signature;
use crate::proof::verify::Proposal;
use crate::proof::verify::record_change::RecordChange;

/// An audit entry that the signer's key has not signed before.
pub enum UnseenEntry {
    /// A prompt, a question or a compaction.
    Note(Note),
    /// A transition, or a signature.
    Event {
        /// The event itself.
        event: Box<Event>,
        /// Whether it has no effect on the state.
        is_void: bool,
        /// Who signed it, if it carries a signature.
        signer: Option<Signer>,
    },
}

/// Who is behind the signature on an event.
pub enum Signer {
    /// Someone whom the trunk's approvers list.
    Approver(Person),
    /// The signature is sound, but its key is no approver's.
    Stranger {
        /// The key's fingerprint.
        fingerprint: String,
    },
    /// The signature doesn't match its event.
    Nobody,
}

/// Lists the entries that are new to the signer. Each event comes after the notes that it names.
pub(super) fn unseen(proposal: &Proposal<'_>, earlier: &EarlierSignature, approvers: &Approvers) -> Vec<UnseenEntry> {
    let is_seen = |id| matches!(earlier, EarlierSignature::Signed(since) if since.events.contains(&id));
    let mut unseen = Vec::new();
    for record in &proposal.records {
        let mut notes = added_notes(record);
        for (id, event) in record.added() {
            let named: Vec<_> = event.notes.iter().filter_map(|note| notes.remove(note)).collect();
            if is_seen(id) {
                continue;
            }
            unseen.extend(named.into_iter().cloned().map(UnseenEntry::Note));
            let signer = signer(event, approvers);
            unseen.push(UnseenEntry::Event {
                event: Box::new(event.clone()),
                is_void: record.void.contains_key(&id),
                signer,
            });
        }
        // No new event names these, but they would merge all the same.
        let unnamed = record.ledger.entries().filter_map(|entry| notes.remove(&entry.id()));
        unseen.extend(unnamed.cloned().map(UnseenEntry::Note));
    }
    unseen
}

fn added_notes(record: &RecordChange) -> HashMap<Digest, &Note> {
    let settled: HashSet<_> = record.settled.entries().map(Entry::id).collect();
    let added = record.ledger.entries().filter_map(|entry| match entry {
        Entry::Note(id, note) if !settled.contains(id) => Some((*id, note)),
        _ => None,
    });
    added.collect()
}

fn signer(event: &Event, approvers: &Approvers) -> Option<Signer> {
    event.seal.as_ref()?;
    let Some(signature) = signature::check(event) else { return Some(Signer::Nobody) };
    match approvers.owner(&signature.key, Utc::now()) {
        Some(person) => Some(Signer::Approver(person)),
        None => Some(Signer::Stranger { fingerprint: signature.fingerprint() }),
    }
}
