//! The verdict that a reviewer appends to an artifact.

use serde::Serialize;

use super::markdown::{Document, Line, plain, words};
use super::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
#[strum(serialize_all = "SCREAMING-KEBAB-CASE")]
pub enum Verdict {
    Ready,
    NotReady,
}

/// The first verdict in the last `## Review` section.
pub fn verdict(text: &str) -> Option<Verdict> {
    let lines = Document::parse(text).prose;
    let mut sections = lines.chunk_by(|_, next| next.heading().is_none_or(|(level, _)| level > 2));
    sections.rfind(|section| is_review_heading(&section[0]))?.iter().find_map(stated)
}

/// The text above its review, which may well name what the text itself leaves out.
pub fn reviewed(text: &str) -> String {
    let review = Document::parse(text).prose.into_iter().rfind(is_review_heading);
    let above = review.filter(|_| verdict(text).is_some()).map_or(usize::MAX, |heading| heading.number - 1);
    text.split_inclusive('\n').take(above).collect()
}

/// Whether two versions of a text end in the same review.
pub fn is_same(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| text[reviewed(text).len()..].split_whitespace());
    one.eq(other)
}

fn is_review_heading(line: &Line) -> bool {
    line.heading().is_some_and(|(level, title)| level == 2 && words(title).first().is_some_and(|w| w == "review"))
}

fn stated(line: &Line) -> Option<Verdict> {
    let line = plain(line.content());
    // In lower case, "ready" is a verdict only where it is called one or stands alone.
    let verdict = pattern!(r"\b(NOT[ _-])?READY\b|(?i:(?:^|verdict\W+)(not[ _-])?ready\W*$)").captures(&line)?;
    Some(if verdict.get(1).or(verdict.get(2)).is_some() { Verdict::NotReady } else { Verdict::Ready })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_review_counts() {
        for (text, expected) in [
            ("## Review\n**Verdict:** READY", Some(Verdict::Ready)),
            ("## Review\nREADY\n## Review (2)\n### Verdict\nNOT-READY", Some(Verdict::NotReady)),
            ("## Review\nVerdict: not ready.", Some(Verdict::NotReady)),
            ("## Review\nThe queue is ready\n## States\nREADY", None),
            ("", None),
        ] {
            assert_eq!(verdict(text), expected, "{text}");
        }
    }
}
