//! For a terminal or a CI log. No line starts with the branch's text, where a runner would look for a command.

use anstyle::{AnsiColor, Style};
use git_aidlc::model::finding::Finding;
use git_aidlc::model::names::short_id;
use git_aidlc::model::text::{listed, printable};
use git_aidlc::ops::verify::{DecisionRow, LandingRow, ProofRow, Report, WaiverRow};

use super::remark::location;
use crate::screens::remedies;

const BAD: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const LOUD: Style = AnsiColor::Yellow.on_default().bold();
const NOTE: Style = AnsiColor::Cyan.on_default().bold();
const QUIET: Style = Style::new().dimmed();

/// How one kind of finding is introduced.
#[derive(Clone, Copy)]
struct Badge {
    word: &'static str,
    style: Style,
}

const ERROR_BADGE: Badge = Badge { word: "error", style: BAD };
const WARNING_BADGE: Badge = Badge { word: "warning", style: LOUD };
const NOTE_BADGE: Badge = Badge { word: "note", style: NOTE };

pub fn render(report: &Report) -> String {
    let failure = if report.report_only { WARNING_BADGE } else { ERROR_BADGE };
    let mut blocks = vec![history(report)];
    for note in &report.notes {
        blocks.push(heading(NOTE_BADGE, note));
    }
    for finding in &report.findings {
        blocks.push(format!(
            "{}  fix: {}\n",
            heading(failure, finding),
            printable(&remedies::command(&finding.remedy))
        ));
    }
    blocks.push(report.waivers.iter().map(waiver).collect());

    let proofs: String = report.proofs.iter().map(proof).collect();
    let style = if report.ok { GOOD } else { failure.style };
    blocks.push(format!("{proofs}{style}{}{style:#}\n", report.verdict()));

    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// A report on merged work lists its landings in place of the decisions.
fn history(report: &Report) -> String {
    if report.landings.is_empty() {
        report.decisions.iter().map(decision).collect()
    } else {
        report.landings.iter().map(landing).collect()
    }
}

fn heading(Badge { word, style }: Badge, finding: &Finding) -> String {
    let first_line = format!("{style}{word}[{}]{style:#}: {}\n", finding.rule, printable(&remedies::message(finding)));
    match location(finding) {
        Some(location) => format!("{first_line}  {QUIET}at {}{QUIET:#}\n", printable(&location)),
        None => first_line,
    }
}

fn decision(row: &DecisionRow) -> String {
    let mut facts = vec![&row.evidence, &row.time];
    facts.extend(&row.who);
    let mut details = listed(facts);
    if let Some(words) = row.short_words() {
        details = format!("{details} \"{words}\"");
    }
    let summary = format!("{}: {}", row.intent, row.with_reasons());
    format!("- {} {QUIET}({}){QUIET:#}\n", printable(&summary), printable(&details))
}

fn waiver(row: &WaiverRow) -> String {
    format!("{LOUD}WAIVER{LOUD:#} {}\n", printable(&row.sentence()))
}

fn landing(row: &LandingRow) -> String {
    let id = short_id(row.head);
    let style = if row.ok { QUIET } else { BAD };
    format!("- {id} {}: {style}{}{style:#}\n", printable(&row.subject), printable(&row.outcome()))
}

fn proof(row: &ProofRow) -> String {
    format!("Proof: {}\n", printable(&row.sentence()))
}
