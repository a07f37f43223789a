//! Advice on acceptance criteria that don't follow EARS, in English or Japanese.

use itertools::Itertools;

use super::checkbox::text_without_box;
use super::markdown::{Document, Line, plain, words};
use super::{Problem, pattern};

pub fn advice(text: &str) -> Vec<Problem> {
    let lines = Document::parse(text).prose;
    let mut advice = Vec::new();
    for section in lines.chunk_by(|_, next| !is_label(next)) {
        if !introduces_criteria(&section[0]) {
            continue;
        }
        for criterion in top_level_items(&section[1..]) {
            let wording = plain(&criterion.iter().map(text_without_box).join(" "));
            if !follows_ears(&wording) {
                advice.push(Problem::new(criterion[0].number, how_to_reword(&wording)));
            }
        }
    }
    advice
}

fn is_label(line: &Line) -> bool {
    line.heading().is_some() || line.text.starts_with("**")
}

fn introduces_criteria(line: &Line) -> bool {
    let label = words(line.content()).join(" ");
    let names = ["acceptance criteria", "受け入れ基準", "受入基準", "受け入れ条件", "受入条件", "验收标准"];
    is_label(line) && names.iter().any(|name| label.contains(name))
}

/// Returns each top-level list item together with the lines that continue it.
fn top_level_items<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a [Line<'a>]> {
    let continues_item = |line: &Line| !line.is_blank() && (line.item().is_none() || line.indent() > 1);
    lines.chunk_by(move |_, next| continues_item(next)).filter(|block| block[0].item().is_some())
}

fn follows_ears(criterion: &str) -> bool {
    let english = pattern!(r"(?i)^(?:\S*\d\S* )?(?:when|if|while|where|the)\b.*\bshall\b");
    let japanese = pattern!(r"は.*(?:こと|なければならない|てはならない|ものとする)[。.]?\s*(?:\(.*\))?$");
    english.is_match(criterion) || japanese.is_match(criterion)
}

fn how_to_reword(criterion: &str) -> String {
    let is_japanese = criterion.contains(|c| ('ぁ'..='ヿ').contains(&c));
    let form = if is_japanese {
        "「〜した時、システムは〜すること」"
    } else {
        "\"When <event>, the <system> shall <response>\""
    };
    format!("this criterion doesn't follow EARS; write it like {form}")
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
            let advised_lines: Vec<usize> = advice(&text).iter().map(|problem| problem.line).collect();
            let expected = if follows { vec![] } else { vec![4] };
            assert_eq!(advised_lines, expected);
        }
    }
}
