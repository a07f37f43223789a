//! Audit files that other tools write: AI-DLC v1's `audit.md` and v2's shards.
//!
//! An entry runs from one heading to the next. Fences are not honoured: one stray fence in a quoted
//! prompt would swallow every later entry. Blank lines, rules and line ends don't count.

mod matching;

use itertools::Itertools;

use self::matching::{newcomers, survivors};
use super::Problem;
use super::markdown::{self, Line};
use crate::model::text;

/// A comparison lists what a later version of a log did other than append.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Comparison {
    /// These entries were edited or removed. Their lines are those of the old text.
    pub lost: Vec<Problem>,
    /// These entries or lines were put anywhere but the end. Their lines are those of the new text.
    pub misplaced: Vec<Problem>,
}

/// This is one entry in another tool's log.
#[derive(Debug, Clone)]
pub struct ForeignEntry<'a> {
    pub line: usize,
    /// The content is the lines that say something. The first is the heading, and is always there.
    pub content: Vec<&'a str>,
    /// This is the entry byte for byte, as it would be restored.
    raw: &'a str,
}

impl<'a> ForeignEntry<'a> {
    pub fn heading(&self) -> &'a str {
        self.content[0]
    }

    pub fn title(&self) -> String {
        text::printable(&text::shortened(self.heading().trim_start_matches(['#', ' ']), 60))
    }

    pub fn problem(&self, what: &str) -> Problem {
        Problem::new(self.line, format!("the entry \"{}\" {what}", self.title()))
    }
}

/// Tells whether a file at this path is an audit log. This tool's own audit files have v2's paths too.
pub fn is_audit_path(path: &str) -> bool {
    let parts: Vec<&str> = path.split('/').collect();
    match parts[..] {
        [.., "aidlc", "spaces", _, "intents", _, "audit", file] => file.ends_with(".md"),
        [.., "aidlc", _, "audit.md"] => true,
        [.., file] => {
            let is_archive = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()) || rest.starts_with("archive");
            let is_log = file == "audit.md" || file.strip_prefix("audit-").is_some_and(is_archive);
            is_log && file.ends_with(".md") && parts.contains(&"aidlc-docs")
        }
        [] => false,
    }
}

fn is_entry_heading(line: &Line) -> bool {
    ["## ", "### "].iter().any(|mark| line.text.trim_end().starts_with(mark))
}

fn says_something(line: &Line) -> bool {
    let is_conflict_marker = line.text.starts_with("<<<<<<<") || line.text.starts_with(">>>>>>>");
    !line.is_blank() && !line.is_rule() && !is_conflict_marker
}

/// Before the first heading, each list item or row that holds a date is an entry, for a log may have no
/// headings at all.
pub fn entries(text: &str) -> Vec<ForeignEntry<'_>> {
    ForeignLog::parse(text).entries
}

fn is_dated_item(line: &Line) -> bool {
    let is_item = line.item().is_some() || line.cells().is_some() || line.text.starts_with("**Timestamp");
    is_item && super::pattern!(r"\d{4}-\d\d-\d\d").is_match(line.text) && says_something(line)
}

/// A log is its entries, and the text before the first of them, which is usually a title.
struct ForeignLog<'a> {
    preamble: &'a str,
    entries: Vec<ForeignEntry<'a>>,
}

impl<'a> ForeignLog<'a> {
    fn parse(text: &'a str) -> Self {
        let lines: Vec<Line> = markdown::lines(text).collect();
        let lines_before_headings = lines.iter().position(is_entry_heading).unwrap_or(lines.len());
        let opens_entry =
            |line: &Line| is_entry_heading(line) || (line.number <= lines_before_headings && is_dated_item(line));
        let offset_of = |index: usize| lines.get(index).map_or(text.len(), |line| line.start);

        let first = lines.iter().position(opens_entry).unwrap_or(lines.len());
        let mut entries = Vec::new();
        let mut next = first;
        for own_lines in lines[first..].chunk_by(|_, line| !opens_entry(line)) {
            next += own_lines.len();
            let content = own_lines.iter().filter(|line| says_something(line)).map(|line| line.text.trim_end());
            entries.push(ForeignEntry {
                line: own_lines[0].number,
                content: content.collect(),
                raw: &text[own_lines[0].start..offset_of(next)],
            });
        }
        Self { preamble: &text[..offset_of(first)], entries }
    }
}

