//! Reads the labelled lines with which an agent ends its reply.

use git_aidlc::model::documents::markdown::plain;

/// Returns what follows the last `LABEL:` that begins a line, whatever Markdown sets it off.
pub fn value_of(reply: &str, label: &str) -> Option<String> {
    for line in reply.lines().rev() {
        let Some((name, value)) = line.split_once(':') else { continue };
        let name = name.trim_matches(|c: char| !c.is_alphanumeric());
        let value = value.trim_matches(['*', ' ', '\r']);
        if name.eq_ignore_ascii_case(label) && !value.is_empty() {
            return Some(value.to_owned());
        }
    }
    None
}

/// What the checking agent concluded about another agent's work.
#[derive(Debug, PartialEq, Eq)]
pub enum CheckResult {
    Pass,
    Fail,
}

/// Reads the `VERDICT:` line. A failure may go on to give reasons, but a pass with more words is no clear pass.
pub fn check_result(reply: &str) -> Option<CheckResult> {
    let value = plain(&value_of(reply, "verdict")?).to_lowercase();
    match value.trim_end_matches('.') {
        "pass" => Some(CheckResult::Pass),
        words if words.starts_with("fail") => Some(CheckResult::Fail),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_last_verdict_passes() {
        let cases = [
            ("Fine.\r\n**Verdict:** PASS\r\n", Some(CheckResult::Pass)),
            ("`VERDICT: PASS`", Some(CheckResult::Pass)),
            ("VERDICT: PASS\nBut wait.\n## VERDICT: FAIL, no tests", Some(CheckResult::Fail)),
            ("VERDICT: PASS or FAIL", None),
            ("End with the line `VERDICT: PASS`", None),
            ("", None),
        ];
        for (reply, expected) in cases {
            assert_eq!(check_result(reply), expected, "{reply}");
        }
    }
}
