//! Finds work that differs from what the latest proof covers.

use std::collections::HashSet;

use crate::enforce::per_tree::{JudgedTree, MergedAudit};
use crate::error::Result;
use crate::format::Entry;
use crate::format::ledger::Filed;
use crate::model::digest::Digest;
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::{Hint, Remedy};

pub fn since_signature(signer: &str) -> Finding {
    Finding::new(Rule::WorkChanged, format!("the work differs from what {signer} signed"), Remedy::Sign)
}

/// Signatures leave the audit files out, so each new entry must be an event of its intent, or be
/// named by one, and no named entry may be missing.
pub fn check_audits(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let Some(merge) = &tree.merge else { return Ok(Vec::new()) };
    Ok(merge.audits.iter().flat_map(check_audit).collect())
}

fn check_audit(audit: &MergedAudit<'_>) -> Vec<Finding> {
    let named: HashSet<_> = audit.ledger.events().flat_map(|(_, event)| event.notes.iter().copied()).collect();
    let redacted = audit.ledger.redacted();
    let mut present = HashSet::new();
    let mut new_entries = Vec::new();
    let mut findings = Vec::new();
    for (path, filed) in audit.ledger.iter() {
        let is_new = !audit.settled.contains(&filed.identity());
        if is_new {
            new_entries.push((path, filed));
        }
        let id = match &filed.entry {
            Ok(entry) => entry.id(),
            Err(_) => filed.identity(),
        };
        let flaw = if !present.insert(id) {
            Some(uncovered("stands twice in the audit", Remedy::Repair))
        } else if is_new {
            check_new_entry(audit, filed, &named, &redacted)
        } else {
            None
        };
        findings.extend(flaw.map(|finding| finding.in_file(path).on_line(filed.line)));
    }
    for (path, filed) in new_entries {
        let Some((_, event)) = filed.event() else { continue };
        if let Some(lost) = event.notes.iter().find(|id| !present.contains(id) && !redacted.contains(id)) {
            let message = "an entry that this event names is gone";
            let finding = Finding::new(Rule::AuditAppendOnly, message, Remedy::Redact { entry: *lost });
            findings.push(finding.with_hint(Hint::RepairMayRestoreEntry).in_file(path).on_line(filed.line));
        }
    }
    findings
}

fn check_new_entry(
    audit: &MergedAudit<'_>,
    filed: &Filed,
    named: &HashSet<Digest>,
    redacted: &HashSet<Digest>,
) -> Option<Finding> {
    match &filed.entry {
        Err(_) => Some(uncovered("is not an entry that git-aidlc wrote", Remedy::Repair)),
        Ok(Entry::Event(_, event)) if Some(event.intent) != audit.intent => {
            Some(uncovered("belongs to another record", Remedy::Repair))
        }
        Ok(Entry::Note(id, _)) if !named.contains(id) => Some(uncovered("is named by no event", Remedy::Repair)),
        Ok(entry) if !filed.missing_texts().is_subset(redacted) => {
            Some(uncovered("has lost its text without a redaction", Remedy::Redact { entry: entry.id() }))
        }
        Ok(_) => None,
    }
}

fn uncovered(flaw: &str, remedy: Remedy) -> Finding {
    Finding::new(Rule::WorkChanged, format!("no signature covers this text, which {flaw}"), remedy)
}
