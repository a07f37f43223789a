//! Work that differs from what the latest proof covers.

use std::collections::HashSet;

use super::{Finding, REPAIR, Rule, SIGN};
use crate::digest::Digest;
use crate::names::IntentId;
use crate::record::Entry;
use crate::record::ledger::Ledger;

pub fn since_signature(signer: &str) -> Finding {
    Finding::new(Rule::WorkChanged, format!("the work differs from what {signer} signed"), SIGN)
}

/// Signatures leave the audit files out, so each new entry must be an event of this intent, or be
/// named by one, and no named entry may be missing. `settled` are the identities of the base's entries.
pub fn check_audit(intent: Option<IntentId>, settled: &HashSet<Digest>, ledger: &Ledger) -> Vec<Finding> {
    let named: HashSet<_> = ledger.events().flat_map(|(_, event)| &event.notes).collect();
    let redacted = ledger.redacted();
    let mut present = HashSet::new();
    let mut findings = Vec::new();
    for (path, filed) in ledger.iter() {
        let is_first = present.insert(filed.entry.as_ref().map_or_else(|_| filed.identity(), Entry::id));
        let (flaw, remedy) = match &filed.entry {
            _ if !is_first => ("stands twice in the audit", REPAIR.into()),
            _ if settled.contains(&filed.identity()) => continue,
            Err(_) => ("is not an entry that git-aidlc wrote", REPAIR.into()),
            Ok(Entry::Event(_, event)) if Some(event.intent) != intent => ("belongs to another record", REPAIR.into()),
            Ok(Entry::Note(id, _)) if !named.contains(id) => ("is named by no event", REPAIR.into()),
            Ok(entry) if !filed.missing_texts().is_subset(&redacted) => {
                ("has lost its text without a redaction", format!("git aidlc redact {}", entry.id().short()))
            }
            Ok(_) => continue,
        };
        let message = format!("no signature covers this text, which {flaw}");
        findings.push(Finding::new(Rule::WorkChanged, message, remedy).in_file(path).on_line(filed.line));
    }
    for (path, filed) in ledger.iter().filter(|(_, filed)| !settled.contains(&filed.identity())) {
        let mut notes = filed.event().into_iter().flat_map(|(_, event)| &event.notes);
        if let Some(lost) = notes.find(|id| !present.contains(id) && !redacted.contains(id)) {
            let message =
                "an entry that this event names is gone; `git aidlc repair` restores it if history still has it";
            let remedy = format!("git aidlc redact {}", lost.short());
            findings.push(Finding::new(Rule::AuditAppendOnly, message, remedy).in_file(path).on_line(filed.line));
        }
    }
    findings
}
