//! Reads the YAML files that people write.

use serde::de::DeserializeOwned;

use super::{limits, text};
use crate::error::{Error, Result};

/// Parses a file within the limits on size. Errors point at the line of the file called `name`.
pub fn parse<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    limits::CONFIGURATION.check(name, bytes.len() as u64)?;
    let content = text::decode(bytes);
    if !is_cheap_to_read(&content) {
        let error = Error::cannot_run(format!("{name} has too many aliases or brackets to be read safely"));
        return Err(error.help("write its lists out, one item to a line"));
    }
    serde_yaml::from_str(&content).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line());
        Error::in_file(name, &content, line, hidden_cause(&content, line).unwrap_or(&error.to_string()))
    })
}

/// Names a cause that the parser's own message wouldn't point to, for a mistake that it noticed on `line`.
pub fn hidden_cause(yaml: &str, line: usize) -> Option<&'static str> {
    // A key with no plain colon and space after it is noticed one line late, so the line before counts too.
    yaml.lines().take(line).skip(line.saturating_sub(2)).find_map(hidden_cause_on)
}

fn hidden_cause_on(line: &str) -> Option<&'static str> {
    let code = line.split('#').next().unwrap_or_default();
    let key = code.split(": ").next().unwrap_or_default();
    if code.starts_with("```") {
        Some("a Markdown fence (```) is no part of YAML")
    } else if code.trim_start_matches(' ').starts_with('\t') {
        Some("a line is indented with a tab, and YAML takes only spaces")
    } else if key.contains(['\u{a0}', '\u{3000}', '：']) {
        Some("a no-break or full-width character stands where YAML needs a plain space or colon")
    } else {
        None
    }
}

/// Each alias can repeat the whole text, and the scanner is quadratic in the depth of brackets. Only a parser knows
/// which of them are quoted, so they all count.
pub fn is_cheap_to_read(yaml: &str) -> bool {
    const MOST_BRACKETS: usize = 5_000;
    const MOST_EXPANDED_BYTES: usize = 4 << 20;
    let has_anchor = count_names_after('&', yaml) > 0;
    let aliases = if has_anchor { count_names_after('*', yaml) } else { 0 };
    let expanded_bytes = yaml.len().saturating_mul(1 + aliases);
    expanded_bytes <= MOST_EXPANDED_BYTES && yaml.matches(['[', '{']).count() < MOST_BRACKETS
}

fn count_names_after(sign: char, yaml: &str) -> usize {
    let starts_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    yaml.split(sign).skip(1).filter(|after_sign| after_sign.starts_with(starts_name)).count()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::parse;

    #[test]
    fn a_cause_that_cannot_be_seen_is_named() {
        for (yaml, cause) in [
            ("a:\n\t- x\n", "a tab"),
            ("a:\u{a0}[x]\nb: [y]\n", "no-break"),
            ("a: [x]\nb：[y]\nc: [z]\n", "full-width"),
            ("a:\n\u{3000}- x\n", "full-width"),
            ("```yaml\na: [x]\n```\n", "fence"),
            ("a: [在庫\u{3000}管理]\nb: 1\n", "expected a sequence"),
        ] {
            let error = parse::<BTreeMap<String, Vec<String>>>("file", yaml.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{yaml:?}: {error}");
        }
    }
}
