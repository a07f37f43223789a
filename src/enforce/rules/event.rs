//! Finds a malformed, illegal or unlinked event, and trailers that disagree with the audit.

use std::collections::HashSet;

use crate::enforce::additions::IgnoredEvent;
use crate::enforce::per_commit::JudgedCommit;
use crate::error::{Error, Result};
use crate::format::{Entry, Malformed, trailers};
use crate::model::engine::{Event, EventId, Ignored};
use crate::model::finding::{Finding, Rule};
use crate::model::remedy::Remedy;
use crate::store::record_files;

/// Finds added blocks that are no entry, and notes that no added event names.
pub fn check_entries(commit: &JudgedCommit<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for additions in commit.additions.values() {
        let named: HashSet<_> = additions.events().flat_map(|(_, event)| &event.notes).collect();
        for (path, filed) in &additions.entries {
            let message = match &filed.entry {
                Err(why) => format!("this entry is not a valid event: {why}"),
                // A note that is redacted or restored comes with a rewrite, and was named long ago.
                Ok(Entry::Note(id, _)) if !named.contains(id) && !additions.rewrites => {
                    "no event names this entry".into()
                }
                Ok(_) => continue,
            };
            findings.push(Finding::new(Rule::Event, message, Remedy::Repair).in_file(path).on_line(filed.line));
        }
    }
    Ok(findings)
}

pub fn check_legality(commit: &JudgedCommit<'_>) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for IgnoredEvent { event, why, path, line } in &commit.ignored_events {
        let message = match why {
            Ignored::Unlinked => format!("\"{}\" follows an event that is missing", event.action),
            Ignored::Illegal(illegal) => format!("\"{}\" is not allowed: {}", event.action, illegal.0),
            // An event that another clone's decision overruled is nobody's fault.
            Ignored::Overruled => continue,
        };
        findings.push(Finding::new(Rule::Event, message, Remedy::Repair).in_file(path).on_line(*line));
    }
    Ok(findings)
}

/// The event that a message claims must be one that the audit holds.
pub fn check_trailers(commit: &JudgedCommit<'_>) -> Result<Vec<Finding>> {
    let why = match trailers::event(commit.message) {
        None => return Ok(Vec::new()),
        Some(Err(Malformed::NewerFormat(format))) => return Err(Error::newer_format("a commit", format)),
        Some(Err(malformed)) => malformed.to_string(),
        Some(Ok((id, claimed))) if is_in_audit(commit, id, &claimed)? => return Ok(Vec::new()),
        Some(Ok(_)) => "the audit doesn't hold it".into(),
    };
    let message =
        format!("the commit's trailers claim an event, but {why}; only git-aidlc records events, so leave them out");
    Ok(vec![Finding::new(Rule::Event, message, Remedy::ShowStatus)])
}

fn is_in_audit(commit: &JudgedCommit<'_>, id: EventId, claimed: &Event) -> Result<bool> {
    let is_claimed = |(other, filed): (EventId, &Event)| other == id && filed.seal == claimed.seal;
    for additions in commit.records.iter().filter_map(|record| commit.additions.get(*record)) {
        if additions.events().any(is_claimed) {
            return Ok(true);
        }
    }
    // An amended commit keeps its message, though its entry is then already there.
    for record in &commit.records {
        if record_files::ledger(commit.diff.after(), record)?.events().any(is_claimed) {
            return Ok(true);
        }
    }
    Ok(false)
}
