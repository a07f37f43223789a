//! For a terminal or a CI log. No line starts with the branch's text, where a runner would look for a command.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use super::remark::place;
use crate::checks::Finding;
use crate::names::short_id;
use crate::text::{listed, printable};
use crate::verify::report::{DecisionRow, LandingRow, ProofRow, Report};

const BAD: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const LOUD: Style = AnsiColor::Yellow.on_default().bold();
const NOTE: Style = AnsiColor::Cyan.on_default().bold();
const QUIET: Style = Style::new().dimmed();

pub fn render(report: &Report) -> String {
    let (label, style) = if report.report_only { ("warning", LOUD) } else { ("error", BAD) };
    let verdict = if report.ok { GOOD } else { style };
    let history = match report.landings[..] {
        [] => report.decisions.iter().map(decision).collect(),
        _ => report.landings.iter().map(landing).collect(),
    };
    let notes = report.notes.iter().map(|note| heading("note", NOTE, note));
    let finding = |it: &Finding| format!("{}  fix: {}\n", heading(label, style, it), printable(&it.remedy));
    let waivers = report.waivers.iter().map(|it| format!("{LOUD}WAIVER{LOUD:#} {}\n", printable(&it.sentence())));
    let ending = report.proofs.iter().map(proof).chain([format!("{verdict}{}{verdict:#}\n", report.verdict())]);
    let blocks = [history].into_iter().chain(notes).chain(report.findings.iter().map(finding));
    blocks.chain([waivers.collect(), ending.collect()]).filter(|block: &String| !block.is_empty()).join("\n")
}

fn heading(label: &str, style: Style, finding: &Finding) -> String {
    let place = place(finding).map(|place| format!("  {QUIET}at {}{QUIET:#}\n", printable(&place)));
    format!("{style}{label}[{}]{style:#}: {}\n{}", finding.rule, printable(&finding.message), place.unwrap_or_default())
}

fn decision(row: &DecisionRow) -> String {
    let words = row.short_words().map(|words| format!(" \"{words}\"")).unwrap_or_default();
    let details = printable(&format!("{}{words}", listed([&row.evidence, &row.time].into_iter().chain(&row.who))));
    format!("- {} {QUIET}({details}){QUIET:#}\n", printable(&format!("{}: {}", row.intent, row.with_reasons())))
}

fn landing(row: &LandingRow) -> String {
    let (id, style) = (short_id(row.head), if row.ok { QUIET } else { BAD });
    format!("- {id} {}: {style}{}{style:#}\n", printable(&row.subject), printable(&row.outcome()))
}

fn proof(row: &ProofRow) -> String {
    format!("Proof: {}\n", printable(&row.sentence()))
}
