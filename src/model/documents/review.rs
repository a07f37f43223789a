//! The verdict that a reviewer appends to an artifact.

use serde::Serialize;

use super::markdown::{Document, Line, plain, words};
use super::pattern;

/// A reviewer's verdict says whether an artifact is fit to be shown to the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
#[strum(serialize_all = "SCREAMING-KEBAB-CASE")]
pub enum ReviewVerdict {
    Ready,
    NotReady,
}

/// Returns the first verdict in the last `## Review` section.
pub fn verdict(text: &str) -> Option<ReviewVerdict> {
    let lines = Document::parse(text).prose;
    let mut sections = lines.chunk_by(|_, next| next.heading().is_none_or(|heading| heading.level > 2));
    let review = sections.rfind(|section| is_review_heading(&section[0]))?;
    review.iter().find_map(verdict_on)
}

/// Returns the text above its review, because a review may well name what the text itself leaves out.
/// A section that gives no verdict is not a review.
pub fn reviewed(text: &str) -> String {
    let last_heading = Document::parse(text).prose.into_iter().rfind(is_review_heading);
    match last_heading {
        Some(heading) if verdict(text).is_some() => text.split_inclusive('\n').take(heading.number - 1).collect(),
        _ => text.to_owned(),
    }
}

/// Tells whether two versions of a text end in the same review, however it is spaced.
pub fn is_same(one: &str, other: &str) -> bool {
    review_in(one).split_whitespace().eq(review_in(other).split_whitespace())
}

fn review_in(text: &str) -> &str {
    &text[reviewed(text).len()..]
}

fn is_review_heading(line: &Line) -> bool {
    let Some(heading) = line.heading() else { return false };
    heading.level == 2 && words(heading.title).first().is_some_and(|word| word == "review")
}

fn verdict_on(line: &Line) -> Option<ReviewVerdict> {
    let line = plain(line.content());
    // In lower case, "ready" is a verdict only where it is called one or stands alone.
    let verdict = pattern!(r"\b(NOT[ _-])?READY\b|(?i:(?:^|verdict\W+)(not[ _-])?ready\W*$)").captures(&line)?;
    let is_negated = verdict.get(1).is_some() || verdict.get(2).is_some();
    Some(if is_negated { ReviewVerdict::NotReady } else { ReviewVerdict::Ready })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_review_counts() {
        for (text, expected) in [
            ("## Review\n**Verdict:** READY", Some(ReviewVerdict::Ready)),
            ("## Review\nREADY\n## Review (2)\n### Verdict\nNOT-READY", Some(ReviewVerdict::NotReady)),
            ("## Review\nVerdict: not ready.", Some(ReviewVerdict::NotReady)),
            ("## Review\nThe queue is ready\n## States\nREADY", None),
            ("", None),
        ] {
            assert_eq!(verdict(text), expected, "{text}");
        }
    }
}
