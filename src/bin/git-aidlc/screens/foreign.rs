//! Shows the records that other tools wrote.

use git_aidlc::model::text;
use git_aidlc::ops::inspect::{Quote, Record};

use super::out;

const MOST_SHOWN: usize = 10;

pub fn import_command(root: &str) -> String {
    format!("git aidlc import {}", text::shell_word(root))
}

pub fn heading(record: &Record) {
    let origin = format!(" ({}; read from files, unproven)", record.reading.written_by);
    out::row(&[(out::BOLD, &text::printable(&record.root)), (out::DIM, &origin)]);
    out::field("Stage", &record.reading.stage);
    if !record.reading.stages_done.is_empty() {
        out::field("Done", text::listed(&record.reading.stages_done));
    }
    if !record.plans.is_empty() {
        let done: usize = record.plans.iter().map(|plan| plan.boxes.done).sum();
        let total: usize = record.plans.iter().map(|plan| plan.boxes.total).sum();
        out::field("Plans", format!("{done}/{total} boxes ticked in {}", text::counted(record.plans.len(), "plan")));
    }
    if record.unanswered > 0 {
        out::field("Questions", format!("{} unanswered", record.unanswered));
    }
    quotes("Ambiguous", &record.reading.ambiguities);
}

/// Shows a title, and the first few of the items.
pub fn list<T>(title: &str, items: &[T], word: impl Fn(&T) -> String) {
    if items.is_empty() {
        return;
    }
    out::row(&[(out::NOTICE, &format!("{title} ({})", items.len()))]);
    for item in items.iter().take(MOST_SHOWN) {
        out::line(format!("  {}", word(item)));
    }
    if items.len() > MOST_SHOWN {
        let left = items.len() - MOST_SHOWN;
        out::row(&[(out::DIM, &format!("  and {left} more; `git aidlc inspect --json` has them all"))]);
    }
}

pub fn quotes(title: &str, quotes: &[Quote]) {
    list(title, quotes, word_quote);
}

fn word_quote(quote: &Quote) -> String {
    let place = match quote.line {
        Some(line) => format!("{}:{line}", quote.path),
        None => quote.path.clone(),
    };
    let remark = text::printable(&format!("{place}: {}", quote.message));
    match &quote.text {
        Some(quoted) => format!("{remark}\n    | {}", text::printable(quoted)),
        None => remark,
    }
}
