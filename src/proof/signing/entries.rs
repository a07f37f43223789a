//! The audit entries that a signature comes to cover, read from the tree that will be committed.

use std::collections::{HashMap, HashSet};

use chrono::Utc;

use super::Earlier;
use crate::format::{Entry, Note};
use crate::model::approvers::{Approvers, Person};
use crate::model::digest::Digest;
use crate::model::engine::Event;
use crate::proof::signature;
use crate::proof::verify::Proposal;
use crate::proof::verify::record_change::RecordChange;

pub enum Unseen {
    Note(Note),
    Event {
        event: Box<Event>,
        /// It has no effect on the state.
        is_void: bool,
        /// None where it carries no signature.
        signer: Option<Signer>,
    },
}

pub enum Signer {
    Approver(Person),
    Stranger {
        fingerprint: String,
    },
    /// The signature doesn't match its event.
    Nobody,
}

/// Each event comes after the notes that it names.
pub(super) fn unseen(proposal: &Proposal<'_>, earlier: &Earlier, approvers: &Approvers) -> Vec<Unseen> {
    let is_seen = |id| matches!(earlier, Earlier::Signed(since) if since.events.contains(&id));
    let mut unseen = Vec::new();
    for record in &proposal.records {
        let mut notes = added_notes(record);
        for (id, event) in record.added() {
            let named: Vec<_> = event.notes.iter().filter_map(|note| notes.remove(note)).collect();
            if is_seen(id) {
                continue;
            }
            unseen.extend(named.into_iter().cloned().map(Unseen::Note));
            let signer = signer(event, approvers);
            unseen.push(Unseen::Event {
                event: Box::new(event.clone()),
                is_void: record.void.contains_key(&id),
                signer,
            });
        }
        // No new event names these, but they would merge all the same.
        let unnamed = record.ledger.entries().filter_map(|entry| notes.remove(&entry.id()));
        unseen.extend(unnamed.cloned().map(Unseen::Note));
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
    let Some(signed) = signature::check(event) else { return Some(Signer::Nobody) };
    Some(match approvers.owner(&signed.key, Utc::now()) {
        Some(person) => Signer::Approver(person),
        None => Signer::Stranger { fingerprint: signed.key.fingerprint(Default::default()).to_string() },
    })
}
