//! Audit files that other tools write: AI-DLC v1's `audit.md` and v2's shards.
//!
//! An entry runs from one heading to the next. Fences are not honoured: one stray fence in a quoted
//! prompt would swallow every later entry. Blank lines, rules and line ends don't count.

mod matching;

use itertools::Itertools;

use self::matching::{others, survivors};
use super::Problem;
use super::markdown::{self, Line};
use crate::text;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Comparison {
    /// Entries edited or removed, by their lines in the old text.
    pub lost: Vec<Problem>,
    /// Entries or lines put anywhere but the end, by their lines in the new text.
    pub misplaced: Vec<Problem>,
}

#[derive(Debug, Clone)]
pub struct Entry<'a> {
    pub line: usize,
    /// The lines that say something, the heading first.
    pub content: Vec<&'a str>,
    raw: &'a str,
}

impl Entry<'_> {
    pub fn title(&self) -> String {
        text::printable(&text::shortened(self.content[0].trim_start_matches(['#', ' ']), 60))
    }

    pub fn problem(&self, what: &str) -> Problem {
        Problem::new(self.line, format!("the entry \"{}\" {what}", self.title()))
    }
}

/// Whether a file at this path is an audit log. This tool's own audit files have v2's paths too.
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

fn starts_entry(line: &Line) -> bool {
    ["## ", "### "].iter().any(|mark| line.text.trim_end().starts_with(mark))
}

fn says_something(line: &&Line) -> bool {
    let is_conflict_marker = line.text.starts_with("<<<<<<<") || line.text.starts_with(">>>>>>>");
    !line.is_blank() && !line.is_rule() && !is_conflict_marker
}

/// The text before the first entry, and the entries. Before the first heading, each list item or
/// row that holds a date is an entry, for a log may have no headings at all.
pub fn entries(text: &str) -> (&str, Vec<Entry<'_>>) {
    let lines: Vec<Line> = markdown::lines(text).collect();
    let first_heading = lines.iter().position(starts_entry).unwrap_or(lines.len());
    let is_dated_item = |line: &Line| {
        (line.item().is_some() || line.cells().is_some() || line.text.starts_with("**Timestamp"))
            && super::pattern!(r"\d{4}-\d\d-\d\d").is_match(line.text)
    };
    let starts = |line: &Line| {
        starts_entry(line) || (line.number <= first_heading && is_dated_item(line) && says_something(&line))
    };
    let first = lines.iter().position(starts).unwrap_or(lines.len());
    let start_of = |index: usize| lines.get(index).map_or(text.len(), |line| line.start);
    let entries = lines[first..].chunk_by(|_, next| !starts(next)).map(|entry| Entry {
        line: entry[0].number,
        content: entry.iter().filter(says_something).map(|line| line.text.trim_end()).collect(),
        raw: &text[entry[0].start..start_of(entry[0].number - 1 + entry.len())],
    });
    (&text[..start_of(first)], entries.collect())
}

pub fn merely_extends(old: &[u8], new: &[u8]) -> bool {
    new.strip_prefix(old)
        .is_some_and(|added| old.ends_with(b"\n") || matches!(added.first(), None | Some(b'\r' | b'\n')))
}

/// The entries of `old` that neither `new` nor any log `elsewhere` keeps.
pub fn lost<'a>(old: &'a str, new: &str, elsewhere: &[String]) -> Vec<Entry<'a>> {
    elsewhere.iter().map(String::as_str).chain([new]).fold(entries(old).1, |old, log| not_kept(old, &entries(log).1))
}

fn not_kept<'a>(old: Vec<Entry<'a>>, new: &[Entry]) -> Vec<Entry<'a>> {
    let survivors = survivors(&old, new);
    old.into_iter().zip(survivors).filter(|(_, survivor)| survivor.is_none()).map(|(entry, _)| entry).collect()
}

pub fn compare(old: &str, new: &str) -> Comparison {
    if merely_extends(old.as_bytes(), new.as_bytes()) {
        return Comparison::default();
    }
    let (old, new) = (entries(old).1, entries(new).1);
    let survivors = survivors(&old, &new);
    let last_kept = survivors.iter().flatten().copied().max().unwrap_or(0);
    let (mut comparison, mut previous) = (Comparison::default(), 0);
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
    let early = others(&survivors, new.len()).take_while(|&index| index < last_kept);
    comparison.misplaced.extend(early.map(|index| new[index].problem("is new but not at the end")));
    comparison.misplaced.sort_by_key(|problem| problem.line);
    comparison
}

/// Every entry that any version held, in the order in which they first appeared, less those that
/// have moved to a log `elsewhere`. An edited entry is there in both wordings, so that restoring
/// loses nothing either.
pub fn restored(versions_oldest_first: &[String], elsewhere: &[String]) -> String {
    let (mut title, mut all) = ("", Vec::<Entry>::new());
    let latest = versions_oldest_first.last().map_or("", String::as_str);
    let mut is_present = Vec::new();
    for version in versions_oldest_first {
        let (preamble, entries) = entries(version);
        let survivors = survivors(&all, &entries);
        for (entry, survivor) in all.iter_mut().zip(&survivors) {
            survivor.iter().for_each(|&index| entry.clone_from(&entries[index]));
        }
        all.extend(others(&survivors, entries.len()).map(|index| entries[index].clone()));
        is_present = survivors.iter().map(Option::is_some).collect();
        title = if version.is_empty() { title } else { preamble };
    }
    let moved = survivors(&all, &elsewhere.iter().flat_map(|log| entries(log).1).collect::<Vec<_>>());
    let stays = |index: usize| moved[index].is_none() || is_present.get(index) != Some(&false);
    let mut all: Vec<&str> = (0..all.len()).filter(|&index| stays(index)).map(|index| all[index].raw).collect();
    // Below a heading, an entry without one would read as part of another.
    all.sort_by_key(|raw| raw.starts_with('#'));
    if all.iter().copied().eq(entries(latest).1.iter().map(|entry| entry.raw)) {
        return latest.to_owned();
    }
    let line_end = if latest.contains("\r\n") { "\r\n" } else { "\n" };
    let blocks = std::iter::once(title).chain(all).filter(|raw| !raw.trim().is_empty());
    let ended = |raw: &str| markdown::lines(raw.trim_end()).flat_map(|line| [line.text, line_end]).collect::<String>();
    blocks.map(ended).join(line_end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::documents::as_saved;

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
