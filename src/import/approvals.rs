//! Approvals that an audit log records with no sign of a person.

use super::discover::Layout;
use super::{Files, Quote, Site, fields};
use crate::documents::foreign_audit::{self, Entry};
use crate::documents::pattern;

pub fn without_turn(site: &Site, files: &Files) -> Vec<Quote> {
    let logs = files.iter().filter(|(path, _)| site.is_log(path));
    let entries =
        logs.flat_map(|(path, log)| foreign_audit::entries(log).1.into_iter().map(move |entry| (&**path, entry)));
    match site.layout {
        Layout::V1 => in_freehand_log(&entries.collect::<Vec<_>>()),
        Layout::V2 => in_shards(entries.collect()),
        Layout::Spec => Vec::new(),
    }
}

/// The value of `**key**:` in an entry that a program wrote.
fn field<'a>(entry: &Entry<'a>, key: &str) -> Option<&'a str> {
    entry.content.iter().find_map(|line| Some(line.strip_prefix("**")?.strip_prefix(key)?.strip_prefix("**:")?.trim()))
}

/// v2's own rule: each turn buys one decision.
fn in_shards(mut entries: Vec<(&str, Entry)>) -> Vec<Quote> {
    entries.sort_by_cached_key(|(_, entry)| field(entry, "Timestamp"));
    let (mut has_turn, mut found) = (false, Vec::new());
    for (path, entry) in &entries {
        match field(entry, "Event") {
            Some("HUMAN_TURN") => has_turn = true,
            Some("GATE_APPROVED") if !has_turn => {
                let stage = field(entry, "Stage").unwrap_or("a stage");
                let message = format!("{stage} was approved with no human turn since the decision before");
                found.push(Quote::of_text(path, entry.line, entry.content[0], message));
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
fn in_freehand_log(entries: &[(&str, Entry)]) -> Vec<Quote> {
    let (mut has_turn, mut found) = (false, Vec::new());
    for (path, entry) in entries {
        let (quotes_person, approval) = (entry.content.iter().any(|line| quotes_person(line)), approval_in(entry));
        if let Some(line) = approval.filter(|_| !quotes_person && !has_turn) {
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
    let is_said = |(key, value): (String, &str)| {
        PEOPLE.iter().any(|who| key.contains(who))
            && !key.contains("stor")
            && !key.contains("mail")
            && !nothing.is_match(value)
    };
    line.starts_with('>') || (!line.starts_with('#') && fields::split(line).is_some_and(is_said))
}

/// The heading or the status line, where either says that something was approved.
fn approval_in<'a>(entry: &Entry<'a>) -> Option<&'a str> {
    let statuses = entry.content.iter().filter(|line| line.trim_start_matches(['-', ' ']).starts_with("**Status"));
    entry.content.iter().take(1).chain(statuses).copied().find(|line| {
        let line = line.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|word| line.contains(word));
        says(&["approved", "承認済", "已批准", "승인 완료"]) && !says(&["not ", "unapproved", "awaiting", "pending"])
    })
}
