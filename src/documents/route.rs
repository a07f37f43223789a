//! The stages that an execution plan marks EXECUTE or SKIP.

use std::collections::BTreeMap;

use super::checkbox::Checkbox;
use super::markdown::{Document, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Execute,
    Skip,
}

/// Each stage that a list item or a table row decides, as an index into `stage_names`. Where lines
/// disagree, as they do when units differ, the stage runs.
pub fn choices(text: &str, stage_names: &[&str]) -> Vec<(usize, Choice)> {
    let names: Vec<Vec<String>> = stage_names.iter().map(|name| words(name)).collect();
    let mut choices = BTreeMap::new();
    for line in Document::parse(text).prose.iter().filter(|line| line.item().is_some() || line.cells().is_some()) {
        let words = words(Checkbox::of(line).map_or(line.content(), |checkbox| checkbox.label));
        let is_prefix =
            |word: &&String| word.parse::<u8>().is_ok() || ["inception", "construction"].contains(&word.as_str());
        let words = &words[words.iter().take_while(is_prefix).count()..];
        let named = names.iter().enumerate().filter(|(_, name)| !name.is_empty() && words.starts_with(name));
        let Some((index, name)) = named.max_by_key(|(_, name)| name.len()) else { continue };
        match words[name.len()..].iter().find_map(|word| choice(word)) {
            Some(Choice::Execute) => drop(choices.insert(index, Choice::Execute)),
            Some(Choice::Skip) => drop(choices.entry(index).or_insert(Choice::Skip)),
            None => {}
        }
    }
    choices.into_iter().collect()
}

fn choice(word: &str) -> Option<Choice> {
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
