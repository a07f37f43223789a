//! Finds an audit entry that was changed, removed, reordered or put anywhere but at the end.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::enforce::per_tree::JudgedTree;
use crate::error::Result;
use crate::foreign::logs;
use crate::format::Entry;
use crate::format::ledger::{Filed, Ledger};
use crate::git::{Change, Repo};
use crate::model::digest::Digest;
use crate::model::documents::{Problem, foreign_audit};
use crate::model::engine::{History, Ignored, fold};
use crate::model::finding::{Finding, Rule};
use crate::model::names::RecordPath;
use crate::model::remedy::{Hint, Remedy};
use crate::model::text;
use crate::model::workflow::Route;

/// Reports each record that was removed, and the first loss in each audit file.
pub fn check(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let mut findings: Vec<_> = tree.removed_records.iter().map(record_removed).collect();
    for compared in &tree.compared_records {
        let redacted = compared.present.redacted();
        for (path, required) in &compared.required.0 {
            let loss = match compared.present.0.get(path) {
                Some(present) => first_loss(required, present, &redacted),
                None if required.is_empty() => None,
                None => Some(to_repair("the audit file was deleted")),
            };
            findings.extend(loss.map(|finding| finding.in_file(path)));
        }
    }
    Ok(findings)
}

fn to_repair(message: impl Into<String>) -> Finding {
    Finding::new(Rule::AuditAppendOnly, message, Remedy::Repair)
}

fn record_removed(record: &RecordPath) -> Finding {
    let remedy = Remedy::WaiveRemoval(record.clone());
    let message = "the record was removed, which takes a waiver";
    Finding::new(Rule::AuditAppendOnly, message, remedy).with_hint(Hint::RepairRestoresRecord).in_file(record)
}

fn first_loss(required: &[Filed], present: &[Filed], redacted: &HashSet<Digest>) -> Option<Finding> {
    // An entry that stands twice is taken to be where it stands first.
    let mut positions = HashMap::with_capacity(present.len());
    for (position, filed) in present.iter().enumerate() {
        positions.entry(filed.identity()).or_insert(position);
    }
    for (position, entry) in required.iter().enumerate() {
        let what = match positions.get(&entry.identity()) {
            None => "was changed or removed",
            Some(found) if *found != position => "is no longer in its place; entries are only added at the end",
            Some(_) if has_lost_text(entry, &present[position], redacted) => "lost its text without a redaction",
            Some(_) => continue,
        };
        let line = present.get(position).or(present.last()).map_or(1, |filed| filed.line);
        return Some(to_repair(format!("the entry \"{}\" {what}", title(entry))).on_line(line));
    }
    None
}

fn title(filed: &Filed) -> String {
    let heading = filed.text.lines().next().unwrap_or_default();
    text::shortened(heading.trim_start_matches("## "), 60).into_owned()
}

fn has_lost_text(required: &Filed, present: &Filed, redacted: &HashSet<Digest>) -> bool {
    present.missing_texts().difference(&required.missing_texts()).any(|text| !redacted.contains(text))
}

/// Every entry that a record's audit files have held since the base, in the order first seen.
#[derive(Default)]
pub struct EntriesEverHeld {
    ledger: Ledger,
    /// The path and the identity of each entry in the ledger.
    seen: HashSet<(String, Digest)>,
    /// The identities of the base's entries.
    settled: HashSet<Digest>,
}

impl EntriesEverHeld {
    pub fn new(base: &Ledger) -> Self {
        let mut held = Self { settled: base.iter().map(|(_, filed)| filed.identity()).collect(), ..Self::default() };
        held.add_all(base);
        held
    }

    pub fn add(&mut self, path: &str, filed: &Filed) {
        if self.seen.insert((path.into(), filed.identity())) {
            self.ledger.0.entry(path.into()).or_default().push(filed.clone());
        }
    }

    pub fn add_all(&mut self, ledger: &Ledger) {
        for (path, filed) in ledger.iter() {
            self.add(path, filed);
        }
    }

    pub fn history(&self) -> History {
        self.ledger.history()
    }

    /// What must still be there: all that is settled, and of the rest whatever breaks no rule itself.
    pub fn required(mut self, record: &RecordPath, history: &History, route: Option<&Arc<Route>>) -> Ledger {
        let ignored = match route {
            Some(route) => fold(Arc::clone(route), history).ignored,
            None => HashMap::new(),
        };
        // A faulty event may be taken out again, unless a later one has been built on it.
        let heads = history.heads();
        let must_stay = |id| matches!(ignored.get(&id), None | Some(Ignored::Overruled)) || !heads.contains(&id);
        let staying = history.iter().filter(|(id, _)| must_stay(*id));
        let named_notes: HashSet<_> = staying.flat_map(|(_, event)| &event.notes).collect();
        for (path, entries) in &mut self.ledger.0 {
            let owner = record.audit_owner(path).map(|(owner, _)| owner);
            entries.retain(|filed| {
                let is_sound = match &filed.entry {
                    Err(_) => false,
                    Ok(entry) if owner.as_ref() != Some(entry.writer()) => false,
                    Ok(Entry::Event(id, _)) => must_stay(*id),
                    Ok(Entry::Note(id, _)) => named_notes.contains(id),
                };
                is_sound || self.settled.contains(&filed.identity())
            });
        }
        self.ledger
    }
}

/// Another tool's audit file, to which something other than adding at the end has happened.
pub struct RewrittenForeignAudit {
    path: String,
    old: String,
    new: String,
    /// The texts of the files that were written beside it, to which entries may have moved.
    elsewhere: Vec<String>,
}

impl RewrittenForeignAudit {
    /// There is none where `change`, which is one of `all`, is to any other file or only adds.
    pub fn read(repo: &Repo, change: &Change, all: &[Change]) -> Result<Option<Self>> {
        if change.old.is_none() || !foreign_audit::is_audit_path(&change.path) {
            return Ok(None);
        }
        let old = logs::read(repo, &change.path, change.old)?;
        let new = logs::read(repo, &change.path, change.new)?;
        if foreign_audit::merely_extends(old.as_bytes(), new.as_bytes()) {
            return Ok(None);
        }
        let elsewhere = logs::written_beside(repo, &change.path, all)?;
        Ok(Some(Self { path: change.path.clone(), old, new, elsewhere }))
    }

    fn first_of(&self, problems: &[Problem]) -> Option<Finding> {
        let (first, others) = problems.split_first()?;
        let mut message = first.message.clone();
        if !others.is_empty() {
            message += &format!(" (and {} more)", others.len());
        }
        Some(to_repair(message).in_file(&self.path).on_line(first.line))
    }
}

pub fn check_foreign_losses(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for audit in &tree.foreign_audits {
        if !foreign_audit::compare(&audit.old, &audit.new).lost.is_empty() {
            let lost = foreign_audit::lost(&audit.old, &audit.new, &audit.elsewhere);
            let problems: Vec<_> = lost.iter().map(|entry| entry.problem("was changed or removed")).collect();
            findings.extend(audit.first_of(&problems));
        }
    }
    Ok(findings)
}

/// Another tool's entry that is only misplaced has lost nothing, so it gets a warning.
pub fn check_foreign_order(tree: &JudgedTree<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for audit in &tree.foreign_audits {
        findings.extend(audit.first_of(&foreign_audit::compare(&audit.old, &audit.new).misplaced));
    }
    Ok(findings)
}
