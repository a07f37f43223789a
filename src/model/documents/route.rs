//! The stages that an execution plan marks EXECUTE or SKIP.

use std::collections::BTreeMap;

use super::checkbox::text_without_box;
use super::markdown::{Document, words};

/// An execution plan makes this choice for each stage that is conditional.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Execute,
    Skip,
}

/// Returns each stage that a list item or a table row decides, as an index into `stage_names`. Where lines
/// disagree, as they do when units differ, the stage runs.
pub fn choices(text: &str, stage_names: &[&str]) -> Vec<(usize, Choice)> {
    let names: Vec<Vec<String>> = stage_names.iter().map(|name| words(name)).collect();
    let mut choices = BTreeMap::new();
    for line in Document::parse(text).prose {
        if line.item().is_none() && line.cells().is_none() {
            continue;
        }
        let all_words = words(text_without_box(&line));
        let lead_in = all_words.iter().take_while(|word| is_number_or_phase(word)).count();
        let words = &all_words[lead_in..];
        let Some(stage) = longest_opening_name(words, &names) else { continue };
        let after_name = &words[names[stage].len()..];
        let Some(choice) = after_name.iter().find_map(|word| spelled_choice(word)) else { continue };
        if choice == Choice::Execute || !choices.contains_key(&stage) {
            choices.insert(stage, choice);
        }
    }
    choices.into_iter().collect()
}

fn is_number_or_phase(word: &str) -> bool {
    word.parse::<u8>().is_ok() || matches!(word, "inception" | "construction")
}

/// Returns the index of the name that `words` open with. One name may be the beginning of another.
fn longest_opening_name(words: &[String], names: &[Vec<String>]) -> Option<usize> {
    let opening = (0..names.len()).filter(|&index| !names[index].is_empty() && words.starts_with(&names[index]));
    opening.max_by_key(|&index| names[index].len())
}

fn spelled_choice(word: &str) -> Option<Choice> {
    match word {
        "execute" | "実行" | "実施" | "执行" | "실행" => Some(Choice::Execute),
        "skip" | "skipped" | "スキップ" | "跳过" | "건너뜀" => Some(Choice::Skip),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Choice::{Execute, Skip};
    use super::*;

    #[test]
    fn lines_and_rows_decide_stages() {
        for (text, expected) in [
            ("- [ ] NFR Design - SKIP\n- [x] **Build & Test — EXECUTE**", &[(0, Skip), (1, Execute)][..]),
            ("| 10 | nfr-design | Skip | no need to execute |", &[(0, Skip)]),
            ("- NFR Design: EXECUTE (api)\n- NFR Design: SKIP (ui)", &[(0, Execute)]),
            ("- Rationale: NFR Design is no stage to skip\n```\n- NFR Design - SKIP\n```", &[]),
        ] {
            assert_eq!(choices(text, &["NFR Design", "Build and Test"]), expected, "{text}");
        }
    }
}