/// Tells whether `new` only adds whole lines to `old`. That is the usual change, and needs no parsing.
pub fn merely_extends(old: &[u8], new: &[u8]) -> bool {
    let Some(added) = new.strip_prefix(old) else { return false };
    old.ends_with(b"\n") || matches!(added.first(), None | Some(b'\r' | b'\n'))
}

/// Returns the entries of `old` that neither `new` nor any log `elsewhere` keeps.
pub fn lost<'a>(old: &'a str, new: &str, elsewhere: &[String]) -> Vec<ForeignEntry<'a>> {
    let mut unaccounted = entries(old);
    for log in elsewhere {
        unaccounted = not_kept(unaccounted, &entries(log));
    }
    not_kept(unaccounted, &entries(new))
}

fn not_kept<'a>(old: Vec<ForeignEntry<'a>>, new: &[ForeignEntry]) -> Vec<ForeignEntry<'a>> {
    let survivors = survivors(&old, new);
    old.into_iter().zip(survivors).filter(|(_, survivor)| survivor.is_none()).map(|(entry, _)| entry).collect()
}

pub fn compare(old: &str, new: &str) -> Comparison {
    if merely_extends(old.as_bytes(), new.as_bytes()) {
        return Comparison::default();
    }
    let old = entries(old);
    let new = entries(new);
    let survivors = survivors(&old, &new);
    let last_kept = survivors.iter().flatten().copied().max().unwrap_or(0);
    let mut comparison = Comparison::default();
    let mut previous = 0;
    for (entry, survivor) in old.iter().zip(&survivors) {
        let Some(index) = *survivor else {
            comparison.lost.push(entry.problem("was changed or removed"));
            continue;
        };
        if index < previous {
            comparison.misplaced.push(new[index].problem("was moved"));
        } else if index < last_kept && new[index].content != entry.content {
            comparison.misplaced.push(new[index].problem("has new lines, though later entries follow it"));
        }
        previous = index;
    }
    let early = newcomers(&survivors, new.len()).take_while(|&index| index < last_kept);
    comparison.misplaced.extend(early.map(|index| new[index].problem("is new but not at the end")));
    comparison.misplaced.sort_by_key(|problem| problem.line);
    comparison
}

/// Builds a log of every entry that any version held, in order of first appearance, less those that
/// have moved to a log `elsewhere`. An edited entry is there in both wordings, so that restoring
/// loses nothing either.
pub fn restored(versions_oldest_first: &[String], elsewhere: &[String]) -> String {
    let mut preamble = "";
    let mut ever_held: Vec<ForeignEntry> = Vec::new();
    let mut is_in_latest = Vec::new();
    for version in versions_oldest_first {
        let log = ForeignLog::parse(version);
        if !version.is_empty() {
            preamble = log.preamble;
        }
        let survivors = survivors(&ever_held, &log.entries);
        for (entry, survivor) in ever_held.iter_mut().zip(&survivors) {
            if let Some(index) = *survivor {
                entry.clone_from(&log.entries[index]);
            }
        }
        is_in_latest = survivors.iter().map(Option::is_some).collect();
        for index in newcomers(&survivors, log.entries.len()) {
            ever_held.push(log.entries[index].clone());
            is_in_latest.push(true);
        }
    }

    let entries_elsewhere: Vec<ForeignEntry> = elsewhere.iter().flat_map(|log| entries(log)).collect();
    let copies_elsewhere = survivors(&ever_held, &entries_elsewhere);
    let mut kept = Vec::new();
    for (index, entry) in ever_held.iter().enumerate() {
        let has_moved = !is_in_latest[index] && copies_elsewhere[index].is_some();
        if !has_moved {
            kept.push(entry.raw);
        }
    }
    // Below a heading, an entry without one would read as part of another.
    kept.sort_by_key(|raw| raw.starts_with('#'));

    let latest = versions_oldest_first.last().map_or("", String::as_str);
    let latest_entries: Vec<&str> = entries(latest).iter().map(|entry| entry.raw).collect();
    if kept == latest_entries {
        return latest.to_owned();
    }
    let line_end = if latest.contains("\r\n") { "\r\n" } else { "\n" };
    let blocks = std::iter::once(preamble).chain(kept).filter(|block| !block.trim().is_empty());
    blocks.map(|block| with_line_ends(block, line_end)).join(line_end)
}

