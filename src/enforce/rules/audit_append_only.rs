//! An audit entry changed, removed, reordered or put anywhere but the end.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::format::Entry;
use crate::format::ledger::{Filed, Ledger};
use crate::model::digest::Digest;
use crate::model::documents::{Problem, foreign_audit};
use crate::model::engine::{History, Ignored, fold};
use crate::model::finding::{Finding, Rule};
use crate::model::names::RecordPath;
use crate::model::remedy::{Hint, Remedy};
use crate::model::text;
use crate::model::workflow::Route;

/// Every entry that a record's audit files have held since the base, in the order first seen.
#[derive(Default)]
pub struct Past {
    ledger: Ledger,
    seen: HashSet<(String, Digest)>,
    settled: HashSet<Digest>,
}

impl Past {
    pub fn new(base: &Ledger) -> Self {
        let mut past = Self { settled: base.iter().map(|(_, filed)| filed.identity()).collect(), ..Self::default() };
        base.iter().for_each(|(path, filed)| past.add(path, filed));
        past
    }

    pub fn add(&mut self, path: &str, filed: &Filed) {
        if self.seen.insert((path.into(), filed.identity())) {
            self.ledger.0.entry(path.into()).or_default().push(filed.clone());
        }
    }

    pub fn history(&self) -> History {
        self.ledger.history()
    }

    /// What must still be there: all that is settled, and of the rest whatever breaks no rule itself.
    pub fn required(mut self, record: &RecordPath, history: &History, route: Option<&Arc<Route>>) -> Ledger {
        let ignored = route.map(|route| fold(Arc::clone(route), history).ignored).unwrap_or_default();
        let heads = history.heads();
        let stands = |id| matches!(ignored.get(&id), None | Some(Ignored::Overruled)) || !heads.contains(&id);
        let named: HashSet<_> =
            history.iter().filter(|(id, _)| stands(*id)).flat_map(|(_, event)| &event.notes).collect();
        for (path, entries) in &mut self.ledger.0 {
            let is_sound = |entry: &Entry| {
                record.audit_owner(path).is_some_and(|(owner, _)| owner == *entry.writer())
                    && match entry {
                        Entry::Event(id, _) => stands(*id),
                        Entry::Note(id, _) => named.contains(id),
                    }
            };
            entries
                .retain(|filed| self.settled.contains(&filed.identity()) || filed.entry.as_ref().is_ok_and(is_sound));
        }
        self.ledger
    }
}

fn title(filed: &Filed) -> String {
    text::shortened(filed.text.lines().next().unwrap_or_default().trim_start_matches("## "), 60).into_owned()
}

fn has_lost_text(owed: &Filed, now: &Filed, redacted: &HashSet<Digest>) -> bool {
    now.missing_texts().difference(&owed.missing_texts()).any(|text| !redacted.contains(text))
}

/// At most one finding for each file.
pub fn check(required: &Ledger, now: &Ledger) -> Vec<Finding> {
    let redacted = now.redacted();
    let check_file = |(path, required): (&String, &Vec<Filed>)| {
        let finding = |message: String| Finding::new(Rule::AuditAppendOnly, message, Remedy::Repair).in_file(path);
        let Some(entries) = now.0.get(path) else {
            return (!required.is_empty()).then(|| finding("the audit file was deleted".into()));
        };
        let positions: HashMap<_, _> =
            entries.iter().enumerate().rev().map(|(position, filed)| (filed.identity(), position)).collect();
        required.iter().enumerate().find_map(|(position, owed)| {
            let what = match positions.get(&owed.identity()) {
                None => "was changed or removed",
                Some(found) if *found != position => "is no longer in its place; entries are only added at the end",
                Some(_) if has_lost_text(owed, &entries[position], &redacted) => "lost its text without a redaction",
                Some(_) => return None,
            };
            let line = entries.get(position).or(entries.last()).map_or(1, |filed| filed.line);
            Some(finding(format!("the entry \"{}\" {what}", title(owed))).on_line(line))
        })
    };
    required.0.iter().filter_map(check_file).collect()
}

/// A whole record is gone, and no waiver says so.
pub fn removed(record: &RecordPath) -> Finding {
    let remedy = Remedy::WaiveRemoval(record.clone());
    let message = "the record was removed, which takes a waiver";
    Finding::new(Rule::AuditAppendOnly, message, remedy).with_hint(Hint::RepairRestoresRecord).in_file(record)
}

/// For another tool's audit file: what it lost, and what is only misplaced and so only warns.
pub fn check_foreign(path: &str, old: &str, new: &str, elsewhere: &[String]) -> (Option<Finding>, Option<Finding>) {
    let mut comparison = foreign_audit::compare(old, new);
    if !comparison.lost.is_empty() {
        let lost = foreign_audit::lost(old, new, elsewhere);
        comparison.lost = lost.iter().map(|entry| entry.problem("was changed or removed")).collect();
    }
    let first = |problems: Vec<Problem>| {
        let more = if problems.len() > 1 { format!(" (and {} more)", problems.len() - 1) } else { String::new() };
        let first = problems.into_iter().next()?;
        Some(
            Finding::new(Rule::AuditAppendOnly, first.message + &more, Remedy::Repair)
                .in_file(path)
                .on_line(first.line),
        )
    };
    (first(comparison.lost), first(comparison.misplaced))
}
