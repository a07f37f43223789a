//! Requirement ids, and whether later artifacts account for them.

use std::collections::HashSet;

use itertools::Itertools;
use serde::Deserialize;

use super::markdown::{Document, plain};
use super::{Problem, pattern};

/// The ids that a requirements document defines, in order: `FR1`, `FR1.2`, `NFR2` and `FR-001`
/// where they start a line or a row, and `N.M` for criterion M under "Requirement N".
pub fn requirement_ids(text: &str) -> Vec<String> {
    let (mut ids, mut requirement) = (Vec::new(), None);
    for line in Document::parse(text).prose {
        let content = plain(line.content());
        if let Some((level, _)) = line.heading() {
            let number = pattern!(r"(?i)^(?:requirement|要件|需求|요구사항) ?(\d+)").captures(&content);
            let enclosing = requirement.filter(|(outer, _)| level > *outer);
            requirement = number.map(|found| (level, found[1].to_owned())).or(enclosing);
        }
        let criterion = line.item().filter(|_| line.indent() < 2).and_then(|(marker, _)| marker.strip_suffix('.'));
        if let Some(id) = tokens(&content).next().filter(|token| pattern!(r"^N?FR-?\d+(\.\d+)*$").is_match(token)) {
            ids.push(id.to_owned());
        } else if let (Some((_, number)), Some(criterion)) = (&requirement, criterion) {
            ids.push(format!("{number}.{criterion}"));
        }
    }
    ids.into_iter().unique().collect()
}

/// The `ids` that none of the `texts` names. Naming `FR1.2` accounts for `FR1`, and a range such
/// as `FR1.1-FR1.3` for all that it spans.
pub fn unmentioned(ids: &[String], texts: &[&str]) -> Vec<String> {
    let mut named = HashSet::new();
    for token in texts.iter().flat_map(|text| tokens(text)).filter(|token| token.len() < 40) {
        for id in spanned(token).unwrap_or_else(|| vec![token.to_owned()]) {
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

fn spanned(token: &str) -> Option<Vec<String>> {
    if !token.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let range = pattern!(r"^((?:[A-Z]+-?)?(?:\d+\.)*)(\d{1,3})(?:-|–|\.\.)(?:[A-Z]+-?)?(?:\d+\.)*(\d{1,3})$");
    let range = range.captures(token)?;
    let (first, last, width): (u16, u16, _) = (range[2].parse().ok()?, range[3].parse().ok()?, range[2].len());
    Some((first..=last.clamp(first, first + 50)).map(|number| format!("{}{number:0width$}", &range[1])).collect())
}

#[derive(Deserialize)]
struct Matrix {
    #[serde(default)]
    upstream_ids: Vec<String>,
    coverage: Vec<Row>,
    #[serde(default)]
    reverse: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    id: String,
    status: String,
}

/// The ids that a `traceability.json` marks GAP or ORPHAN, or lists without covering.
pub fn gaps(json: &str) -> Result<Vec<String>, Problem> {
    let matrix: Matrix = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .map_err(|error| Problem::new(error.line().max(1), format!("the traceability file is invalid: {error}")))?;
    let covered: HashSet<&String> = matrix.coverage.iter().map(|row| &row.id).collect();
    let is_gap = |row: &&Row| ["GAP", "ORPHAN"].iter().any(|status| row.status.eq_ignore_ascii_case(status));
    let marked = matrix.coverage.iter().chain(&matrix.reverse).filter(is_gap).map(|row| &row.id);
    Ok(marked.chain(matrix.upstream_ids.iter().filter(|id| !covered.contains(id))).unique().cloned().collect())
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
