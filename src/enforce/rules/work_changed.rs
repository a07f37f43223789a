//! Work that differs from what the latest proof covers.

use std::collections::HashSet;

use crate::model::finding::{Finding, Rule};
use crate::model::remedy::{Hint, Remedy};

use crate::format::Entry;
use crate::format::ledger::Ledger;
use crate::model::digest::Digest;
use crate::model::names::IntentId;

pub fn since_signature(signer: &str) -> Finding {
    Finding::new(Rule::WorkChanged, format!("the work differs from what {signer} signed"), Remedy::Sign)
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
            _ if !is_first => ("stands twice in the audit", Remedy::Repair),
            _ if settled.contains(&filed.identity()) => continue,
            Err(_) => ("is not an entry that git-aidlc wrote", Remedy::Repair),
            Ok(Entry::Event(_, event)) if Some(event.intent) != intent => ("belongs to another record", Remedy::Repair),
            Ok(Entry::Note(id, _)) if !named.contains(id) => ("is named by no event", Remedy::Repair),
            Ok(entry) if !filed.missing_texts().is_subset(&redacted) => {
                ("has lost its text without a redaction", Remedy::Redact { entry: entry.id() })
            }
            Ok(_) => continue,
        };
        let message = format!("no signature covers this text, which {flaw}");
        findings.push(Finding::new(Rule::WorkChanged, message, remedy).in_file(path).on_line(filed.line));
    }
    for (path, filed) in ledger.iter().filter(|(_, filed)| !settled.contains(&filed.identity())) {
        let mut notes = filed.event().into_iter().flat_map(|(_, event)| &event.notes);
        if let Some(lost) = notes.find(|id| !present.contains(id) && !redacted.contains(id)) {
            let message = "an entry that this event names is gone";
            let remedy = Remedy::Redact { entry: *lost };
            findings.push(
                Finding::new(Rule::AuditAppendOnly, message, remedy)
                    .with_hint(Hint::RepairMayRestoreEntry)
                    .in_file(path)
                    .on_line(filed.line),
            );
        }
    }
    findings
}
