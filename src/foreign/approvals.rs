//! Approvals that an audit log records with no sign of a person.

use super::discover::RecordLayout;
use super::{Files, Quote, RecordSite, fields};
use crate::model::documents::foreign_audit::{self, ForeignEntry};
use crate::model::documents::pattern;

/// A record may have several logs, so each entry keeps the path of its own.
struct LoggedEntry<'a> {
    path: &'a str,
    entry: ForeignEntry<'a>,
}

pub fn without_turn(site: &RecordSite, files: &Files) -> Vec<Quote> {
    let mut entries = Vec::new();
    for (path, log) in files {
        if site.is_log(path) {
            entries.extend(foreign_audit::entries(log).into_iter().map(|entry| LoggedEntry { path, entry }));
        }
    }
    match site.layout {
        RecordLayout::V1 => in_freehand_log(&entries),
        RecordLayout::V2 => in_shards(entries),
        RecordLayout::Spec => Vec::new(),
    }
}

/// Returns the value of `**key**:` in an entry that a program wrote.
fn field<'a>(entry: &ForeignEntry<'a>, key: &str) -> Option<&'a str> {
    entry.content.iter().find_map(|line| Some(line.strip_prefix("**")?.strip_prefix(key)?.strip_prefix("**:")?.trim()))
}

/// This follows v2's own rule, that each turn buys one decision.
fn in_shards(mut entries: Vec<LoggedEntry>) -> Vec<Quote> {
    entries.sort_by_cached_key(|logged| field(&logged.entry, "Timestamp"));
    let mut has_turn = false;
    let mut found = Vec::new();
    for LoggedEntry { path, entry } in &entries {
        match field(entry, "Event") {
            Some("HUMAN_TURN") => has_turn = true,
            Some("GATE_APPROVED") if !has_turn => {
                let stage = field(entry, "Stage").unwrap_or("a stage");
                let message = format!("{stage} was approved with no human turn since the decision before");
                found.push(Quote::of_text(path, entry.line, entry.heading(), message));
            }
            Some("GATE_APPROVED" | "GATE_REJECTED" | "QUESTION_ANSWERED" | "SUMMARY_CONFIRMATION_RECORDED") => {
                has_turn = false
            }
            _ => {}
        }
    }
    found
}

/// An approval and the words that gave it are often logged as two entries, one after the other.
fn in_freehand_log(entries: &[LoggedEntry]) -> Vec<Quote> {
    let mut has_turn = false;
    let mut found = Vec::new();
    for LoggedEntry { path, entry } in entries {
        let quotes_person = entry.content.iter().any(|line| quotes_person(line));
        let approval = approval_in(entry);
        if let Some(line) = approval
            && !quotes_person
            && !has_turn
        {
            let message = "this entry records an approval, but no words of a person";
            found.push(Quote::of_text(path, entry.line, line, message));
        }
        has_turn = quotes_person && approval.is_none();
    }
    found
}

fn quotes_person(line: &str) -> bool {
    const PEOPLE: [&str; 10] =
        ["user", "human", "owner", "ユーザ", "用户", "사용자", "usuário", "usuario", "utilisateur", "польз"];
    let nothing =
        pattern!(r#"(?i)^[\s"(\[_*]*(?:n/?a\b|none\b|no (?:user|input|new)|auto|system|なし|없음|无|[-—]+\W*$)"#);
    if line.starts_with('>') {
        return true;
    }
    if line.starts_with('#') {
        return false;
    }
    let Some(field) = fields::split(line) else { return false };
    let names_person = PEOPLE.iter().any(|who| field.key.contains(who));
    // "User Stories" and "User Email" name a person, but hold nothing that the person said.
    let is_other_matter = field.key.contains("stor") || field.key.contains("mail");
    names_person && !is_other_matter && !nothing.is_match(field.value)
}

/// Returns the heading or the status line, where either says that something was approved.
fn approval_in<'a>(entry: &ForeignEntry<'a>) -> Option<&'a str> {
    let statuses = entry.content.iter().filter(|line| line.trim_start_matches(['-', ' ']).starts_with("**Status"));
    entry.content.iter().take(1).chain(statuses).copied().find(|line| {
        let line = line.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| line.contains(word));
        says(&["approved", "承認済", "已批准", "승인 완료"]) && !says(&["not ", "unapproved", "awaiting", "pending"])
    })
}
