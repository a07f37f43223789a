//! Advice on acceptance criteria that don't follow EARS, in English or Japanese.

use itertools::Itertools;

use super::checkbox::Checkbox;
use super::markdown::{Document, Line, plain, words};
use super::{Problem, pattern};

pub fn advice(text: &str) -> Vec<Problem> {
    let lines = Document::parse(text).prose;
    let sections = lines.chunk_by(|_, next| !is_label(next)).filter(|section| introduces_criteria(&section[0]));
    sections.flat_map(|section| criteria(&section[1..])).filter_map(|(line, text)| advise(line, &text)).collect()
}

fn is_label(line: &Line) -> bool {
    line.heading().is_some() || line.text.starts_with("**")
}

fn introduces_criteria(line: &Line) -> bool {
    let label = words(line.content()).join(" ");
    let names = ["acceptance criteria", "受け入れ基準", "受入基準", "受け入れ条件", "受入条件", "验收标准"];
    is_label(line) && names.iter().any(|name| label.contains(name))
}

/// Each top-level list item, with the lines that continue it.
fn criteria<'a>(lines: &'a [Line]) -> impl Iterator<Item = (usize, String)> + 'a {
    let items = lines.chunk_by(|_, next| !next.is_blank() && (next.item().is_none() || next.indent() > 1));
    items.filter(|item| item[0].item().is_some()).map(|item| {
        let mut parts = item.iter().map(|line| Checkbox::of(line).map_or(line.content(), |checkbox| checkbox.label));
        (item[0].number, plain(&parts.join(" ")))
    })
}

fn advise(line: usize, criterion: &str) -> Option<Problem> {
    let english = pattern!(r"(?i)^(?:\S*\d\S* )?(?:when|if|while|where|the)\b.*\bshall\b");
    let japanese = pattern!(r"は.*(?:こと|なければならない|てはならない|ものとする)[。.]?\s*(?:\(.*\))?$");
    if english.is_match(criterion) || japanese.is_match(criterion) {
        return None;
    }
    let is_japanese = criterion.contains(|c| ('ぁ'..='ヿ').contains(&c));
    let form = if is_japanese {
        "「〜した時、システムは〜すること」"
    } else {
        "\"When <event>, the <system> shall <response>\""
    };
    Some(Problem::new(line, format!("this criterion doesn't follow EARS; write it like {form}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_criteria_outside_the_patterns_get_advice() {
        for (criterion, follows) in [
            ("When a user saves, the editor\n   shall write the file", true),
            ("[x] The CLI shall exit", true),
            ("WHEN 保存する THEN システムは記録しなければならない", true),
            ("保存した時、システムは記録すること。", true),
            ("If 失敗する, then the CLI shall 終了する", true),
            ("It should be fast", false),
            ("速く動く", false),
        ] {
            let text = format!("1. Not a criterion\n#### Acceptance Criteria\n\n1. {criterion}\n## Notes\n- Free text");
            assert_eq!(advice(&text).iter().map(|p| p.line).collect::<Vec<_>>(), [4][usize::from(follows)..]);
        }
    }
}