fn with_line_ends(block: &str, line_end: &str) -> String {
    markdown::lines(block.trim_end()).flat_map(|line| [line.text, line_end]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::documents::as_saved;

    /// A log with one entry for each word: its first letter is the heading, and each other a line.
    fn log(entries: &str) -> String {
        let entry = |word: &str| format!("\n## {}", word.chars().flat_map(|c| [c, '\n']).collect::<String>());
        format!("# Audit\n{}", entries.split_whitespace().map(entry).collect::<String>())
    }

    #[test]
    fn losses_are_told_from_misplacements() {
        for (old, new, lost, misplaced) in [
            ("a1 b2", "a1 b2 c3", 0, 0),
            ("a1 b2", "a1 b23", 0, 0),
            ("a1 b2", "c3 a1 b2", 0, 1),
            ("a1 b2", "b2 a1", 0, 1),
            ("a1 b2", "a13 b2", 0, 1),
            ("a1 b2", "a1 b3", 1, 0),
            ("a1 a1", "a1", 1, 0),
            ("a1 b2", "", 2, 0),
        ] {
            for saved in as_saved(&log(new)) {
                let found = compare(&log(old), &saved);
                assert_eq!((found.lost.len(), found.misplaced.len()), (lost, misplaced), "{old} -> {new}");
            }
        }
    }

    #[test]
    fn a_log_without_headings_is_guarded_too() {
        assert_eq!(compare("- 2026-01-05 a\n- 2026-01-06 b\n", "- 2026-01-06 b\n").lost.len(), 1);
        assert_eq!(compare("## a\n## a\nb", "## a\nb\nc\n## a\nc").lost, []);
        assert_eq!(compare("## a\nb\n## a\nb", "## a\nb\nc\n## a\nc").lost.len(), 1);
        assert_eq!(compare(">>>>>>>- 2026-01-05\n", "## a\n"), Comparison::default());
        assert_eq!(compare("## a\nb", &("## a\nc\n".repeat(100) + "## a\nb\nd")).lost, []);
        assert_eq!(compare("## a\nrejected", "## a\nrejected, not").lost.len(), 1);
    }

    #[test]
    fn restoring_keeps_every_entry_in_order_of_appearance() {
        for (versions, expected) in [
            (&["a1", "a1 b2", "c3"][..], "a1 b2 c3"),
            (&["a1", "b2 a1", "c3 b2 a1"], "a1 b2 c3"),
            (&["a1 b2", "a9 b23"], "a1 b23 a9"),
            (&["a1 b2", "a1", "a1 b2"], "a1 b2"),
        ] {
            let logs: Vec<String> = versions.iter().map(|version| log(version)).collect();
            assert_eq!(restored(&logs, &[]), log(expected));
        }
    }

    #[test]
    fn restoring_loses_nothing_of_logs_in_other_forms() {
        for versions in [["## \n", ""], ["## a\n", "- 2026-01-05 b\n"]].map(|versions| versions.map(String::from)) {
            let restored = restored(&versions, &[]);
            assert!(versions.iter().all(|version| compare(version, &restored).lost.is_empty()), "{restored}");
        }
    }

    #[test]
    fn audit_files_are_known_by_their_paths() {
        let audits = ["aidlc-docs/audit.md", "app/aidlc-docs/login/audit.md", "aidlc/spaces/s/intents/i/audit/h.md"];
        assert!(audits.into_iter().all(is_audit_path));
        assert!(!["docs/audit.md", "aidlc-docs/security-audit.md"].into_iter().any(is_audit_path));
    }
}
