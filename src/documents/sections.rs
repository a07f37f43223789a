//! The headings that an artifact should have.

use super::markdown::{Document, words};

/// The `expected` headings that the document lacks. Headings in another language can't be
/// compared, so such a document lacks none.
pub fn missing(text: &str, expected: &[String]) -> Vec<String> {
    let document = Document::parse(text);
    let headings: Vec<String> = document.headings().map(|(_, title)| words(title).join(" ")).collect();
    let is_present = |name: &&String| {
        let name = words(name).join(" ");
        headings.iter().any(|heading| heading.contains(name.trim_end_matches('s')))
    };
    let missing: Vec<String> = expected.iter().filter(|name| !is_present(name)).cloned().collect();
    let foreign_headings = headings.iter().filter(|heading| !heading.is_ascii()).count();
    let is_translated = foreign_headings * 3 > headings.len() || (missing.len() == expected.len() && !is_english(text));
    if is_translated && expected.iter().all(|name| name.is_ascii()) { Vec::new() } else { missing }
}

/// English has next to no letters outside ASCII; other languages in the Latin script have some.
fn is_english(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic() && !c.is_ascii()).count() * 200 <= text.len()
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
