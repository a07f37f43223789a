//! The headings that an artifact should have.

use super::markdown::{Document, words};

/// Returns the `expected` headings that the document lacks. Headings in another language can't be
/// compared, so such a document lacks none.
pub fn missing(text: &str, expected: &[String]) -> Vec<String> {
    let document = Document::parse(text);
    let headings: Vec<String> = document.headings().map(|(_, title)| words(title).join(" ")).collect();
    let mut missing = Vec::new();
    for name in expected {
        let spelling = words(name).join(" ");
        let singular = spelling.trim_end_matches('s');
        if !headings.iter().any(|heading| heading.contains(singular)) {
            missing.push(name.clone());
        }
    }

    let foreign_headings = headings.iter().filter(|heading| !heading.is_ascii()).count();
    let has_many_foreign_headings = foreign_headings * 3 > headings.len();
    let lacks_every_heading = missing.len() == expected.len();
    let is_translated = has_many_foreign_headings || (lacks_every_heading && !is_english(text));
    let expects_english = expected.iter().all(|name| name.is_ascii());
    if is_translated && expects_english {
        return Vec::new();
    }
    missing
}

/// English has next to no letters outside ASCII; other languages in the Latin script have some.
fn is_english(text: &str) -> bool {
    const BYTES_PER_FOREIGN_LETTER: usize = 200;
    let foreign_letters = text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count();
    foreign_letters * BYTES_PER_FOREIGN_LETTER <= text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_are_matched_loosely() {
        let expected = ["Goals".to_owned(), "Risks and Limits".to_owned()];
        for (text, lacking) in [
            ("## 1. Goal\n### **Risks & limits**", &[][..]),
            ("## Goals\n```\n## Risks and Limits\n```", &["Risks and Limits"]),
            ("No headings", &["Goals", "Risks and Limits"]),
            ("## 目的\n## リスク", &[]),
            ("## Objetivos\nLa aplicación suma.", &[]),
        ] {
            assert_eq!(missing(text, &expected), lacking, "{text}");
        }
    }
}
