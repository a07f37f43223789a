//! Requirement ids, and whether later artifacts account for them.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Deserialize;

use super::markdown::{Document, Line, plain};
use super::{Problem, pattern};

/// Returns the ids that a requirements document defines, in order: `FR1`, `FR1.2`, `NFR2` and `FR-001`
/// where they start a line or a row, and `N.M` for criterion M under "Requirement N".
pub fn requirement_ids(text: &str) -> Vec<String> {
    let mut ids = Vec::new();
    let mut requirement: Option<RequirementHeading> = None;
    for line in Document::parse(text).prose {
        let content = plain(line.content());
        if let Some(heading) = line.heading() {
            if let Some(found) = pattern!(r"(?i)^(?:requirement|要件|需求|요구사항) ?(\d+)").captures(&content)
            {
                requirement = Some(RequirementHeading { level: heading.level, number: found[1].to_owned() });
            } else if requirement.as_ref().is_some_and(|open| heading.level <= open.level) {
                requirement = None;
            }
        }
        if let Some(first) = tokens(&content).next()
            && pattern!(r"^N?FR-?\d+(\.\d+)*$").is_match(first)
        {
            ids.push(first.to_owned());
        } else if let Some(requirement) = &requirement
            && let Some(criterion) = criterion_number(&line)
        {
            ids.push(format!("{}.{criterion}", requirement.number));
        }
    }
    ids.into_iter().unique().collect()
}

/// This is a heading such as `### Requirement 3`, which numbers the criteria in its section.
struct RequirementHeading {
    level: usize,
    number: String,
}

/// Only the top level of a numbered list holds criteria.
fn criterion_number<'a>(line: &Line<'a>) -> Option<&'a str> {
    if line.indent() >= 2 {
        return None;
    }
    line.item()?.marker.strip_suffix('.')
}

/// Returns the `ids` that none of the `texts` names. Naming `FR1.2` accounts for `FR1`, and a range such
/// as `FR1.1-FR1.3` for all that it spans.
pub fn unmentioned(ids: &[String], texts: &[&str]) -> Vec<String> {
    const LONGEST_TOKEN: usize = 39;
    let mut named = HashSet::new();
    for token in texts.iter().flat_map(|text| tokens(text)).filter(|token| token.len() <= LONGEST_TOKEN) {
        for id in ids_in_range(token).unwrap_or_else(|| vec![token.to_owned()]) {
            named.extend(id.match_indices('.').map(|(dot, _)| id[..dot].to_owned()));
            named.insert(id);
        }
    }
    ids.iter().filter(|id| !named.contains(*id)).cloned().collect()
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let tokens = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-' | '–'));
    tokens.map(|token| token.trim_matches(['.', '-', '–'])).filter(|token| !token.is_empty())
}

/// Spells out a range such as `FR1.1-FR1.3`. Any other token gives nothing.
fn ids_in_range(token: &str) -> Option<Vec<String>> {
    if !token.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let range = pattern!(r"^((?:[A-Z]+-?)?(?:\d+\.)*)(\d{1,3})(?:-|–|\.\.)(?:[A-Z]+-?)?(?:\d+\.)*(\d{1,3})$");
    let range = range.captures(token)?;
    const LONGEST_SPAN: u16 = 50;
    let prefix = &range[1];
    let width = range[2].len();
    // The pattern allows three digits at most, so both numbers parse.
    let first: u16 = range[2].parse().ok()?;
    let last: u16 = range[3].parse().ok()?;
    let last = last.clamp(first, first + LONGEST_SPAN);
    Some((first..=last).map(|number| format!("{prefix}{number:0width$}")).collect())
}

/// The matrix is the content of a `traceability.json`.
#[derive(Deserialize)]
struct Matrix {
    #[serde(default)]
    upstream_ids: Vec<String>,
    coverage: Vec<CoverageRow>,
    #[serde(default)]
    reverse: Vec<CoverageRow>,
}

/// A row says how well one id is covered. The parser's messages call it by the short name.
#[derive(Deserialize)]
#[serde(expecting = "struct Row")]
struct CoverageRow {
    id: String,
    status: String,
}

/// Returns the ids that a `traceability.json` marks GAP or ORPHAN, or lists without covering.
pub fn gaps(json: &str) -> Result<Vec<String>, Problem> {
    let matrix: Matrix = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .map_err(|error| Problem::new(error.line().max(1), format!("the traceability file is invalid: {error}")))?;
    let covered: HashSet<&String> = matrix.coverage.iter().map(|row| &row.id).collect();
    let is_gap = |status: &str| status.eq_ignore_ascii_case("GAP") || status.eq_ignore_ascii_case("ORPHAN");
    let rows = matrix.coverage.iter().chain(&matrix.reverse);
    let marked = rows.filter(|row| is_gap(&row.status)).map(|row| &row.id);
    let uncovered = matrix.upstream_ids.iter().filter(|id| !covered.contains(id));
    Ok(marked.chain(uncovered).unique().cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_defined_at_the_start_of_a_line() {
        let text = "### FR1: a\n- **FR1.2** b, unlike FR9\n| NFR2 | c |\n- [ ] d\n- FR-001: e\n\
                    ### Requirement 3: f\n#### Acceptance Criteria\n1. g\n2. h\n## Notes\n1. i";
        assert_eq!(requirement_ids(text), ["FR1", "FR1.2", "NFR2", "FR-001", "3.1", "3.2"]);
    }

    #[test]
    fn a_mention_is_a_whole_id_or_a_range() {
        let ids = ["FR1", "FR2", "FR3.2", "FR-002", "1.1", "NFR4"].map(String::from);
        assert_eq!(unmentioned(&ids, &["FR1.2. NFR2 FR20 11.1", "FR3.1-FR3.3, FR-001..FR-003 (NFR4)"]), ["FR2", "1.1"]);
    }

    #[test]
    fn gaps_are_marked_or_uncovered() {
        let json = r#"{"upstream_ids": ["A", "B", "C"], "reverse": [{"id": "D", "status": "ORPHAN"}],
            "coverage": [{"id": "A", "status": "OK"}, {"id": "B", "status": "GAP"}]}"#;
        assert_eq!(gaps(json).unwrap(), ["B", "D", "C"]);
        assert_eq!(gaps("{\n,").unwrap_err().line, 2);
    }
}
