//! GitHub- and GitLab-flavoured Markdown. No line starts with the branch's text, where it could
//! open a block or be taken for a quick action.

use git_aidlc::model::finding::Finding;
use git_aidlc::model::names::short_id;
use git_aidlc::model::text;
use git_aidlc::ops::verify::{DecisionRow, LandingRow, Report};

use super::remark::location;
use crate::screens::remedies;

/// GitHub drops a step summary over 1 MiB without a word, so all sections together stay below that.
const SECTION_BYTES: usize = 128 << 10;
const LONGEST_TEXT: usize = 1000;

pub fn render(report: &Report) -> String {
    let waivers = report.waivers.iter().map(|waiver| format!("> - **Waiver** {}\n", literal(&waiver.sentence())));
    let findings = report
        .findings
        .iter()
        .map(|finding| row(&[rule(finding), described(finding), literal(&remedies::command(&finding.remedy))]));
    let proofs = report.proofs.iter().map(|proof| format!("- Proof: {}\n", literal(&proof.sentence())));
    let notes = report.notes.iter().map(|note| row(&[rule(note), described(note)]));
    [
        format!("## git aidlc verify\n\n**{}**\n", report.verdict()),
        section("> [!WARNING]\n", waivers),
        section(&table("Findings", &["Rule", "What", "To fix"]), findings),
        section("", proofs),
        section(&table("Landings", &["Commit", "Subject", "Proof"]), report.landings.iter().map(landing)),
        section(
            &table("Gates", &["Intent", "Decision", "Who", "When (as claimed)", "Evidence", "Their words"]),
            report.decisions.iter().map(decision),
        ),
        section(&table("Slips that a proof covers", &["Rule", "What"]), notes),
    ]
    .concat()
}

fn section(opening: &str, lines: impl ExactSizeIterator<Item = String>) -> String {
    section_within(SECTION_BYTES, "which `git aidlc verify` prints", opening, lines)
}

/// Writes `opening` and then lines until the section has reached `bytes`. A last sentence counts the lines left
/// out, and ends with `rest`, which says where to find them. With no lines, there is no section.
pub fn section_within(
    bytes: usize,
    rest: &str,
    opening: &str,
    mut lines: impl ExactSizeIterator<Item = String>,
) -> String {
    if lines.len() == 0 {
        return String::new();
    }
    let mut section = format!("\n{opening}");
    while section.len() < bytes {
        let Some(line) = lines.next() else { break };
        section.push_str(&line);
    }
    match lines.len() {
        0 => section,
        left => format!("{section}\n…and {left} more, {rest}.\n"),
    }
}

/// Returns the heading and the header of a table, for its rows to follow.
pub fn table(title: &str, columns: &[&str]) -> String {
    format!("### {title}\n\n| {} |\n|{}\n", columns.join(" | "), "---|".repeat(columns.len()))
}

pub fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn rule(finding: &Finding) -> String {
    format!("`{}`", finding.rule)
}

fn described(finding: &Finding) -> String {
    let message = literal(&remedies::message(finding));
    match location(finding) {
        Some(location) => format!("{message} ({})", literal(&location)),
        None => message,
    }
}

fn decision(decision: &DecisionRow) -> String {
    let who = if decision.who.is_empty() { "unproven".into() } else { text::listed(&decision.who) };
    let words = decision.short_words().unwrap_or_default();
    row(&[&decision.intent, &decision.with_reasons(), &who, &decision.time, &decision.evidence, &words]
        .map(|cell| literal(cell)))
}

fn landing(landing: &LandingRow) -> String {
    row(&[literal(&short_id(landing.head)), literal(&landing.subject), literal(&landing.outcome())])
}

/// Escapes text so that it renders as itself within a line, with no markup, link, emoji, formula or mention.
pub fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for c in text::printable(&text::shortened(text, LONGEST_TEXT)).chars() {
        let is_syntax = r"\`*_[]<>|~&#!$:{}".contains(c) || (c == '.' && escaped.ends_with("www"));
        let mentions = c == '@' && !escaped.ends_with(|before: char| before.is_ascii_alphanumeric());
        if is_syntax {
            escaped.push('\\');
        }
        escaped.push(c);
        if mentions {
            // No backslash stops a mention, but an empty comment after the `@` does.
            escaped.push_str("<!---->");
        }
    }
    escaped
}
